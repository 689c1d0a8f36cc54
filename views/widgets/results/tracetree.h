#pragma once

#include "model/inputs/trace/summary.h"
#include "model/memory/architecture.h"

#include <QTreeWidget>

namespace coalescope {

/// Kernels, their instructions by waste, and each instruction's distinct patterns; or a plain list of requests.
class TraceTree : public QTreeWidget {
    Q_OBJECT

public:
    explicit TraceTree(const QString& name, QWidget* parent = nullptr);

    /// Null clears it.
    void setSummary(std::shared_ptr<const TraceSummary> summary, const Architecture& gpu);
    void setRequests(const std::vector<TraceRequest>& requests, const Architecture& gpu);

signals:
    void requestPicked(const coalescope::TraceRequest& request);

private:
    QTreeWidgetItem* addRow(QTreeWidgetItem* parent, const QString& name, std::uint64_t number, const Counts& counts,
                            TraceSample sample);
    void addPatterns(QTreeWidgetItem* item);
    QString badgeOf(const TraceRequest& request) const;

    std::shared_ptr<const TraceSummary> m_summary;
    Architecture m_gpu;
    std::vector<TraceSample> m_samples;
};

} // namespace coalescope
