#include "model/frontends/cuda/lower/loops.h"

#include "model/frontends/cuda/lower/lowering.h"
#include "model/program/ir/limits.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

namespace coalescope::cuda {

Loops::Loops(Lowering& parts)
    : m_compilation(parts.compilation)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_callStack(parts.callStack)
    , m_contents(parts.contents)
    , m_accesses(parts.accesses)
    , m_places(parts.places)
    , m_checkpoints(parts.checkpoints)
    , m_constants(parts.constants)
    , m_expressions(parts.expressions)
    , m_initializers(parts.initializers)
    , m_inliner(parts.inliner)
    , m_statements(parts.statements)
{
}

void Loops::lower(LoopNode loop)
{
    const auto inside = m_scopes.enterBlock();
    if (loop.initializer())
        m_statements.lower(*loop.initializer());
    const auto counting = m_accesses.countWith(counterOf(loop));
    if (unroll(loop))
        return;
    const auto rolled = m_rolled.find(&loop.node());
    const auto quiet = m_accesses.assumeUnrolled(rolled != m_rolled.end() && rolled->second);
    keepRolled(loop);
}

void Loops::lower(RangeLoopNode loop)
{
    const Value range = m_expressions.lower(loop.range());
    if (range.type && (!range.isArray() || range.type->count < 0))
        m_reporter.fail(loop.range(), "only an array or a list in braces can be looped over");
    const Values listed = range.type ? Values() : m_initializers.itemsOf(range);
    const std::int64_t count = range.type ? range.type->count : std::ssize(listed);

    const Override breaks(m_callStack.current().breakDepth, m_builder.open(Op::Block));
    for (std::int64_t i = 0; i < count && m_builder.reachable(); ++i) {
        const auto inside = m_scopes.enterBlock();
        const Value item
            = range.type ? m_places.part(range, range.type->element, i * range.type->element->bytes) : listed[i];
        m_scopes.bind(loop.variable().name(), {m_inliner.passed(loop.variable(), item)});
        lowerBody(loop.body());
    }
    m_builder.close();
}

/// The integer that the head of a `for` steps, or the first of several.
std::optional<LoopCounter> Loops::counterOf(LoopNode loop) const
{
    const Node* step = loop.increment();
    while (isOperator(step, Syntax::Binary, ","))
        step = &BinaryNode(*step).left();
    const Node* stepped = step ? modifiedBy(*step) : nullptr;
    const Symbol* symbol = stepped && stepped->is(Syntax::Name) ? m_scopes.local(stepped->text) : nullptr;
    if (!symbol || !symbol->value.isLvalue || !symbol->value.type->isInteger() || m_places.isInMemory(symbol->value))
        return std::nullopt;
    return LoopCounter{stepped->text, symbol->value};
}

void Loops::lowerBody(const Node& body)
{
    const auto inside = m_scopes.enterBlock();
    const Override continues(m_callStack.current().continueDepth, m_builder.open(Op::Block));
    m_statements.lower(body);
    m_builder.close();
}

int Loops::mostTrips() const
{
    if (m_compilation.options.merge || m_constants.areWanted())
        return limits::mergedTrips;
    return limits::unrolledTrips;
}

/// Runs the head of a `for` alone. Nothing unless it ends within the limit.
std::optional<int> Loops::countTrips(LoopNode loop)
{
    const Checkpoint before = m_checkpoints.take();
    std::optional<int> found;
    for (int trips = 0; trips <= mostTrips() && !found; ++trips) {
        const Operand test = m_expressions.condition(*loop.condition());
        if (!test.isConstant())
            break;
        if (test.value)
            m_expressions.lower(*loop.increment());
        else
            found = trips;
    }
    m_checkpoints.rollBack(before);
    return found;
}

/// False, with nothing added to the program, if the loop must stay rolled.
bool Loops::unroll(LoopNode loop)
{
    if (m_rolled.contains(&loop.node()) || m_budget.isHalfSpent())
        return false;
    // Without a full head, the count shows only as the trips are written out.
    const std::optional<int> counted = loop.condition() && loop.increment() ? countTrips(loop) : 0;
    if (!counted)
        return false;
    const int expected = *counted;

    const Checkpoint before = m_checkpoints.take();
    const std::uint64_t workBefore = m_budget.work();
    const int depth = m_builder.open(Op::Block);
    const Override breaks(m_callStack.current().breakDepth, depth);
    // Nothing is gained by writing out the arithmetic of a register tile, which is most of a matrix product.
    bool isOnlyArithmetic = false;
    const std::int64_t tripsBefore = m_tripsWritten;
    std::int64_t inFirstTrip = 0;
    for (int trips = 0; m_builder.reachable(); ++trips) {
        const bool tests = loop.condition() && (trips > 0 || loop.testsFirst());
        const Operand test = tests ? m_expressions.condition(*loop.condition()) : constant(1);
        if (test.is(0))
            break;

        const std::uint64_t work = m_budget.work() - workBefore;
        const std::uint64_t projected = trips ? std::max(work, work / trips * expected) : 0;
        const bool isTooLong = trips > mostTrips() || projected > limits::unrolledWork;
        const bool mayNeverEnd = !expected && m_builder.someLeft(depth);
        if (!test.isConstant() || isTooLong || isOnlyArithmetic || mayNeverEnd) {
            if (isOnlyArithmetic)
                rollBackKeepingWarnings(before);
            else
                m_checkpoints.rollBack(before);
            m_tripsWritten = tripsBefore + (isOnlyArithmetic ? inFirstTrip * expected : 0);
            if (trips)
                m_rolled[&loop.node()] = expected && test.isConstant();
            return false;
        }

        // `#pragma unroll n` lets a compiler merge accesses only within each n trips.
        if (const int factor = loop.node().unroll; factor && factor < UINT16_MAX && trips % factor == 0)
            m_builder.emit({.op = Op::Fence});
        // nvcc left a loop of 704 rolled, and unrolled one of 72.
        constexpr std::int64_t surelyUnrolled = 128;
        if (!loop.node().unroll && inFirstTrip * expected > surelyUnrolled)
            m_builder.emit({.op = Op::LongTrip});
        const auto firstTrip = trips == 0 && expected > 2 ? std::optional(m_builder.mark()) : std::nullopt;
        lowerBody(loop.body());
        ++m_tripsWritten;
        if (trips == 0)
            inFirstTrip = m_tripsWritten - tripsBefore;
        isOnlyArithmetic = firstTrip && m_accesses.count() == before.accesses && !m_constants.areWanted()
            && m_mode == Mode::Kernel && m_builder.wroteOnlyFloats(*firstTrip);
        if (loop.increment() && m_builder.reachable())
            m_expressions.lower(*loop.increment());
    }
    m_builder.close();
    return true;
}

/// The rolled loop will be lowered quietly, so what its first trip warned of must stay.
void Loops::rollBackKeepingWarnings(const Checkpoint& checkpoint)
{
    std::vector<Diagnostic> warnings = m_reporter.provisional();
    m_checkpoints.rollBack(checkpoint);
    m_reporter.provisional() = std::move(warnings);
}

/// What the body writes is not known on entry, and only lowering it tells what that is: so it is lowered until it
/// writes nothing new.
void Loops::keepRolled(LoopNode loop)
{
    std::set<int> forgotten;
    for (const void* declaration : m_writes[&loop.node()])
        forgotten.insert(m_builder.latest(declaration));

    for (;;) {
        const Checkpoint before = m_checkpoints.take();
        for (int variable : forgotten)
            m_builder.forget(variable);
        const Builder::Mark start = m_builder.mark();
        lowerRolled(loop);

        bool pointsSomewhereNew = false;
        bool writesSomethingNew = false;
        for (int variable : m_builder.writtenSince(start, pointsSomewhereNew)) {
            if (forgotten.insert(variable).second) {
                writesSomethingNew = true;
                m_writes[&loop.node()].push_back(m_builder.keyOf(variable));
            }
        }
        if (!writesSomethingNew && !pointsSomewhereNew)
            return;
        m_checkpoints.rollBack(before);
    }
}

void Loops::lowerRolled(LoopNode loop)
{
    const Node* condition = loop.condition();
    const int depth = m_builder.open(Op::Loop, {}, condition ? condition->span : loop.span());
    if (loop.node().unroll == 1)
        m_builder.emit({.op = Op::LongTrip});
    const Override breaks(m_callStack.current().breakDepth, depth);
    if (condition && loop.testsFirst())
        m_builder.keep(depth, m_expressions.condition(*condition), condition->span);
    lowerBody(loop.body());
    if (m_builder.reachable()) {
        if (loop.increment())
            m_expressions.lower(*loop.increment());
        if (condition && !loop.testsFirst())
            m_builder.keep(depth, m_expressions.condition(*condition), condition->span);
        m_contents.markOverwritten();
    }
    m_builder.close();
}

} // namespace coalescope::cuda
