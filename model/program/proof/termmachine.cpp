#include "model/program/proof/termmachine.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace coalescope::proof {

using ir::Op;
using ir::ProgramStep;

namespace {

bool isAnyActive(const std::vector<Term>& guards)
{
    return std::any_of(guards.begin(), guards.end(), [](const Term& guard) { return !guard.is(0); });
}

} // namespace

TermMachine::TermMachine(const Version& version, Terms& terms, TermStore& store, const Job& job)
    : m_kernel(version.kernel)
    , m_program(*version.kernel.program)
    , m_terms(terms)
    , m_store(store)
    , m_job(job)
    , m_lanes(version.kernel.gpu->warpSize)
    , m_warps(static_cast<std::size_t>(version.kernel.warpsPerBlock()))
{
    constexpr std::uint64_t mostRegisters = 20'000'000;
    if (static_cast<std::uint64_t>(m_program.registers) * m_kernel.block.volume() > mostRegisters)
        throw CannotTell("the kernel has too many values to follow");
    for (int index = 0; Warp & warp : m_warps) {
        warp.index = index++;
        warp.registers.resize(static_cast<std::size_t>(m_program.registers) * static_cast<std::size_t>(m_lanes));
        for (const auto& [reg, value] : m_program.constants)
            std::ranges::fill(lanesOf(warp, reg), Term::number(value));
        warp.constructs.resize(static_cast<std::size_t>(m_program.depth));
    }
}

std::span<Term> TermMachine::lanesOf(Warp& warp, ir::Register reg) const
{
    const auto lanes = static_cast<std::size_t>(m_lanes);
    return std::span(warp.registers).subspan(static_cast<std::size_t>(reg) * lanes, lanes);
}

void TermMachine::start(Warp& warp)
{
    // The first steps give the same in every block.
    warp.next = warp.guards.empty() ? 0 : m_program.setupSteps;
    warp.phase = 0;
    warp.meetings = warp.lastBarrier = 0;
    warp.lastMeetings = {};
    warp.guards.assign(static_cast<std::size_t>(m_lanes), {});
    std::fill_n(warp.guards.begin(),
                std::min(m_lanes, static_cast<int>(m_kernel.block.volume()) - warp.index * m_lanes), Term::number(1));
}

/// What the active lanes did before is then seen by all of them.
void TermMachine::meet(Warp& warp)
{
    ++warp.meetings;
    for (std::size_t lane = 0; lane < warp.guards.size(); ++lane) {
        if (!warp.guards[lane].is(0))
            warp.lastMeetings.at(lane) = warp.meetings;
    }
}

bool TermMachine::runBlock(std::uint64_t block, std::uint64_t budget)
{
    m_block = block;
    m_store.startBlock();
    for (Warp& warp : m_warps)
        start(warp);
    const auto isDone = [&](const Warp& warp) { return warp.next == std::ssize(m_program.steps); };
    while (!std::all_of(m_warps.begin(), m_warps.end(), isDone)) {
        for (Warp& warp : m_warps) {
            if (!runToBarrier(warp, budget))
                return false;
        }
    }
    return true;
}

bool TermMachine::runToBarrier(Warp& warp, std::uint64_t budget)
{
    constexpr std::size_t mostCells = 5'000'000;
    constexpr std::size_t mostRecipes = 2'000'000;
    while (warp.next < std::ssize(m_program.steps)) {
        const ProgramStep& step = m_program.steps[warp.next++];
        m_work += static_cast<std::uint64_t>(m_lanes);
        if (m_work > budget || m_store.cells() > mostCells || m_terms.recipes() > mostRecipes)
            return false;
        if (step.op == Op::Barrier || (step.op == Op::Fence && step.number))
            meet(warp);
        if (step.op == Op::Barrier) {
            ++warp.phase;
            warp.lastBarrier = warp.meetings;
            break;
        }
        if (step.op >= Op::If)
            controlStep(warp, step);
        else if (step.op < Op::Access)
            computeStep(warp, step);
    }
    m_job.stopIfCancelled();
    return true;
}

TermStore::Visit TermMachine::visitOf(const Warp& warp, int lane) const
{
    TermStore::Visit visit{{static_cast<std::uint32_t>(m_block)}, lane, warp.next - 1, warp.lastMeetings};
    visit.toucher.meetings = warp.meetings & 0xFFFFFF;
    visit.toucher.lane = static_cast<std::uint32_t>(lane) & 0xFF;
    visit.toucher.phase = static_cast<std::uint32_t>(warp.phase) & 0xFFFFF;
    visit.toucher.warp = static_cast<std::uint32_t>(warp.index) & 0xFFF;
    return visit;
}

std::int64_t TermMachine::numberIn(const Term& term, const ProgramStep& step, std::string_view what) const
{
    if (term.isNumber())
        return term.value();
    const std::string cause
        = term.isUnknown() ? m_program.causes[term.bits].text : "the data. Give contents to the array that steers it";
    throw CannotTell(fmt::format("{} depends on {}", what, cause),
                     step.span.end ? m_program.source->place(step.span) : Place());
}

