#pragma once

#include "model/inputs/trace/trace.h"
#include "model/workloads/workload.h"

#include <mutex>

namespace coalescope {

/// A request file or a recorded trace.
class TraceWorkload : public Workload {
public:
    TraceWorkload(const TraceInput& trace, Architecture gpu);

    std::shared_ptr<const TraceSummary> traceSummary() const override;
    Report analyze(const Job& job, const PartialReport& partial) const override;
    /// With nothing selected: the worst request once the trace is analysed, and the first until then.
    Shown show(const Selection& selection, const Job& job) const override;
    std::optional<Selection> neighbour(const Selection& selection, Playback way, bool wholeBlock,
                                       const Job& job) const override;
    void forEachRequest(const Visitor& visit, const Job& job) const override;

    /// Up to `most` requests that pass `filter`, from `from` on.
    std::vector<TraceRequest> list(const TraceFilter& filter, const TraceLocator& from, std::size_t most,
                                   const Job& job) const;
    /// False for a request that was kept without its trace.
    bool isOpen() const { return m_input.has_value(); }

    const TraceFilter& filter() const { return m_filter; }

private:
    /// Throws InputError if there is none. A kept request can be shown all the same.
    const Input& input() const;
    Report keep(TraceSummary summary) const;
    std::shared_ptr<const TraceSummary> completeSummary() const;
    Selection settled(const Selection& selection, const Job& job) const;

    std::optional<Input> m_input;
    TraceFilter m_filter;
    Relayout m_relayout;
    mutable std::mutex m_mutex;
    mutable std::shared_ptr<const TraceSummary> m_summary;
};

/// Selects a request and keeps a copy of it. `summary` may be null.
Selection selectionOf(const TraceRequest& request, const TraceSummary* summary);

} // namespace coalescope
