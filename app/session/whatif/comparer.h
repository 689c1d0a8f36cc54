#pragma once

#include "app/session/document/latestjob.h"
#include "model/analysis/differences.h"

#include <QObject>
#include <QString>

#include <memory>
#include <vector>

namespace coalescope {

struct Workspace;

/// Edits the panes of a comparison, and counts their differences in the background. Panes count from 0.
class Comparer : public QObject {
    Q_OBJECT

public:
    explicit Comparer(Workspace& workspace);

    void pinAsBefore();
    /// One that is not there yet, and as unlike the others as can be.
    void addGpu();
    void setGpu(std::size_t pane, const GpuChoice& gpu);
    void remove(std::size_t pane);
    void stop();

signals:
    /// The last differences no longer hold.
    void outdated();
    void counted(const coalescope::Differences& differences);

private:
    void add(const QString& name, const Pane& pane);
    void count();

    Workspace& m_workspace;
    LatestJob m_job;
    std::vector<Pane> m_countedPanes;
    std::shared_ptr<const Workload> m_countedWorkload;
};

} // namespace coalescope
