#include "model/frontends/cuda/lower/operators.h"

#include "model/frontends/cuda/lower/lowering.h"
#include "model/frontends/cuda/syntax/literal.h"

#include <fmt/format.h>

#include <cassert>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

Operators::Operators(Lowering& parts)
    : m_types(parts.compilation.types)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_reporter(parts.reporter)
    , m_globals(parts.globals)
    , m_overloads(parts.overloads)
    , m_unknowns(parts.unknowns)
    , m_accesses(parts.accesses)
    , m_places(parts.places)
    , m_dataflow(parts.dataflow)
    , m_host(parts.host)
    , m_identifiers(parts.identifiers)
    , m_expressions(parts.expressions)
    , m_conversions(parts.conversions)
    , m_calls(parts.calls)
    , m_inliner(parts.inliner)
{
}

Value Operators::integer(std::int64_t value) const
{
    return m_types.number(Scalar::I32, constant(value));
}

Value Operators::unary(UnaryNode node)
{
    const std::string_view op = node.op();
    if (op == "!")
        return m_types.number(
            Scalar::Bool,
            m_builder.compute(Op::Xor, Scalar::Bool, m_expressions.condition(node.operand()), constant(1)));
    if (op == "&")
        return addressOf(node);
    if (op == "*" && m_identifiers.isUndeclared(firstTermOf(node.operand())))
        m_identifiers.assumeArray(firstTermOf(node.operand()), 1);

    const Value operand = m_expressions.lower(node.operand());
    if (operand.isStruct()) {
        // C++ tells `x++` from `++x` by a second operand.
        if (const auto result = overloaded(op, node.isPostfix() ? Values{operand, integer(1)} : Values{operand}, node))
            return *result;
    }
    const Value value = m_places.load(operand);
    if (op == "*")
        return m_places.dereference(value, node);
    if (op == "~")
        return arithmetic("^", value, integer(-1), node);
    if (op == "-")
        return arithmetic("*", value, integer(-1), node);
    if (op == "+")
        return value.type->isPointer() ? value : arithmetic("*", value, integer(1), node);

    assert(op == "++" || op == "--");
    if (!operand.isLvalue)
        m_reporter.fail(node, fmt::format("{} cannot be changed", m_reporter.label(node.operand())));
    const Value changed = m_conversions.convert(arithmetic(op.substr(1), value, integer(1), node), operand.type, node);
    m_places.store(operand, changed);
    return node.isPostfix() ? value : changed;
}

Value Operators::addressOf(UnaryNode node)
{
    // `&vector[i]`, for a container from a library.
    const auto element = as<SubscriptNode>(node.operand());
    if (m_host && element && m_expressions.typeOf(element->array())->isOpaque()) {
        const Value container = m_expressions.rvalue(element->array());
        return m_host->advanced(container, m_expressions.rvalue(element->index()), Op::Add);
    }

    const Value operand = m_expressions.lower(node.operand());
    if (operand.isLvalue)
        return {m_types.pointerTo(operand.type, operand.isVolatile), operand.operand};
    if (operand.type && operand.type->isOpaque())
        return operand;
    if (!node.operand().is(Syntax::Name) || m_mode == Mode::Pattern)
        m_reporter.fail(node, fmt::format("{} has no address", m_reporter.label(node.operand())));
    // A constant gets a variable only when its address is needed.
    const Value copy = m_places.copyOf(operand, node);
    return {m_types.pointerTo(operand.type, operand.isVolatile), copy.operand};
}

Value Operators::binary(BinaryNode node)
{
    const std::string_view op = node.op();
    if (op == "&&" || op == "||")
        return logical(node);
    Value left = m_expressions.lower(node.left());
    if (op == ",")
        return m_expressions.lower(node.right());

    // A struct stays an lvalue, since its operator may take it by reference.
    if (!left.isStruct())
        left = m_places.load(left);
    const Value right = m_expressions.lower(node.right());
    if (left.isStruct() || right.isStruct()) {
        if (const auto result = overloaded(op, {left, right}, node))
            return *result;
    }
    if (m_host && op == ">>" && (left.type->isOpaque() || node.left().text == "cin")) {
        m_host->forget(right);
        return {m_types.opaque("a stream"), m_builder.unknown(Unknowns::notFollowed)};
    }
    left = m_places.load(left);
    return arithmetic(op, left, m_places.load(right), node);
}