void TermMachine::computeStep(Warp& warp, const ProgramStep& step)
{
    const std::span<Term> result = lanesOf(warp, step.result);
    if (isArithmetic(step.op)) {
        const std::span<Term> a = lanesOf(warp, step.a);
        const std::span<Term> b = lanesOf(warp, step.b);
        for (std::size_t lane = 0; lane < result.size(); ++lane)
            result[lane] = m_terms.compute(step.op, step.type, a[lane], b[lane]);
    } else if (step.op == Op::Ballot) {
        std::ranges::fill(result, ballot(warp, step));
    } else {
        // What comes before Copy may have been moved out of its branch, and is wanted in every lane.
        for (int lane = 0; lane < m_lanes; ++lane) {
            if (step.op >= Op::Gather && warp.guards[lane].is(0))
                continue;
            if (step.result && step.op != Op::Move)
                result[lane] = valueOf(warp, step, lane);
            else
                changeStep(warp, step, lane);
        }
    }
}

Term TermMachine::valueOf(Warp& warp, const ProgramStep& step, int lane)
{
    const Term& a = lanesOf(warp, step.a)[lane];
    const Term& b = lanesOf(warp, step.b)[lane];
    switch (step.op) {
    case Op::Index:
        return m_terms.compute(Op::Add, ir::Scalar::I64, a,
                               m_terms.compute(Op::Mul, ir::Scalar::I64, b, Term::number(step.number)));
    case Op::Select: return m_terms.select(lanesOf(warp, step.c)[lane], a, b);
    case Op::Lookup: {
        const std::vector<std::int64_t>& table = m_program.tables[step.target];
        return a.isNumber() && a.bits < table.size() ? Term::number(table[a.bits]) : b;
    }
    case Op::Apply: return m_terms.apply(m_program.functions[step.target], step.type, a, b);
    case Op::Special: {
        const auto which = static_cast<int>(step.number);
        if (static_cast<ir::Coordinate>(which) == ir::Coordinate::Lane)
            return Term::number(lane);
        const Dim3 at
            = which < 3 ? m_kernel.block.position(warp.index * m_lanes + lane) : m_kernel.grid.position(m_block);
        return Term::number(at.along(which % 3));
    }
    case Op::Copy: return m_terms.assuming(warp.guards[lane], a);
    case Op::Gather: return gather(warp, step, lane);
    case Op::Shuffle: {
        const auto from = static_cast<std::uint64_t>(numberIn(b, step, "the lane of a shuffle"))
            % static_cast<std::uint64_t>(m_lanes);
        return warp.guards[from].is(0) ? lanesOf(warp, step.c)[lane] : lanesOf(warp, step.a)[from];
    }
    case Op::Read: {
        if (const auto gathered = a.isNumber() ? std::nullopt : m_store.readAnywhere(step.target, a, step.type))
            return *gathered;
        const std::int64_t address = numberIn(a, step, "an address");
        if (ir::regionOf(address) == ir::variableRegion)
            return b;
        return m_terms.assuming(warp.guards[lane], m_store.read(address, step.type, visitOf(warp, lane)));
    }
    default:
        return m_program.causes[step.target].isLackOfValue ? Term{.kind = Term::Kind::Unset}
                                                           : Term::unknown(step.target);
    }
}

Term TermMachine::ballot(Warp& warp, const ProgramStep& step)
{
    Term votes;
    for (int lane = 0; lane < m_lanes; ++lane) {
        const Term vote = m_terms.both(warp.guards[lane], m_terms.truthOf(lanesOf(warp, step.a)[lane]));
        votes = m_terms.compute(Op::Add, ir::Scalar::U64, votes,
                                m_terms.compute(Op::Shl, ir::Scalar::U64, vote, Term::number(lane)));
    }
    return votes;
}

void TermMachine::changeStep(Warp& warp, const ProgramStep& step, int lane)
{
    const Term& a = lanesOf(warp, step.a)[lane];
    if (step.op == Op::Move)
        return assign(warp, step, step.result, lane, a);
    if (step.op == Op::Scatter)
        return scatter(warp, step, lane);
    if (step.op != Op::Write && step.op != Op::Update)
        return;
    if (warp.lastMeetings.at(static_cast<std::size_t>(lane)) < warp.lastBarrier)
        m_store.noteMissedBarrier(visitOf(warp, lane));
    const Op update = step.op == Op::Update ? static_cast<Op>(step.number) : Op::Nothing;
    if (const std::int64_t address = numberIn(a, step, "an address"); ir::regionOf(address) != ir::variableRegion)
        m_store.write(address, step.type, lanesOf(warp, step.b)[lane], warp.guards[lane], update, visitOf(warp, lane));
}

void TermMachine::assign(Warp& warp, const ProgramStep& step, ir::Register target, int lane, const Term& value)
{
    // A variable has no other value to keep if it was declared under this very guard.
    const Term& guard = warp.guards[lane];
    const bool isWhole = guard.is(1) || step.depth < 0 || warp.constructs[step.depth].entered[lane] == guard;
    Term& held = lanesOf(warp, target)[lane];
    held = isWhole ? value : m_terms.select(guard, value, held);
}

