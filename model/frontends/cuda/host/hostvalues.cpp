#include "model/frontends/cuda/host/hostvalues.h"

#include "model/frontends/cuda/lower/lowering.h"

#include <optional>

namespace coalescope::cuda {

namespace {

constexpr Operand allocationStart = constant(regionStart(firstGlobalRegion));
constexpr Operand adrift = constant(regionStart(firstGlobalRegion + 1));

} // namespace

HostValues::HostValues(Lowering& parts)
    : m_types(parts.compilation.types)
    , m_parameters(parts.compilation.parameters)
    , m_builder(parts.builder)
    , m_budget(parts.budget)
    , m_scopes(parts.scopes)
    , m_effects(parts.effects)
    , m_places(parts.places)
    , m_identifiers(parts.identifiers)
    , m_expressions(parts.expressions)
{
}

bool HostValues::isAdrift(const Operand& pointer)
{
    return pointer.isConstant() && regionOf(pointer.value) == regionOf(adrift.value);
}

bool HostValues::addsOffset(const Node& node)
{
    return isOperator(&node, Syntax::Binary, "+ -")
        || (isOperator(&node, Syntax::Unary, "&") && UnaryNode(node).operand().is(Syntax::Subscript));
}

/// The variable, or its member, that an expression names. It has no type if there is none.
Value HostValues::variableAt(const Node& target)
{
    const Node* root = &target;
    while (root->is(Syntax::Member))
        root = containerOf(*root);
    Value variable;
    if (root->is(Syntax::Name)) {
        attempt([&] {
            if (!m_identifiers.isUndeclared(*root))
                variable = m_expressions.lower(target);
        });
    }
    return variable;
}

void HostValues::forget(const Value& variable)
{
    const bool isSetByUser
        = variable.source && variable.source->is(Syntax::Name) && m_parameters.given(variable.source->text);
    if (!variable.isLvalue || variable.type->isPointer() || m_places.isInMemory(variable) || isSetByUser)
        return;
    m_budget.charge(variable.type->leaves().size());
    const Operand why = m_builder.unknown(Unknowns::notFollowed);
    for (const Leaf& leaf : variable.type->leaves())
        m_places.put(variable, leaf, why);
}

void HostValues::forgetChanges(const Node& code)
{
    for (const Node* target : m_effects.changedBy(code))
        forget(variableAt(withoutSubscripts(*target)));
    loseMovedPointers(code, false);
}

/// Whether an rvalue is known to point elsewhere than at the start of an allocation.
bool HostValues::isOffset(const Value& value) const
{
    const Operand& address = value.operand;
    return isAdvanced(value)
        || (value.type->isPointer() && address.isConstant() && !address.is(0) && !address.is(allocationStart.value));
}

bool HostValues::mayBeOffset(const Node& pointer)
{
    const Nesting nesting = m_budget.enter(pointer);
    if (const auto cast = as<CastNode>(pointer))
        return mayBeOffset(cast->operand());
    if (const auto choice = as<ConditionalNode>(pointer))
        return mayBeOffset(choice->thenArm()) || mayBeOffset(choice->elseArm());
    if (const auto call = as<CallNode>(pointer))
        return call->callee().text.ends_with("pointer_cast") && !call->arguments().empty()
            && mayBeOffset(*call->arguments().front());

    const Symbol* symbol = pointer.is(Syntax::Name) ? m_scopes.local(pointer.text) : nullptr;
    const Type* type = symbol ? symbol->value.type : nullptr;
    if (type && (type->isPointer() || type->isOpaque()))
        return isOffset(m_places.load(symbol->value));
    return addsOffset(pointer);
}

void HostValues::loseMovedPointers(const Node& code, bool wasFollowed)
{
    walk(code, [&](const Node& node) {
        m_budget.charge(1);
        if (const Node* target = modifiedBy(node)) {
            const auto assignment = as<AssignNode>(node);
            if (!assignment || !assignment->isPlain() || mayBeOffset(*target) || mayBeOffset(assignment->value()))
                losePointer(*target, wasFollowed);
        } else if (const auto call = as<CallNode>(node);
                   call && call->callee().text == "advance" && !call->arguments().empty()) {
            losePointer(*call->arguments().front(), false);
        }
    });
}

void HostValues::losePointer(const Node& target, bool keepsKnown)
{
    const Value variable = variableAt(target);
    if (!variable.type)
        return;
    if (variable.isLvalue && variable.type->isPointer()
        && !(keepsKnown && m_places.load(variable).operand.isConstant()))
        m_places.put(variable, {0, variable.type->scalar}, adrift);
    if (!variable.type->isOpaque() || !target.is(Syntax::Name))
        return;

    // The offset of a library value is in its type, which cannot follow the control flow.
    for (Scope* scope = m_scopes.current().get(); scope; scope = scope->parent.get()) {
        for (auto& [name, symbol] : scope->names) {
            m_budget.charge(1);
            const Operand& held = symbol.value.operand;
            if (symbol.value.type == variable.type && held.reg == variable.operand.reg
                && held.value == variable.operand.value)
                symbol.value.type = advanced(variable, variable, Op::Add).type;
        }
    }
}

Value HostValues::either(const Value& a, const Value& b, const Value& chosen)
{
    if (!isOffset(a) && !isOffset(b))
        return chosen;
    return chosen.type->isPointer() ? Value{chosen.type, adrift} : advanced(chosen, chosen, Op::Add);
}

Value HostValues::toPointer(const Value& value, const Type* to, bool isCast)
{
    if (const auto found = m_advances.find(value.type); found != m_advances.end()) {
        // A cast hides the size of the elements that were counted.
        if (isCast || to->element->isVoid())
            return {to, adrift};
        return *pointerArithmetic(Op::Add, {to, allocationStart}, m_types.number(Scalar::I64, found->second));
    }
    if (!value.type->isNumber())
        return {to, m_builder.unknown(Unknowns::notFollowed)};

    const Syntax written = value.source ? value.source->kind : Syntax::Invalid;
    if (value.operand.isConstant() && (regionOf(value.operand.value) != 0 || written == Syntax::Number))
        return {to, value.operand};
    // An undeclared name was taken for a number. It is a pointer that was allocated elsewhere.
    return {to, written == Syntax::Name ? allocationStart : adrift};
}

Value HostValues::advanced(const Value& base, const Value& count, Op op)
{
    const auto earlier = m_advances.find(base.type);
    const Operand before = earlier == m_advances.end() ? constant(0) : earlier->second;
    const Operand sum = count.type->isInteger() ? m_builder.compute(op, Scalar::I64, before, count.operand)
                                                : m_builder.unknown(Unknowns::notFollowed);
    const Type* type = m_types.add({.kind = Type::Kind::Opaque, .name = base.type->name});
    m_advances[type] = sum;
    return {type, m_builder.unknown(Unknowns::notFollowed)};
}

std::optional<Value> HostValues::pointerArithmetic(Op op, const Value& pointer, const Value& other)
{
    if (isComparison(op) || other.type->isPointer()) {
        if (!isAdrift(pointer.operand) && !isAdrift(other.operand))
            return std::nullopt;
        return m_types.number(isComparison(op) ? Scalar::Bool : Scalar::I64, m_builder.unknown(Unknowns::notFollowed));
    }
    if (pointer.operand.origins || (op != Op::Add && op != Op::Sub))
        return std::nullopt;

    const Type& element = *pointer.type->element;
    if (!other.type->isInteger() || !other.operand.isConstant() || (element.isOpaque() && !other.operand.is(0)))
        return Value{pointer.type, adrift};
    // The offset from a base that is not known is kept.
    const Operand base = pointer.operand.isConstant() ? pointer.operand : allocationStart;
    return Value{pointer.type,
                 m_builder.index(base, other.operand, op == Op::Add ? element.stride() : -element.stride())};
}

} // namespace coalescope::cuda
