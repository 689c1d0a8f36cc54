#include "model/program/fold/tracker.h"

#include <algorithm>

namespace coalescope::ir {

Tracker::Tracker(const Kernel& kernel, const Machine& machine, Reach& reach)
    : m_machine(machine)
    , m_reach(reach)
    , m_program(*kernel.program)
    , m_kernel(kernel)
    , m_allLanes(laneRun(0, kernel.gpu->warpSize))
    , m_drifts(static_cast<std::size_t>(m_program.registers))
{
}

void Tracker::start(const std::array<std::int64_t, gridAxes>& strides)
{
    m_strides = strides;
    std::ranges::fill(m_drifts, Drift());
}

void Tracker::confineBetween(const Input& of, std::int64_t least, std::int64_t most)
{
    confine(of.drift, knownLanes(of), [&](int lane) { return Slack::between(least, at(of, lane), most); });
}

void Tracker::follow(const ProgramStep& step, LaneMask active)
{
    const Input a = input(step.a);
    Drift result;
    switch (step.op) {
    case Op::Special:
        if (const std::int64_t axis = step.number - static_cast<int>(Coordinate::BlockX); axis >= 0 && axis < gridAxes)
            result.per.at(static_cast<std::size_t>(axis)) = m_strides.at(static_cast<std::size_t>(axis));
        break;
    case Op::Index: result = sumOf(a.drift, m_drifts[step.b], step.number); break;
    case Op::Select: result = selected(step, active); break;
    case Op::Copy: result = a.drift; break;
    case Op::Move:
        result = m_machine.movesAllLanes(0, step, active)
            ? a.drift
            : blended(active, a.drift, m_drifts[step.result], knownLanes(input(step.result)), active);
        break;
    case Op::Shuffle:
        pin(input(step.b), active);
        result = a.drift;
        result.stray(a.drift.strayLanes & active ? m_allLanes : 0, a.drift.strayAxes);
        break;
    case Op::Access: followAccess(step, active); break;
    case Op::Ballot:
    case Op::Doubt:
    case Op::BulkCopy:
    case Op::If:
    case Op::Keep: pin(a, active); break;
    case Op::Gather:
    case Op::Scatter:
        for (Register leaf = 0; leaf < std::ssize(m_program.variables[step.target].leaves); ++leaf)
            pin(input(m_program.variables[step.target].first + leaf), m_allLanes);
        [[fallthrough]];
    case Op::Lookup:
        pin(a, m_allLanes);
        pin(input(step.b), m_allLanes);
        break;
    default:
        if (isArithmetic(step.op))
            result = arithmetic(step, active);
    }
    if (step.result)
        m_drifts[step.result] = result;
}

/// All lanes share one drift, so those of the side with fewer active lanes go astray where the two differ.
Drift Tracker::blended(LaneMask lanesOfA, const Drift& a, const Drift& b, LaneMask known, LaneMask active) const
{
    const LaneMask fromA = lanesOfA & known;
    const LaneMask fromB = ~lanesOfA & known;
    const bool leadsA = !fromB || laneCount(fromA & active) > laneCount(fromB & active);
    Drift result{leadsA ? a.per : b.per};
    result.stray(leadsA ? fromB : fromA, sumOf(a, b, -1).movingAxes());
    result.stray(a.strayLanes & fromA, a.strayAxes);
    result.stray(b.strayLanes & fromB, b.strayAxes);
    return result;
}

Drift Tracker::selected(const ProgramStep& step, LaneMask active)
{
    const Input condition = input(step.c);
    const Input a = input(step.a);
    const Input b = input(step.b);
    // Whether the result is known at all may then depend on the values.
    if (condition.value.unknown || a.value.unknown || b.value.unknown)
        pin(condition, m_allLanes);
    if (condition.value.unknown && !a.value.unknown && !b.value.unknown) {
        pin(a, m_allLanes);
        pin(b, m_allLanes);
    }
    Drift result
        = blended(m_machine.shapes().truth(condition.value), a.drift, b.drift, knownLanes(input(step.result)), active);
    result.inheritStrays(condition.drift);
    result.stray(m_allLanes, condition.drift.movingAxes());
    return result;
}

void Tracker::followAccess(const ProgramStep& step, LaneMask active)
{
    const Input address = input(step.a);
    const LaneMask lanes = Request{m_kernel.sites[step.target].instruction, active}.addressingLanes();
    if (address.value.unknown & lanes)
        return;
    if (address.drift.strayLanes & lanes)
        m_reach.pin(address.drift.strayAxes);
    const Machine::SiteFacts& site = m_machine.factsOf(step.target);
    for (int axis = 0; axis < mostAxes; ++axis) {
        const std::int64_t per = address.drift.per.at(static_cast<std::size_t>(axis));
        if ((per & site.periodMask) == 0)
            continue;
        if (site.periodMask > 0)
            m_reach.wantPeriod(axis, per, static_cast<std::uint64_t>(site.periodMask) + 1, 1);
        m_reach.pin(Axes().set(static_cast<std::size_t>(axis)));
    }
    // The first lane to leave its array must be one that runs, since it gets a warning.
    if (!site.start || address.drift.isStill())
        return;
    const auto offsetOf
        = [&](int lane) { return static_cast<std::uint64_t>(addScaled(at(address, lane), step.number)) - site.start; };
    for (int lane : Lanes(lanes)) {
        if (offsetOf(lane) > site.room)
            return;
    }
    confine(address.drift, lanes, [&](int lane) { return Slack{offsetOf(lane), site.room - offsetOf(lane)}; });
}

} // namespace coalescope::ir
