#include "model/program/fold/loopfolder.h"

#include "model/program/ir/limits.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

namespace coalescope::ir {

namespace {

/// More than a warp may run, so a loop with no end in sight is left to the usual limit.
constexpr std::uint64_t mostRounds = 2 * limits::countedLoopWork;
constexpr std::uint64_t expectedRounds = 1 << 16;

} // namespace

void addTimes(SiteSums& sums, const SiteSums& more, std::uint64_t times)
{
    for (std::size_t site = 0; site < sums.size(); ++site) {
        const Counts& counts = more[site];
        if (std::max({counts.bytesMoved, counts.sectors, counts.wavefronts, counts.requests})
            > (std::uint64_t{1} << 60) / times)
            throw InputError("the launch makes more requests than can be counted");
        sums[site].add(counts, times);
    }
}

LoopFolder::LoopFolder(const Kernel& kernel, Machine& machine, Tracker& tracker, Reach& reach)
    : m_program(*kernel.program)
    , m_machine(machine)
    , m_tracker(tracker)
    , m_reach(reach)
    , m_sites(kernel.sites.size())
    , m_sums{SiteSums(m_sites + m_program.bulkCopies.size())}
{
}

SiteSums LoopFolder::takeSums()
{
    assert(m_loops.empty() && m_sums.size() == 1);
    return std::exchange(m_sums.back(), SiteSums(m_sums.back().size()));
}

std::span<const ProgramStep> LoopFolder::bodyOf(const OpenLoop& loop) const
{
    return {loop.opener, &m_program.steps[static_cast<std::size_t>(loop.opener->target)]};
}

void LoopFolder::follow(const ProgramStep& step)
{
    ++m_work;
    if (step.op == Op::Loop) {
        m_loops.push_back({&step});
    } else if (step.op == Op::Repeat) {
        if (--m_loops.back().tripsLeft == 0)
            repeat(m_loops.back());
    } else if (step.op == Op::End && !m_loops.empty() && m_loops.back().opener->depth == step.depth) {
        if (m_loops.back().phase == OpenLoop::Phase::Proving)
            endProving(m_loops.back(), 1);
        m_loops.pop_back();
    }
}

void LoopFolder::repeat(OpenLoop& loop)
{
    if (loop.phase == OpenLoop::Phase::Waiting)
        return beginWatching(loop);
    if (loop.phase == OpenLoop::Phase::Watching) {
        if (!beginProving(loop))
            fail(loop);
        return;
    }
    const std::uint64_t reached = holds(loop) ? m_reach.along(loop.axis) : 1;
    const std::uint64_t rounds = reached - (m_runsLastRounds && reached > 1);
    const std::uint64_t wanted = loop.period * m_reach.wantedPeriod(loop.axis);
    endProving(loop, rounds);
    if (rounds == 1 && (wanted == loop.period || wanted > longestPeriod))
        return fail(loop);
    loop.period = rounds == 1 ? wanted : loop.period;
    beginWatching(loop);
}

/// A variable that goes round a few values, as the stage of a pipeline does, may hold still over more trips.
void LoopFolder::fail(OpenLoop& loop)
{
    constexpr std::array<std::uint64_t, 4> periods{1, 2, 12, 60};
    loop.phase = OpenLoop::Phase::Waiting;
    loop.period = periods.at(static_cast<std::size_t>(++loop.failures) % periods.size());
    loop.tripsLeft = std::uint64_t{1} << std::min(loop.failures - 1, 40);
}

void LoopFolder::beginWatching(OpenLoop& loop)
{
    loop.phase = OpenLoop::Phase::Watching;
    loop.variables.clear();
    const auto add = [&](Register reg) {
        if (std::ranges::find(loop.variables, reg, &Variable::reg) == loop.variables.end())
            loop.variables.push_back({reg});
    };
    // Only those that were declared before the loop carry anything from trip to trip.
    for (const ProgramStep& step : bodyOf(loop)) {
        const bool isCarried = step.depth >= 0 && step.depth <= loop.opener->depth;
        if (step.op == Op::Move && isCarried)
            add(step.result);
        for (Register leaf = 0;
             step.op == Op::Scatter && isCarried && leaf < std::ssize(m_program.variables[step.target].leaves); ++leaf)
            add(m_program.variables[step.target].first + leaf);
    }
    remember(loop);
}

void LoopFolder::remember(OpenLoop& loop)
{
    loop.tripsLeft = loop.period;
    loop.lanes = m_machine.activeLanes(0);
    for (Variable& variable : loop.variables) {
        const WarpValue& value = m_machine.registers(0)[variable.reg];
        variable.unknown = value.unknown & loop.lanes;
        for (int lane : Lanes(loop.lanes))
            variable.values[lane] = m_machine.shapes().at(value, lane);
    }
}

std::optional<std::int64_t> LoopFolder::growthOf(const OpenLoop& loop, const Variable& variable) const
{
    const WarpValue& value = m_machine.registers(0)[variable.reg];
    if (m_machine.activeLanes(0) != loop.lanes || (value.unknown & loop.lanes) != variable.unknown)
        return std::nullopt;
    std::optional<std::int64_t> growth;
    for (int lane : Lanes(loop.lanes & ~variable.unknown)) {
        const std::int64_t own = addScaled(m_machine.shapes().at(value, lane), variable.values[lane], -1);
        if (growth.value_or(own) != own)
            return std::nullopt;
        growth = own;
    }
    return growth.value_or(0);
}

bool LoopFolder::beginProving(OpenLoop& loop)
{
    loop.axis = gridAxes + static_cast<int>(m_sums.size()) - 1;
    if (loop.axis == mostAxes)
        return false;
    for (Variable& variable : loop.variables) {
        const std::optional<std::int64_t> growth = growthOf(loop, variable);
        if (!growth)
            return false;
        variable.growth = *growth;
    }
    remember(loop);
    for (Variable& variable : loop.variables) {
        Drift& drift = m_tracker.driftOf(variable.reg);
        drift.per.at(static_cast<std::size_t>(loop.axis)) = variable.growth;
        // The lanes that have left the loop keep what they have.
        drift.stray(variable.growth ? ~loop.lanes : 0, Axes().set(static_cast<std::size_t>(loop.axis)));
        variable.drift = drift;
    }
    m_reach.open(loop.axis, mostRounds, expectedRounds);
    m_sums.emplace_back(m_sums.back().size());
    loop.workAtStart = m_work;
    loop.phase = OpenLoop::Phase::Proving;
    return true;
}

bool LoopFolder::holds(const OpenLoop& loop) const
{
    return m_machine.activeLanes(0) == loop.lanes && std::ranges::all_of(loop.variables, [&](const Variable& variable) {
               const LaneMask known = loop.lanes & ~variable.unknown;
               const Drift change = sumOf(m_tracker.driftOf(variable.reg), variable.drift, -1);
               return growthOf(loop, variable) == variable.growth
                   && (!known || (change.changingAxes(known) & m_reach.openAxes()).none());
           });
}

void LoopFolder::endProving(OpenLoop& loop, std::uint64_t rounds)
{
    const SiteSums once = std::move(m_sums.back());
    m_sums.pop_back();
    addTimes(m_sums.back(), once, rounds);
    m_reach.open(loop.axis, 1, 1);
    for (const ProgramStep& step : bodyOf(loop))
        m_tracker.driftOf(step.result).dropAxis(loop.axis);
    for (const Variable& variable : loop.variables)
        m_tracker.driftOf(variable.reg).dropAxis(loop.axis);
    if (rounds == 1)
        return;

    const std::uint64_t skipped = rounds - 1;
    m_work += (m_work - loop.workAtStart) * static_cast<double>(skipped);
    m_machine.skipTrips(0, *loop.opener, skipped * loop.period);
    for (const Variable& variable : loop.variables)
        m_machine.advance(0, variable.reg, addScaled(0, variable.growth, static_cast<std::int64_t>(skipped)));
    for (std::size_t site = 0; site < m_sites; ++site)
        m_machine.skipRequests(0, site, once[site].requests * skipped);
}

} // namespace coalescope::ir