/// The right operand runs only for the lanes that the left one leaves undecided.
Value Operators::logical(BinaryNode node)
{
    const bool isAnd = node.op() == "&&";
    const Operand left = m_expressions.condition(node.left());
    if (left.isConstant()) {
        const bool decides = (left.value != 0) != isAnd;
        return m_types.number(Scalar::Bool, decides ? left : m_expressions.condition(node.right()));
    }

    m_builder.open(Op::If, left, node.left().span);
    if (!isAnd)
        m_builder.otherwise();
    const Operand right = m_expressions.condition(node.right());
    m_builder.close();
    return m_types.number(
        Scalar::Bool, isAnd ? m_builder.select(left, right, constant(0)) : m_builder.select(left, constant(1), right));
}

Value Operators::assign(AssignNode node)
{
    // As in C++17, the value comes before the target.
    Value value = m_expressions.lower(node.value());
    if (value.type && !value.isStruct())
        value = m_places.load(value);
    const bool introducesName
        = node.isPlain() && value.type && m_mode == Mode::Kernel && m_identifiers.isUndeclared(node.target());
    const Value target
        = introducesName ? m_identifiers.freeVariable(node.target(), value.type) : m_expressions.lower(node.target());

    if (target.isStruct()) {
        if (const auto result = overloaded(std::string(node.op()) + "=", {target, value}, node))
            return *result;
    }
    if (!target.isLvalue || target.isArray())
        m_reporter.fail(node.target(), fmt::format("{} cannot be assigned to", m_reporter.label(node.target())));
    if (!node.isPlain()) {
        value = m_places.load(value);
        value = arithmetic(node.op(), m_places.load(target), value, node);
    }
    value = m_conversions.convert(value, target.type, node);
    m_places.store(target, value);
    return value;
}

Value Operators::arithmetic(std::string_view text, Value left, Value right, const Node& node)
{
    const Op op = *operatorNamed(text);
    for (Value* operand : {&left, &right}) {
        if (!operand->isStruct() || operand->type->isVector)
            continue;
        const std::optional<Value> converted = m_conversions.toAnyScalar(*operand, node);
        if (!converted)
            m_reporter.fail(
                node, fmt::format("no operator{} is defined for {} and {}", text, left.type->name, right.type->name));
        *operand = m_places.load(*converted);
    }

    const Type* a = left.type;
    const Type* b = right.type;
    if (a->isVoid() || b->isVoid())
        m_reporter.fail(node, fmt::format("an operand of {} has no value", text));
    if (a->isPointer() || b->isPointer())
        return pointerArithmetic(text, left, right, node);
    if (m_host && a->isOpaque() && (op == Op::Add || op == Op::Sub))
        return m_host->advanced(left, right, op);
    if (m_host && b->isOpaque() && op == Op::Add)
        return m_host->advanced(right, left, op);
    if (!a->isScalar() || !b->isScalar() || a->isSmallFloat || b->isSmallFloat)
        return unknownArithmetic(text, left, right, node);

    const bool needsIntegers = op >= Op::Rem && op <= Op::Shr;
    if (needsIntegers && (!a->isInteger() || !b->isInteger()))
        m_reporter.fail(node, fmt::format("{} needs integers, and has a {}", text, a->isInteger() ? b->name : a->name));

    // The count of a shift has no say in the type.
    const bool shifts = op == Op::Shl || op == Op::Shr;
    const Scalar type = m_types.common(a, shifts ? a : b)->scalar;
    Operand x = m_builder.convert(left.operand, a->scalar, type);
    Operand y = shifts ? right.operand : m_builder.convert(right.operand, b->scalar, type);
    if (text == ">" || text == ">=")
        std::swap(x, y);
    return m_types.number(isComparison(op) ? Scalar::Bool : type, m_builder.compute(op, type, x, y, node.span));
}

