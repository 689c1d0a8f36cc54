#include "model/inputs/trace/records/recordcounter.h"

#include "model/memory/rules.h"

namespace coalescope::tracing {
namespace {

constexpr std::array<std::uint64_t, maxLanes> laneWeights = [] {
    std::array<std::uint64_t, maxLanes> weights{};
    for (std::size_t lane = 0; lane < weights.size(); ++lane)
        weights[lane] = hashOfAll(1, lane) | 1;
    return weights;
}();

} // namespace

std::uint64_t siteKey(const Record& record)
{
    return hashOfAll(record.site + record.position, record.kernel.key);
}

RecordCounter::RecordCounter(const Architecture& gpu)
    : m_gpu(gpu)
    , m_cache(gpu)
{
}

void RecordCounter::count(Record& record)
{
    const Request& request = record.request;
    const Plan& plan = planFor(request.instruction);
    if (!plan.direct || request.mask & ~laneRun(0, m_gpu.warpSize))
        return;
    const LaneMask lanes = request.addressingLanes();
    const Address base = alignDown(request.addresses[firstLane(lanes)], plan.period);
    Address bits = 0;
    std::uint64_t shape = 0;
    forEachLane(lanes, [&](int lane) {
        bits |= request.addresses[lane];
        shape += (request.addresses[lane] - base) * laneWeights[lane];
    });
    const int width = request.instruction.width;
    if (bits != alignDown(bits, width & -width))
        return;
    record.counts = m_cache.count(request);
    record.pattern = hashOfAll(shape, lanes);
    record.site = siteHash(record, request.instruction);
    record.counted = true;
}

bool RecordCounter::canIssue(const Request& request)
{
    return planFor(request.instruction).issuable && !(request.mask & ~laneRun(0, m_gpu.warpSize))
        && !misalignedLanes(m_gpu, request);
}

const RecordCounter::Plan& RecordCounter::planFor(const Instruction& instruction)
{
    const std::uint64_t kind = hashOf(instruction);
    if (const std::uint32_t* known = m_planByKind.find(kind))
        return m_plans[*known];
    Plan plan;
    try {
        plan.direct = issuedRequests(m_gpu, {instruction, 1}).front().instruction == instruction;
        plan.issuable = true;
        plan.period = shiftPeriod(m_gpu, instruction);
    } catch (const InputError&) {
        plan = {};
    }
    m_planByKind.set(kind, m_plans.size());
    return m_plans.emplace_back(plan);
}

} // namespace coalescope::tracing
