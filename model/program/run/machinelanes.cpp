#include "model/program/run/machine.h"
#include "model/text/wording.h"

#include <fmt/format.h>

// The steps that must look at single lanes.
namespace coalescope::ir {
namespace {

bool isWholeLeaf(const IndexedVariable& variable, std::size_t leaf, std::int64_t offset, Scalar type)
{
    return leaf < variable.leaves.size() && variable.leaves[leaf].offset == offset
        && bytesOf(variable.leaves[leaf].type) == bytesOf(type);
}

void makeUnknown(WarpValue& value, LaneMask lanes, std::uint32_t cause)
{
    value.cause = lanes ? cause : value.cause;
    value.unknown |= lanes;
}

/// Calls `visit` with each offset into the variable that an active lane is known to hold, and the lanes that hold it.
/// Returns the work done.
template <typename Visit>
std::uint64_t forEachOffset(const Shapes& shapes, const IndexedVariable& variable, const WarpValue& address,
                            LaneMask active, Visit visit)
{
    std::uint64_t work = 0;
    for (LaneMask pending = active & ~address.unknown; pending; work += 8) {
        const std::int64_t pointer = shapes.at(address, firstLane(pending));
        const LaneMask lanes = shapes.lanesHolding(address, pointer) & pending;
        pending &= ~lanes;
        visit(addScaled(pointer, variable.start, -1), lanes);
    }
    return work;
}

} // namespace

WarpValue Machine::coordinate(const Warp& warp, Coordinate which)
{
    if (which >= Coordinate::BlockX && which <= Coordinate::BlockZ)
        return {warp.blockIndex.along(static_cast<int>(which) - 3)};
    const int axis = std::min(static_cast<int>(which), 3);
    std::optional<WarpValue>& value = m_threadIndices[warp.position.warp * 4 + axis];
    if (!value) {
        const int lanes = m_kernel.gpu->warpSize;
        LaneValues values{};
        for (int lane = 0; lane < lanes; ++lane)
            values[lane] = axis == 3 ? lane : m_kernel.block.position(warp.position.warp * lanes + lane).along(axis);
        value = m_shapes.intern(values);
    }
    return *value;
}

void Machine::laneStep(Warp& warp, const ProgramStep& step, LaneMask active)
{
    const WarpValue& a = warp.registers[step.a];
    const WarpValue& b = warp.registers[step.b];
    const WarpValue& c = warp.registers[step.c];
    WarpValue result;
    LaneValues values{};
    LaneMask missing = 0;
    if (step.op == Op::Unknown) {
        // The earliest cause is the one that the user can do something about.
        const WarpValue& earlier = a.unknown ? a : b;
        result.cause = earlier.unknown ? earlier.cause : static_cast<std::uint32_t>(step.target);
        result.unknown = ~LaneMask{0};
    } else if (step.op == Op::Lookup) {
        const std::vector<std::int64_t>& table = m_program.tables[step.target];
        for (int lane = 0; lane < m_kernel.gpu->warpSize; ++lane) {
            const auto index = static_cast<std::uint64_t>(m_shapes.at(a, lane));
            values[lane] = index < table.size() ? table[index] : 0;
            missing |= index < table.size() ? 0 : laneBit(lane);
        }
        result = blend(missing, b, m_shapes.intern(values));
        makeUnknown(result, a.unknown, a.cause);
    } else if (step.op == Op::Shuffle) {
        LaneMask unknown = 0;
        for (int lane : Lanes(active)) {
            const int from = static_cast<int>(static_cast<std::uint64_t>(m_shapes.at(b, lane))
                                              % static_cast<std::uint64_t>(m_kernel.gpu->warpSize));
            values[lane] = m_shapes.at(a, from);
            missing |= active & laneBit(from) ? 0 : laneBit(lane);
            unknown |= a.unknown & laneBit(from) ? laneBit(lane) : 0;
        }
        result = m_shapes.intern(values);
        makeUnknown(result, missing, c.cause);
        makeUnknown(result, unknown, a.cause);
        makeUnknown(result, b.unknown, b.cause);
    } else if (step.op == Op::Ballot) {
        result.base = static_cast<std::int64_t>(m_shapes.truth(a) & active);
        makeUnknown(result, warp.doubtful ? ~LaneMask{0} : 0, c.cause);
        makeUnknown(result, a.unknown & active ? ~LaneMask{0} : 0, a.cause);
    } else if (step.op == Op::Gather) {
        result = gather(warp, step, active);
    } else if (step.op == Op::SharedRead) {
        result = readShared(warp, step, active);
    } else if (step.op == Op::Scatter) {
        return scatter(warp, step, active);
    } else {
        return writeShared(warp, step, active);
    }
    warp.registers[step.result] = result;
}

WarpValue Machine::gather(const Warp& warp, const ProgramStep& step, LaneMask active)
{
    const IndexedVariable& variable = m_program.variables[step.target];
    const WarpValue& address = warp.registers[step.a];
    WarpValue result = warp.registers[step.b];
    m_work += forEachOffset(m_shapes, variable, address, active, [&](std::int64_t offset, LaneMask lanes) {
        if (offset < 0 || offset >= variable.bytes)
            return;
        const std::size_t leaf = variable.leafFrom(offset);
        WarpValue value = warp.registers[step.c];
        if (isWholeLeaf(variable, leaf, offset, step.type)) {
            const WarpValue& held = warp.registers[variable.first + leaf];
            value = variable.leaves[leaf].type == step.type ? held
                                                            : m_shapes.compute(Op::Reinterpret, step.type, held, {});
            makeUnknown(value, held.unknown, held.cause);
        }
        result = lanes == active ? value : blend(lanes, value, result);
    });
    makeUnknown(result, address.unknown, address.cause);
    return result;
}

void Machine::scatter(Warp& warp, const ProgramStep& step, LaneMask active)
{
    const IndexedVariable& variable = m_program.variables[step.target];
    const WarpValue& address = warp.registers[step.a];
    const WarpValue& given = warp.registers[step.b];
    const LaneMask needed = step.depth < 0 ? active : warp.constructs[step.depth].entered;
    WarpValue* const held = warp.registers.data() + variable.first;
    for (std::size_t leaf = 0; (address.unknown & active) && leaf < variable.leaves.size(); ++leaf, ++m_work)
        makeUnknown(held[leaf], address.unknown & active, address.cause);
    m_work += forEachOffset(m_shapes, variable, address, active, [&](std::int64_t offset, LaneMask lanes) {
        for (std::size_t leaf = variable.leafFrom(offset);
             leaf < variable.leaves.size() && variable.leaves[leaf].offset - bytesOf(step.type) < offset; ++leaf) {
            WarpValue value = warp.registers[step.c];
            if (isWholeLeaf(variable, leaf, offset, step.type)) {
                const Scalar type = variable.leaves[leaf].type;
                value = type == step.type ? given : m_shapes.compute(Op::Reinterpret, type, given, {});
                makeUnknown(value, given.unknown, given.cause);
            }
            held[leaf] = lanes == needed ? value : blend(lanes, value, held[leaf]);
        }
    });
}

WarpValue Machine::readShared(const Warp& warp, const ProgramStep& step, LaneMask active)
{
    const WarpValue& address = warp.registers[step.a];
    LaneValues values{};
    LaneMask missing = ~active | address.unknown;
    std::uint32_t cause = address.unknown & active ? address.cause : warp.registers[step.b].cause;
    for (int lane : Lanes(active & ~address.unknown)) {
        const std::int64_t offset = addScaled(m_shapes.at(address, lane), biasOf(Space::Shared), -1);
        const SharedValues::Found found = m_sharedValues.read({warp.position.warp, warp.phase}, offset, step.type);
        values[lane] = found.value.value_or(0);
        missing |= found.value ? 0 : laneBit(lane);
        cause = found.cause.value_or(cause);
    }
    WarpValue result = m_shapes.intern(values);
    makeUnknown(result, missing, cause);
    return result;
}

void Machine::writeShared(const Warp& warp, const ProgramStep& step, LaneMask active)
{
    const WarpValue& address = warp.registers[step.a];
    const WarpValue& given = warp.registers[step.b];
    if (address.unknown & active)
        return m_sharedValues.clear();
    const SharedValues::Visitor writer{warp.position.warp, warp.phase, ++m_sharedWrites};
    const bool forgets = step.op == Op::SharedForget;
    bool races = false;
    for (int lane : Lanes(active)) {
        SharedValues::Found stored;
        if (given.unknown & laneBit(lane))
            stored.cause = given.cause;
        else if (!forgets)
            stored.value = m_shapes.at(given, lane);
        races |= m_sharedValues.write(writer, addScaled(m_shapes.at(address, lane), biasOf(Space::Shared), -1),
                                      forgets ? static_cast<int>(step.number) : bytesOf(step.type), stored);
        ++m_work;
    }
    if (!races)
        return;
    m_findings.add(Diagnostic::Kind::Guessed, step.span, warp.position.block, [] {
        return Findings::Description{"another warp reads what this changes, with no barrier between them; the count "
                                     "takes it that the read came first"};
    });
}

void Machine::checkDivisor(const Warp& warp, const ProgramStep& step, LaneMask active) const
{
    const WarpValue& divisor = warp.registers[step.b];
    const LaneMask zero = isFloat(step.type) ? 0 : m_shapes.lanesHolding(divisor, 0) & active & ~divisor.unknown;
    if (zero)
        m_program.source->fail(step.span, laneInLaunch(m_kernel, firstLane(zero), warp.position) + " divides by zero");
}

/// The branch itself, unless it leaves a loop. Then it decides on the later trips too, so on all of that loop.
const ProgramStep* Machine::firstDecidedBy(const Warp& warp, const ProgramStep& branch) const
{
    for (const ProgramStep* step = warp.constructs[branch.depth].opener; step < &branch; ++step) {
        if (step->op == Op::Loop && &m_program.steps[step->target] > &branch)
            return step;
    }
    return &branch;
}

/// Lanes at a branch on an unknown value run none of the code that the branch decides on. They wait where all ways
/// meet again, and whatever that code may assign is unknown for them.
void Machine::abandon(Warp& warp, const ProgramStep& branch, LaneMask lanes)
{
    const ProgramStep* const steps = m_program.steps.data();
    int level = branch.depth;
    const ProgramStep* from = firstDecidedBy(warp, branch);
    for (const ProgramStep* step = from; step != steps + warp.constructs[level].opener->target; ++step, ++m_work) {
        if ((step->op != Op::Exit && step->op != Op::Keep) || step->depth >= level)
            continue;
        for (; level > step->depth; --level) {
            if (warp.constructs[level - 1].opener->op == Op::Loop)
                from = warp.constructs[level - 1].opener;
        }
        step = from;
    }
    warp.constructs[level].waiting |= lanes;
    warp.doubtful |= lanes;

    const std::uint32_t cause = warp.registers[branch.a].cause;
    const ProgramStep* const to = steps + warp.constructs[level].opener->target;
    bool skipsAccess = false;
    for (const ProgramStep* step = from; step != to; ++step) {
        skipsAccess |= step->op == Op::Access;
        if (step->op == Op::Doubt && m_program.doubts[step->target].kind == Diagnostic::Kind::NotCounted)
            reportDoubt(warp, *step);
        if (step->op == Op::SharedWrite || step->op == Op::SharedForget)
            m_sharedValues.clear();
        if (step->result)
            makeUnknown(warp.registers[step->result], lanes, cause);
        if (step->op != Op::Scatter)
            continue;
        const IndexedVariable& variable = m_program.variables[step->target];
        for (std::size_t leaf = 0; leaf < variable.leaves.size(); ++leaf, ++m_work)
            makeUnknown(warp.registers[variable.first + leaf], lanes, cause);
    }
    if (!skipsAccess)
        return;
    m_findings.add(Diagnostic::Kind::UnknownCondition, branch.span, warp.position.block, [&] {
        constexpr std::size_t mostNamed = 3;
        std::vector<int> sites;
        std::vector<std::string> labels;
        for (const ProgramStep* step = from; step != to; ++step) {
            if (step->op != Op::Access)
                continue;
            sites.push_back(step->target);
            const std::string& label = m_kernel.sites[step->target].label;
            if (labels.size() <= mostNamed && !std::count(labels.begin(), labels.end(), label))
                labels.push_back(labels.size() < mostNamed ? label : "others");
        }
        const std::string consequence = fmt::format("{} {} not counted for the lanes that it decides", listed(labels),
                                                    labels.size() > 1 ? "are" : "is");
        return Findings::Description{"this condition" + because(cause, consequence), sites};
    });
}

/// Starts again with only the shapes that registers hold, so that memory does not grow with the launch.
void Machine::collectShapes()
{
    totals();
    m_work += m_shapes.takeWork();
    Shapes kept(m_kernel.gpu->warpSize, m_memoBits);
    std::vector<std::uint32_t> renamed(m_shapes.size());
    for (Warp& warp : m_warps) {
        for (WarpValue& value : warp.registers) {
            if (value.shape && !renamed[value.shape]) {
                LaneValues values{};
                std::copy_n(m_shapes.entries(value.shape), m_kernel.gpu->warpSize, values.begin());
                renamed[value.shape] = kept.intern(values).shape;
            }
            value.shape = renamed[value.shape];
        }
    }
    m_shapes = std::move(kept);
    m_shapeLimit = std::max(m_shapeLimit, 2 * m_shapes.size());
    std::fill(m_threadIndices.begin(), m_threadIndices.end(), std::nullopt);
    std::fill(m_lastSums.begin(), m_lastSums.end(), LastSum{});
}

} // namespace coalescope::ir