/// On halves, vectors and the types of libraries.
Value Operators::unknownArithmetic(std::string_view text, const Value& left, const Value& right, const Node& node)
{
    const Type* type = left.type;
    if (left.type->isScalar())
        type = right.type->isScalar() ? m_types.common(left.type, right.type) : right.type;
    const Type* result = isComparison(*operatorNamed(text)) ? m_types.of(Scalar::Bool) : type;
    if (const auto kept = m_dataflow.resultOf(fmt::format("{} on {}", text, type->name), {left, right}, result, node))
        return *kept;
    const Operand second = m_places.sampleOf(right);
    const Operand first = m_places.sampleOf(left);
    const Operand why = m_builder.unknown(m_unknowns.cause(node, "arithmetic on {}", type->name), first, second);
    return m_places.unknownValue(result, node, why);
}

Value Operators::pointerArithmetic(std::string_view text, const Value& left, const Value& right, const Node& node)
{
    const Op op = *operatorNamed(text);
    const bool leftPoints = left.type->isPointer();
    const Value& pointer = leftPoints ? left : right;
    Value count = leftPoints ? right : left;
    if (const auto result = m_host ? m_host->pointerArithmetic(op, pointer, count) : std::nullopt)
        return *result;

    if (isComparison(op)) {
        if (left.operand.is(0) || right.operand.is(0))
            m_accesses.noteNullTest(left.operand.is(0) ? right : left, node);
        Operand x = left.operand;
        Operand y = right.operand;
        if (text == ">" || text == ">=")
            std::swap(x, y);
        return m_types.number(Scalar::Bool, m_builder.compute(op, Scalar::I64, x, y));
    }
    const std::int64_t bytes = pointer.type->element->stride();
    if (op == Op::Sub && count.type->isPointer()) {
        Operand distance = m_builder.compute(Op::Sub, Scalar::I64, left.operand, right.operand);
        distance.origins = 0;
        return m_types.number(Scalar::I64, m_builder.compute(Op::Div, Scalar::I64, distance, constant(bytes)));
    }
    if (count.type->isOpaque())
        count = m_conversions.convert(count, m_types.of(Scalar::I64), node);
    if (!count.type->isInteger() || !(op == Op::Add || (op == Op::Sub && leftPoints)))
        m_reporter.fail(node,
                        fmt::format("{} cannot be applied to {} and {}", text, left.type->name, right.type->name));
    return {pointer.type, m_builder.index(pointer.operand, count.operand, op == Op::Add ? bytes : -bytes)};
}

/// Tries a member of the first operand, then a friend of any, then a free function.
std::optional<Value> Operators::overloaded(std::string_view text, const Values& operands, const Node& node)
{
    const std::string spelled = fmt::format("operator{}", text);
    if (operands.front().isStruct()) {
        if (auto result
            = m_calls.callMethod(operands.front(), spelled, {}, {operands.begin() + 1, operands.end()}, node))
            return result;
    }
    for (const Value& operand : operands) {
        if (!operand.isStruct())
            continue;
        // The parser marks a friend as static, since it has no `this` either.
        std::vector<const Node*> friends = m_globals.methods(*operand.type, spelled);
        std::erase_if(friends, [](const Node* function) { return !function->has(Static); });
        if (const auto callee = m_overloads.choose(friends, operand.type->scope, {}, operands))
            return m_inliner.inlineCall(*callee, nullptr, operands, node);
    }
    const Node name{.kind = Syntax::Name, .span = node.span, .text = spelled, .nameSpace = node.nameSpace};
    if (const auto callee = m_overloads.choose(m_globals.functionsFor(name, operands), nullptr, {}, operands))
        return m_inliner.inlineCall(*callee, nullptr, operands, node);
    return std::nullopt;
}

} // namespace coalescope::cuda
