// The Machine's main loop. Each step acts on all lanes of a warp at once, under the mask of the active ones. A branch
// takes lanes out of the mask, and they wait at the End of their construct. When counting, requests that differ only by
// a whole number of lines or bank rows cost the same, so each kind is counted once and then only tallied.

#include "model/program/run/machine.h"

#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <cassert>
#include <utility>

#ifdef _MSC_VER
#define COALESCOPE_ALWAYS_INLINE __forceinline
#else
#define COALESCOPE_ALWAYS_INLINE [[gnu::always_inline]] inline
#endif

namespace coalescope::ir {
namespace {

constexpr std::size_t fewestShapes = 2048;
constexpr std::uint64_t workBetweenChecks = 1 << 16;

/// Memos take time to clear, which only a long run pays back.
int memoBitsFor(const Kernel& kernel, bool counting)
{
    if (!counting)
        return 8;
    return kernel.grid.volume() > 64 ? 13 : 10;
}

/// The fields were just stored one by one, and a processor stalls if it must load them as one.
inline void copyFields(WarpValue& to, const WarpValue& from)
{
    to.base = from.base;
    to.unknown = from.unknown;
    to.shape = from.shape;
    if (from.unknown)
        to.cause = from.cause;
}

inline void inheritUnknown(WarpValue& result, const WarpValue& a, const WarpValue& b)
{
    const LaneMask unknown = a.unknown | b.unknown;
    if (unknown)
        result.cause = a.unknown ? a.cause : b.cause;
    result.unknown = unknown;
}

} // namespace

Machine::Machine(const Kernel& kernel, const Job& job, int warps, bool counting)
    : m_kernel(kernel)
    , m_program(*kernel.program)
    , m_job(job)
    , m_counting(counting)
    , m_memoBits(memoBitsFor(kernel, counting))
    , m_shapes(kernel.gpu->warpSize, m_memoBits)
    , m_shapeLimit(fewestShapes)
    , m_warps(static_cast<std::size_t>(warps))
    , m_threadIndices(static_cast<std::size_t>(kernel.warpsPerBlock()) * 4)
    , m_lastSums(static_cast<std::size_t>(m_program.registers))
{
    for (Warp& warp : m_warps) {
        warp.registers.resize(static_cast<std::size_t>(m_program.registers));
        for (const auto& [reg, value] : m_program.constants)
            warp.registers[reg].base = value;
        warp.constructs.resize(static_cast<std::size_t>(m_program.depth));
        warp.occurrences.resize(kernel.sites.size());
        warp.blockIndex = {0, 0, 0};
    }
    prepareSites();
}

void Machine::start(int slot, std::uint64_t block, int index)
{
    assert(index < m_kernel.warpsPerBlock() && block < m_kernel.grid.volume());
    Warp& warp = m_warps[slot];
    const int lanes = m_kernel.gpu->warpSize;
    warp.next = m_program.steps.data() + (warp.next && warp.position.warp == index ? m_program.setupSteps : 0);
    warp.active = laneRun(0, std::min(lanes, static_cast<int>(m_kernel.block.volume()) - index * lanes));
    warp.doubtful = 0;
    warp.phase = 0;
    if (warp.position.block != block)
        warp.blockIndex = m_kernel.grid.position(block);
    warp.position = {block, index};
    std::fill(warp.occurrences.begin(), warp.occurrences.end(), 0);
    if (index == 0)
        m_sharedValues.clear();
    m_loopWatch = {};
    m_work = 0;
    m_nextCheck = workBetweenChecks;
    m_shapes.takeWork();
    if (m_shapes.size() > m_shapeLimit)
        collectShapes();
}

void Machine::checkLimits(const Warp& warp)
{
    m_job.stopIfCancelled();
    m_work += m_shapes.takeWork();
    m_nextCheck = m_work + workBetweenChecks;
    const auto isLoop = [](const OpenConstruct& construct) { return construct.opener->op == Op::Loop; };
    const auto outermost = std::find_if(warp.constructs.begin(), warp.constructs.end(), isLoop);
    m_loopWatch.check(m_program, *outermost->opener, warp.registers, m_work);
    if (m_shapes.size() > m_shapeLimit)
        collectShapes();
}

/// `a + b * factor`. Falls back on the lanes if they do not all wrap alike.
COALESCOPE_ALWAYS_INLINE void Machine::linear(const ProgramStep& step, WarpValue& result, const WarpValue& a,
                                              const WarpValue& b, std::int64_t factor)
{
    std::int64_t base = addScaled(a.base, b.base, factor);
    std::uint32_t shape = a.shape;
    if (b.shape) {
        LastSum& last = m_lastSums[step.result];
        if (last.a != a.shape || last.b != b.shape || last.factor != factor)
            last = {a.shape, b.shape, factor, m_shapes.sum(a.shape, b.shape, factor)};
        shape = last.shape;
    }
    if (step.type == Scalar::I32 || step.type == Scalar::U32) {
        const std::int64_t least = step.type == Scalar::I32 ? INT32_MIN : 0;
        const std::int64_t above = static_cast<std::uint32_t>(addScaled(base, least, -1));
        const Shapes::Range& range = m_shapes.range(shape);
        base = above + least;
        if (range.low < -above || range.high > UINT32_MAX - above) {
            const WarpValue wrapped = m_shapes.compute(Op::Reinterpret, step.type, {base, shape}, {});
            base = wrapped.base;
            shape = wrapped.shape;
        }
    }
    result.base = base;
    result.shape = shape;
}

inline void Machine::multiply(const ProgramStep& step, WarpValue& result, const WarpValue& a, const WarpValue& b)
{
    if (a.shape && b.shape)
        result = m_shapes.compute(step.op, step.type, a, b);
    else
        linear(step, result, {}, b.shape ? b : a, b.shape ? a.base : b.base);
}

void Machine::arithmetic(const ProgramStep& step, WarpValue& result, const WarpValue& a, const WarpValue& b)
{
    result = m_shapes.compute(step.op, step.type, a, b);
    if (m_shapes.size() > m_shapeLimit)
        collectShapes();
}

WarpValue Machine::blend(LaneMask lanes, const WarpValue& a, const WarpValue& b)
{
    const LaneMask all = laneRun(0, m_kernel.gpu->warpSize);
    const LaneMask fromA = lanes & all & ~a.unknown;
    const LaneMask fromB = ~lanes & all & ~b.unknown;
    // An unknown lane may hold anything, so one side often serves for all.
    WarpValue result = a;
    if (fromB)
        result = fromA ? m_shapes.blend(lanes, a, b) : b;
    result.cause = a.unknown & lanes ? a.cause : b.cause;
    result.unknown = (a.unknown & lanes) | (b.unknown & ~lanes);
    return result;
}

/// Returns whether the warp must stop for the request.
COALESCOPE_ALWAYS_INLINE bool Machine::access(Warp& warp, const ProgramStep& step, LaneMask active)
{
    const WarpValue& address = warp.registers[step.a];
    const SiteFacts& site = m_sites[step.target];
    if ((address.unknown & active) && reportUnknownAddress(warp, step, active)) [[unlikely]]
        return false;
    const std::int64_t base = addScaled(address.base, step.number);
    if (site.start) {
        const Shapes::Range& range = m_shapes.range(address.shape);
        if (static_cast<std::uint64_t>(addScaled(base, range.low)) - site.start > site.room
            || static_cast<std::uint64_t>(addScaled(base, range.high)) - site.start > site.room)
            checkRange(warp, step, active);
    }
    if (site.acting != ActingLanes::All) [[unlikely]]
        active = actingLanes(address, site.acting, active);
    if (!m_counting)
        return issue(warp, step, active);
    const Tally kind{static_cast<std::uint64_t>(step.target) << 32 | address.shape, base & site.periodMask, active, 1};
    const std::size_t slot
        = slotOfHash(mixed(mixed(kind.key, active), static_cast<std::uint64_t>(kind.phase)), m_memoBits);
    Tally& found = m_tallies[slot];
    if (found.key == kind.key && found.phase == kind.phase && found.lanes == active) [[likely]] {
        ++found.times;
        ++warp.occurrences[step.target];
    } else {
        tally(warp, step, active, slot, kind);
    }
    return false;
}

template <bool IsOneStep>
Machine::Stop Machine::runSteps(int slot)
{
    Warp& warp = m_warps[slot];
    WarpValue* const registers = warp.registers.data();
    OpenConstruct* const constructs = warp.constructs.data();
    const ProgramStep* const first = m_program.steps.data();
    const ProgramStep* const last = first + m_program.steps.size();
    LaneMask active = warp.active;
    const auto pause = [&](const ProgramStep* next, Stop why) {
        warp.next = next;
        warp.active = active;
        return why;
    };

    const ProgramStep* next = warp.next;
    for (bool goesOn = true; goesOn && next != last; goesOn = !IsOneStep) {
        const ProgramStep& step = *next++;
        const WarpValue& a = registers[step.a];
        const WarpValue& b = registers[step.b];
        WarpValue& result = registers[step.result];
        const bool isWide = step.type >= Scalar::I32 && step.type <= Scalar::U64;
        switch (step.op) {
        case Op::Add:
        case Op::Sub:
            if (isWide)
                linear(step, result, a, b, step.op == Op::Add ? 1 : -1);
            else
                arithmetic(step, result, a, b);
            inheritUnknown(result, a, b);
            continue;
        case Op::Index:
            linear(step, result, a, b, step.number);
            inheritUnknown(result, a, b);
            continue;
        case Op::Mul:
            if (isWide)
                multiply(step, result, a, b);
            else
                arithmetic(step, result, a, b);
            inheritUnknown(result, a, b);
            continue;
        case Op::Shl:
        case Op::Reinterpret:
            if (isWide && !b.shape && b.base >= 0 && b.base < 32)
                linear(step, result, b.base ? WarpValue{} : a, b.base ? a : WarpValue{}, std::int64_t{1} << b.base);
            else
                arithmetic(step, result, a, b);
            inheritUnknown(result, a, b);
            continue;
        case Op::Less:
            if (!a.shape && !b.shape && step.type <= Scalar::I64)
                result = {a.base < b.base};
            else
                arithmetic(step, result, a, b);
            inheritUnknown(result, a, b);
            continue;
        case Op::Div:
        case Op::Rem:
            if (b.shape || b.base == 0)
                checkDivisor(warp, step, active);
            [[fallthrough]];
        default:
            if (!isArithmetic(step.op)) {
                laneStep(warp, step, active);
                continue;
            }
            arithmetic(step, result, a, b);
            inheritUnknown(result, a, b);
            continue;
        case Op::Special: result = coordinate(warp, static_cast<Coordinate>(step.number)); continue;
        case Op::Copy: copyFields(result, a); continue;
        case Op::Move:
            if (step.depth < 0 || constructs[step.depth].entered == active)
                copyFields(result, a);
            else
                result = blend(active, a, result);
            continue;
        case Op::Select: {
            const WarpValue& condition = registers[step.c];
            if (condition.shape)
                result = blend(m_shapes.truth(condition), a, b);
            else
                result = condition.base ? a : b;
            // `unknown && false` is false all the same.
            if (condition.unknown && (a.shape || b.shape || a.base != b.base || a.unknown || b.unknown))
                inheritUnknown(result, condition, result);
            continue;
        }
        case Op::Access:
            if (access(warp, step, active))
                return pause(next, Stop::Request);
            continue;
        case Op::Doubt:
            if ((m_shapes.truth(a) | a.unknown) & active)
                reportDoubt(warp, step);
            continue;
        case Op::BulkCopy: tallyBulkCopy(warp, step, active); continue;
        case Op::Barrier:
            ++warp.phase;
            warp.barrier = step.span;
            if (!m_counting || m_program.followsSharedValues)
                return pause(next, Stop::Barrier);
            continue;
        case Op::Block:
        case Op::Loop: constructs[step.depth] = {active, 0, 0, &step}; continue;
        case Op::If:
        case Op::Keep: {
            const LaneMask doubtful = a.unknown & active;
            const LaneMask failing = active & ~doubtful & ~m_shapes.truth(a);
            OpenConstruct& construct = constructs[step.depth];
            if (step.op == Op::If) {
                construct = {active, 0, failing, &step};
            } else if (failing) {
                construct.waiting |= failing;
                if (step.number && construct.someLeftEarly && construct.trips >= step.number)
                    reportUnevenTrips(warp, step);
                construct.someLeftEarly = construct.trips > 0;
            }
            if (doubtful)
                abandon(warp, step, doubtful);
            active &= ~(failing | doubtful);
            break;
        }
        case Op::Else:
            constructs[step.depth].waiting |= active;
            active = std::exchange(constructs[step.depth].others, 0);
            break;
        case Op::Exit: constructs[step.depth].waiting |= std::exchange(active, 0); break;
        case Op::Repeat:
            ++constructs[step.depth].trips;
            next = first + step.target;
            m_work += static_cast<std::uint64_t>(&step - next) + 1;
            if (m_work > m_nextCheck)
                checkLimits(warp);
            continue;
        case Op::End:
            active |= constructs[step.depth].waiting | constructs[step.depth].others;
            warp.doubtful &= ~active;
            break;
        }
        if (!active)
            next = first + step.next;
    }
    return pause(next, next == last ? Stop::Done : Stop::OneStep);
}

Machine::Stop Machine::run(int slot)
{
    return runSteps<false>(slot);
}

Machine::Stop Machine::runOneStep(int slot)
{
    return runSteps<true>(slot);
}

const ProgramStep* Machine::nextStep(int slot) const
{
    const ProgramStep* next = m_warps[slot].next;
    return next == m_program.steps.data() + m_program.steps.size() ? nullptr : next;
}

void Machine::advance(int slot, Register variable, std::int64_t distance)
{
    WarpValue& value = m_warps[slot].registers[variable];
    WarpValue moved = value;
    moved.base = addScaled(value.base, distance);
    value = blend(m_warps[slot].active, moved, value);
}

} // namespace coalescope::ir
