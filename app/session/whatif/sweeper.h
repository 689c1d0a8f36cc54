#pragma once

#include "app/session/document/latestjob.h"
#include "model/analysis/sweep.h"

#include <QObject>
#include <QString>

#include <cstdint>
#include <optional>
#include <vector>

namespace coalescope {

struct Workspace;

/// Sweeps parameters of the input in the background. It sweeps again only when the result could differ.
class Sweeper : public QObject {
    Q_OBJECT

public:
    /// As the user typed it.
    struct Choice {
        QString x; ///< "stride=1..32"
        QString y; ///< empty for one parameter
        bool byGpu = false; ///< those of the comparison, or else five generations
    };

    explicit Sweeper(Workspace& workspace);

    /// Looks at the input anew. Returns whether it has other parameters than before.
    bool updateAxes();
    const std::vector<SweepAxis>& axes() const { return m_axes; }
    /// The index of the axis to offer first: the `previous` one, or else one that makes a telling chart.
    int favouriteAxis(const QString& previous) const;

    void run(const Choice& choice);
    void cancel();
    bool isRunning() const { return m_isRunning; }
    /// Empty after a failure.
    const Sweep& sweep() const { return m_sweep; }
    /// Sets the swept parameters, as one undo step.
    void moveTo(std::int64_t x, std::int64_t y);

signals:
    /// The values that the swept parameters have now.
    void located(std::int64_t x, std::int64_t y);
    /// The last sweep no longer holds.
    void started();
    void progressed(double fraction);
    void finished();
    void failed(const coalescope::InputError& error);

private:
    struct Plan {
        UserInput input;
        std::vector<GpuChoice> gpus;
        SweepAxis x;
        std::optional<SweepAxis> y;

        bool operator==(const Plan&) const = default;
    };

    Plan planOf(const Choice& choice) const;
    void fail(const InputError& error);

    Workspace& m_workspace;
    std::vector<SweepAxis> m_axes;
    std::optional<Plan> m_plan; ///< with the swept values levelled, so that moving those sliders needs no new sweep
    Sweep m_sweep;
    bool m_isRunning = false;
    LatestJob m_job;
};

} // namespace coalescope