Term TermMachine::gather(Warp& warp, const ProgramStep& step, int lane)
{
    const ir::IndexedVariable& variable = m_program.variables[step.target];
    const std::int64_t offset = ir::addScaled(
        numberIn(lanesOf(warp, step.a)[lane], step, "the index of a per-thread array"), variable.start, -1);
    if (offset < 0 || offset >= variable.bytes)
        return lanesOf(warp, step.b)[lane];
    std::array<Term, 8> bytes;
    for (int byte = 0; byte < bytesOf(step.type); ++byte) {
        const std::size_t leaf = variable.leafFrom(offset + byte);
        if (leaf == variable.leaves.size() || variable.leaves[leaf].offset > offset + byte)
            return lanesOf(warp, step.c)[lane];
        const ir::Leaf& found = variable.leaves[leaf];
        const Term held = m_terms.assuming(warp.guards[lane],
                                           lanesOf(warp, variable.first + static_cast<ir::Register>(leaf))[lane]);
        if (found.offset == offset && bytesOf(found.type) == bytesOf(step.type))
            return m_terms.as(step.type, held);
        bytes.at(static_cast<std::size_t>(byte))
            = m_terms.piece(m_terms.as(found.type, held), static_cast<int>(offset + byte - found.offset), 1);
    }
    return m_terms.as(step.type,
                      m_terms.joined(std::span(bytes).first(static_cast<std::size_t>(bytesOf(step.type))), 1));
}

void TermMachine::scatter(Warp& warp, const ProgramStep& step, int lane)
{
    const ir::IndexedVariable& variable = m_program.variables[step.target];
    const std::int64_t offset = ir::addScaled(
        numberIn(lanesOf(warp, step.a)[lane], step, "the index of a per-thread array"), variable.start, -1);
    const Term given = m_terms.as(step.type, lanesOf(warp, step.b)[lane]);
    for (std::size_t leaf = variable.leafFrom(offset);
         leaf < variable.leaves.size() && variable.leaves[leaf].offset - bytesOf(step.type) < offset; ++leaf) {
        const ir::Leaf& found = variable.leaves[leaf];
        const bool isCovered
            = found.offset >= offset && found.offset + bytesOf(found.type) <= offset + bytesOf(step.type);
        const Term value = isCovered
            ? m_terms.as(found.type, m_terms.piece(given, static_cast<int>(found.offset - offset), bytesOf(found.type)))
            : lanesOf(warp, step.c)[lane];
        assign(warp, step, variable.first + static_cast<ir::Register>(leaf), lane, value);
    }
}

/// For a Keep or an Exit.
void TermMachine::leave(Warp& warp, const ProgramStep& step)
{
    constexpr int mostDoubtfulTrips = 10'000;
    OpenConstruct& construct = warp.constructs[step.depth];
    bool isDoubtful = false;
    for (int lane = 0; lane < m_lanes; ++lane) {
        const Term stays = step.op == Op::Keep ? m_terms.truthOf(lanesOf(warp, step.a)[lane]) : Term();
        const Term leaves = m_terms.both(warp.guards[lane], m_terms.negated(stays));
        isDoubtful |= !leaves.isNumber();
        construct.waiting[lane] = m_terms.either(construct.waiting[lane], leaves);
        warp.guards[lane] = m_terms.both(warp.guards[lane], stays);
    }
    for (OpenConstruct& inner : std::span(warp.constructs).subspan(static_cast<std::size_t>(step.depth) + 1))
        inner.someLeft = true;
    construct.doubtfulTrips += isDoubtful;
    if (construct.doubtfulTrips > mostDoubtfulTrips)
        numberIn(Term{.kind = Term::Kind::Input}, step, "the end of a loop");
}

void TermMachine::controlStep(Warp& warp, const ProgramStep& step)
{
    OpenConstruct& construct = warp.constructs[step.depth];
    if (opensConstruct(step.op)) {
        construct.entered = warp.guards;
        construct.waiting.assign(warp.guards.size(), {});
        construct.others.assign(warp.guards.size(), {});
        construct.someLeft = false;
        construct.doubtfulTrips = 0;
    } else if (step.op == Op::Keep || step.op == Op::Exit) {
        leave(warp, step);
    } else if (step.op == Op::Repeat) {
        m_job.stopIfCancelled();
        warp.next = step.target;
        return;
    }
    for (int lane = 0; lane < m_lanes; ++lane) {
        Term& guard = warp.guards[lane];
        if (step.op == Op::If) {
            const Term holds = m_terms.truthOf(lanesOf(warp, step.a)[lane]);
            construct.others[lane] = m_terms.both(guard, m_terms.negated(holds));
            guard = m_terms.both(guard, holds);
        } else if (step.op == Op::Else) {
            construct.waiting[lane] = m_terms.either(construct.waiting[lane], guard);
            guard = std::exchange(construct.others[lane], {});
        } else if (step.op == Op::End) {
            guard = construct.someLeft
                ? m_terms.either(guard, m_terms.either(construct.waiting[lane], construct.others[lane]))
                : construct.entered[lane];
        }
    }
    if (!isAnyActive(warp.guards))
        warp.next = step.next;
}

} // namespace coalescope::proof
