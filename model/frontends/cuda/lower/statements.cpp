#include "model/frontends/cuda/lower/statements.h"

#include "model/frontends/cuda/lower/lowering.h"

#include <algorithm>

namespace coalescope::cuda {

Statements::Statements(Lowering& parts)
    : m_types(parts.compilation.types)
    , m_builder(parts.builder)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_callStack(parts.callStack)
    , m_parameterValues(parts.parameterValues)
    , m_typeResolver(parts.typeResolver)
    , m_overloads(parts.overloads)
    , m_accesses(parts.accesses)
    , m_places(parts.places)
    , m_host(parts.host)
    , m_library(*parts.library)
    , m_constants(parts.constants)
    , m_expressions(parts.expressions)
    , m_conversions(parts.conversions)
    , m_variables(parts.variables)
    , m_inliner(parts.inliner)
    , m_loops(parts.loops)
{
}

void Statements::lower(const Node& node)
{
    const Nesting nesting = m_budget.enter(node);
    switch (node.kind) {
    case Syntax::Block: {
        const auto inside = m_scopes.enterBlock();
        return lowerInOrder(BlockNode(node));
    }
    case Syntax::Group: return lowerInOrder(BlockNode(node));
    case Syntax::If: return lowerIf(IfNode(node));
    case Syntax::For:
    case Syntax::DoWhile: return m_loops.lower(LoopNode(node));
    case Syntax::RangeFor: return m_loops.lower(RangeLoopNode(node));
    case Syntax::Switch: return lowerSwitch(SwitchNode(node));
    case Syntax::Case: m_reporter.fail(node, "a case must stand directly in its switch");
    case Syntax::Break:
    case Syntax::Continue: return lowerJump(node);
    case Syntax::Return: return m_inliner.lowerReturn(ReturnNode(node));
    case Syntax::Expression: return lowerExpression(*expressionOf(node));
    case Syntax::Asm: return m_library.assembly(AsmNode(node));
    case Syntax::Invalid: m_reporter.failAsUnread(InvalidNode(node));
    default:
        if (node.is(Syntax::Variable) && !node.isTemplate())
            return m_variables.declare(VariableNode(node));
        return m_typeResolver.declare(node);
    }
}

void Statements::lowerInOrder(BlockNode block)
{
    for (const Node* statement : block.statements()) {
        if (!m_builder.reachable())
            return;
        if (m_host)
            m_host->lower(*statement);
        else
            lower(*statement);
    }
}

void Statements::lowerExpression(const Node& expression)
{
    const Override discarded(m_discarded, &expression);
    const Value value = m_expressions.lower(expression);
    // Someone who writes just `a[i];` wants to see that load.
    if (!expression.is(Syntax::Call) && !expression.is(Syntax::Assign) && !expression.is(Syntax::Name))
        m_places.load(value);
}

void Statements::lowerJump(const Node& node)
{
    const ActiveCall& call = m_callStack.current();
    const int depth = node.is(Syntax::Break) ? call.breakDepth : call.continueDepth;
    if (depth < 0 && call.function)
        m_reporter.fail(node, "this is not in a loop");
    // A fragment may be the body of a loop, and then the jump ends it.
    m_builder.exit(std::max(depth, 0));
}

void Statements::lowerIf(IfNode branch)
{
    const auto inside = m_scopes.enterBlock();
    if (branch.initializer())
        lower(*branch.initializer());
    const Operand test = m_expressions.condition(branch.condition());
    if (test.isConstant()) {
        // The other arm is never lowered: under `if constexpr` it need not even be valid.
        return lowerArm(test.value ? &branch.thenArm() : branch.elseArm());
    }
    if (m_host)
        return m_host->passOver(branch);

    m_builder.open(Op::If, test, branch.condition().span);
    lowerArm(&branch.thenArm());
    if (branch.elseArm()) {
        m_builder.otherwise();
        const std::size_t accessesBefore = m_accesses.count();
        lowerArm(branch.elseArm());
        if (m_accesses.count() > accessesBefore)
            warnOfStoreInBothArms(branch);
    }
    m_builder.close();
}

void Statements::lowerArm(const Node* arm)
{
    const auto inside = m_scopes.enterBlock();
    if (arm)
        lower(*arm);
}

/// For an `if` whose second arm has just made a request.
void Statements::warnOfStoreInBothArms(IfNode branch)
{
    const Node& last = lastStatementOf(*branch.elseArm());
    const auto assignment = as<AssignNode>(expressionOf(last));
    const auto other = as<AssignNode>(expressionOf(lastStatementOf(branch.thenArm())));
    if (assignment && other && m_accesses.endsWithPlainAccessOf(assignment->target())
        && m_overloads.readAlike(other->target(), assignment->target()))
        m_reporter.warn(Diagnostic::Kind::Optimised, last,
                        "both arms end with a store to this place, so the compiler may make one request of the two");
}

/// Each run of statements is under the condition that one of the labels so far has matched, which gives fall-through.
void Statements::lowerSwitch(SwitchNode node)
{
    Value value = m_expressions.rvalue(node.value());
    const Type* type = value.type->isInteger() ? m_types.promoted(value.type) : m_types.of(Scalar::I32);
    value = m_conversions.convert(value, type, node.value());
    m_parameterValues.affect(value.operand.taint);
    const auto equals = [&](const Node& label) {
        return m_builder.compute(Op::Equal, type->scalar, value.operand,
                                 constant(wrap(type->scalar, m_constants.integer(label))));
    };

    const Nodes items = node.body().statements();
    Operand matchesNone = constant(1);
    for (const Node* item : items) {
        if (const auto label = as<CaseNode>(item); label && label->value())
            matchesNone = m_builder.select(equals(*label->value()), constant(0), matchesNone);
    }

    const auto inside = m_scopes.enterBlock();
    const Override breaks(m_callStack.current().breakDepth, m_builder.open(Op::Block));
    Operand entered = constant(0);
    for (auto item = items.begin(); item != items.end() && m_builder.reachable();) {
        for (; item != items.end() && (*item)->is(Syntax::Case); ++item) {
            const Node* label = CaseNode(**item).value();
            entered = m_builder.select(entered, constant(1), label ? equals(*label) : matchesNone);
        }
        if (!entered.isConstant())
            m_builder.open(Op::If, entered, node.value().span);
        for (; item != items.end() && !(*item)->is(Syntax::Case); ++item) {
            if (!entered.is(0) && m_builder.reachable())
                lower(**item);
        }
        if (!entered.isConstant())
            m_builder.close();
    }
    m_builder.close();
}

} // namespace coalescope::cuda
