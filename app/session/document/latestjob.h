#pragma once

#include "model/support/error.h"
#include "model/support/job.h"

#include <QObject>
#include <QThreadPool>

#include <chrono>
#include <memory>

namespace coalescope {

/// Runs one piece of work at a time in the background. Starting another cancels it, and its results are never heard.
class LatestJob : public QObject {
    Q_OBJECT

public:
    /// Runs a function on the window's thread, if the job is still the latest by then.
    using Post = std::function<void(std::function<void()>)>;
    using Work = std::function<void(const Job& job, const Post& post)>;

    explicit LatestJob(QObject* parent = nullptr);
    ~LatestJob() override;

    /// Work that ends within `patience` delivers its results before this returns.
    void start(Work work, std::chrono::milliseconds patience = {});
    void cancel();
    bool running() const { return m_cancel != nullptr; }
    /// Whether any job of the program is running.
    static bool anyRunning() { return runningCount > 0; }

signals:
    void progressed(double fraction);
    void failed(const coalescope::InputError& error);
    void runningChanged();

private:
    static inline int runningCount = 0; ///< used on the window's thread only
    std::shared_ptr<std::atomic<bool>> m_cancel;
    QThreadPool m_pool;
};

} // namespace coalescope
