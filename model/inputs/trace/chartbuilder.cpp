#include "model/inputs/trace/chartbuilder.h"

#include "model/inputs/trace/summary.h"

#include <algorithm>

namespace coalescope::tracing {
namespace {

constexpr std::size_t mostIntervals = 512;
constexpr std::size_t mostSamples = 2048;

/// By lot, since every nth request of a loop would always be the same instruction. The lots are SplitMix64's random
/// numbers. Any others would put other dots into figures that people have published.
bool isSampled(std::uint64_t number, int part, std::uint64_t oneInEvery)
{
    std::uint64_t lot = (number ^ (number >> 29)) * 0xBF58476D1CE4E5B9 + static_cast<std::uint64_t>(part) + goldenRatio;
    lot = (lot ^ (lot >> 32)) * 0x94D049BB133111EB;
    return ((lot ^ (lot >> 31)) & (oneInEvery - 1)) == 0;
}

TraceInterval joined(TraceInterval first, const TraceInterval& second)
{
    first.last = second.last;
    first.transfers += second.transfers;
    first.banks += second.banks;
    if (wastesMore(second.worst->counts, first.worst->counts))
        first.worst = second.worst;
    return first;
}

} // namespace

void ChartBuilder::add(const Issued& issued, LazySample& sample)
{
    addToInterval(issued, sample);
    addToSamples(issued, sample);

    const Space space = issued.record.request.instruction.space;
    const auto cost = static_cast<std::size_t>(issued.record.counts.cost());
    std::vector<TraceBar>& bars = m_barsByCost[static_cast<std::size_t>(space)];
    if (cost >= bars.size())
        bars.resize(cost + 1);
    if (!bars[cost].requests++)
        bars[cost] = {space, cost, 1, sample.get()};
}

void ChartBuilder::addToInterval(const Issued& issued, LazySample& sample)
{
    if (!m_roomInInterval) {
        if (m_intervals.size() == mostIntervals) {
            for (std::size_t at = 0; at < mostIntervals / 2; ++at)
                m_intervals[at] = joined(m_intervals[2 * at], m_intervals[2 * at + 1]);
            m_intervals.resize(mostIntervals / 2);
            m_intervalRequests *= 2;
        }
        m_intervals.push_back({.first = issued.number, .worst = sample.get()});
        m_roomInInterval = m_intervalRequests;
    }
    --m_roomInInterval;
    const Record& record = issued.record;
    TraceInterval& interval = m_intervals.back();
    interval.last = issued.number;
    (countsWavefronts(record.request.instruction.space) ? interval.banks : interval.transfers) += record.counts;
    if (wastesMore(record.counts, interval.worst->counts))
        interval.worst = sample.get();
}

void ChartBuilder::addToSamples(const Issued& issued, LazySample& sample)
{
    if (!isSampled(issued.number, issued.part, m_oneInEvery))
        return;
    m_samples.push_back(sample.get());
    while (m_samples.size() > mostSamples) {
        m_oneInEvery *= 2;
        std::erase_if(m_samples, [&](const TraceSample& kept) {
            return !isSampled(kept->locator.number, kept->locator.part, m_oneInEvery);
        });
    }
}

TraceCharts ChartBuilder::charts() const
{
    TraceCharts charts{m_intervals, m_samples, m_oneInEvery};
    for (const std::vector<TraceBar>& bars : m_barsByCost) {
        std::copy_if(bars.begin(), bars.end(), std::back_inserter(charts.histogram),
                     [](const TraceBar& bar) { return bar.requests > 0; });
    }
    return charts;
}

} // namespace coalescope::tracing
