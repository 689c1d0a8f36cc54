#pragma once

#include "model/inputs/trace/requestselector.h"
#include "model/inputs/trace/summary.h"

namespace coalescope::tracing {

/// Keeps chart data of a fixed size for a trace of unknown length, by halving its detail whenever it is full.
class ChartBuilder {
public:
    void add(const Issued& issued, LazySample& sample);
    TraceCharts charts() const;

private:
    void addToInterval(const Issued& issued, LazySample& sample);
    void addToSamples(const Issued& issued, LazySample& sample);

    std::vector<TraceInterval> m_intervals;
    std::uint64_t m_intervalRequests = 1;
    std::uint64_t m_roomInInterval = 0;
    std::vector<TraceSample> m_samples;
    std::uint64_t m_oneInEvery = 1;
    std::array<std::vector<TraceBar>, allSpaces.size()> m_barsByCost;
};

} // namespace coalescope::tracing
