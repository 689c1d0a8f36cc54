#include "model/frontends/cuda/lower/expressions.h"

#include "model/frontends/cuda/lower/lowering.h"
#include "model/frontends/cuda/syntax/literal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

namespace {

/// An element of an array, unlike one behind a pointer, is aligned as far as the array's own place proves.
void inheritPlacement(Value& element, const Value& array, const Operand& position)
{
    const std::int64_t bytes = element.type->stride();
    std::int64_t skew = array.skew;
    element.alignment = array.alignment;
    if (position.isConstant())
        skew = addScaled(skew, position.value, bytes);
    else
        element.alignment = static_cast<int>(std::min<std::int64_t>(array.alignment, bytes & -bytes));
    element.skew = static_cast<int>(skew & (element.alignment - 1));
    element.object = array.object;
    element.objectSource = array.objectSource;
}

using NamedPacks = std::vector<std::pair<std::string_view, std::shared_ptr<const Symbols>>>;

/// The packs in scope that some code names.
NamedPacks packsIn(const Node& code, const Scopes& scopes)
{
    NamedPacks packs;
    for (std::vector<const Node*> pending{&code}; !pending.empty();) {
        const Node& root = *pending.back();
        pending.pop_back();
        walk(root, [&](const Node& part) {
            const Symbol* symbol = part.is(Syntax::Name) ? scopes.local(part.text) : nullptr;
            if (symbol && symbol->pack)
                packs.emplace_back(part.text, symbol->pack);
            if (part.qualifier)
                pending.push_back(part.qualifier);
        });
    }
    return packs;
}

} // namespace

Expressions::Expressions(Lowering& parts)
    : m_unit(*parts.compilation.unit)
    , m_types(parts.compilation.types)
    , m_parameters(parts.compilation.parameters)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_parameterValues(parts.parameterValues)
    , m_typeResolver(parts.typeResolver)
    , m_unknowns(parts.unknowns)
    , m_accesses(parts.accesses)
    , m_places(parts.places)
    , m_checkpoints(parts.checkpoints)
    , m_host(parts.host)
    , m_library(*parts.library)
    , m_identifiers(parts.identifiers)
    , m_operators(parts.operators)
    , m_conversions(parts.conversions)
    , m_initializers(parts.initializers)
    , m_calls(parts.calls)
{
}

Value Expressions::lower(const Node& node)
{
    const Nesting nesting = m_budget.enter(node);
    Value value = lowerByKind(node);
    // A single token may have come out of a macro that the user can set.
    const bool isToken
        = node.is(Syntax::Number) || node.is(Syntax::Character) || node.is(Syntax::String) || node.is(Syntax::Name);
    if (isToken && !value.isLvalue) {
        value.operand.taint |= node.taint;
        if (m_mode != Mode::Host && value.operand.isConstant())
            m_parameters.use(value.operand.taint);
    }
    value.source = &node;
    return value;
}

Value Expressions::lowerByKind(const Node& node)
{
    switch (node.kind) {
    case Syntax::Number:
    case Syntax::Character: {
        const Literal literal = literalOf(m_unit, node);
        return m_types.number(literal.type, constant(literal.bits));
    }
    case Syntax::String: return {m_types.opaque("string")};
    case Syntax::Name: return m_identifiers.valueOf(node);
    case Syntax::Unary:
    case Syntax::Postfix: return m_operators.unary(UnaryNode(node));
    case Syntax::Binary: return m_operators.binary(BinaryNode(node));
    case Syntax::Assign: return m_operators.assign(AssignNode(node));
    case Syntax::Conditional: return conditional(ConditionalNode(node));
    case Syntax::Subscript: return subscript(SubscriptNode(node));
    case Syntax::Call: return m_calls.call(CallNode(node));
    case Syntax::Member: return member(MemberNode(node));
    case Syntax::Cast: return cast(CastNode(node));
    case Syntax::SizeOf: return sizeOf(SizeOfNode(node));
    case Syntax::Lambda: return m_calls.lambda(LambdaNode(node));
    case Syntax::Fold: return fold(FoldNode(node));
    case Syntax::Launch: return launch(LaunchNode(node));
    // These are lowered once they meet the type that they initialise.
    case Syntax::List:
    case Syntax::Designated: return {};
    default: m_reporter.fail(node, "this is a type, where a value is expected");
    }
}

Values Expressions::lowerAll(Nodes nodes)
{
    Values values;
    values.reserve(nodes.size());
    for (const Node* node : nodes)
        values.push_back(lower(*node));
    return values;
}

Value Expressions::rvalue(const Node& node)
{
    return m_places.load(lower(node));
}

Operand Expressions::condition(const Node& node)
{
    const Value tested = lower(node);
    const Operand value = m_conversions.convertExplicitly(tested, m_types.of(Scalar::Bool), node).operand;
    if (tested.type && tested.type->isPointer() && !m_places.isInMemory(tested))
        m_accesses.noteNullTest(m_places.load(tested), node);
    // No step will show that it decided a branch.
    if (value.isConstant())
        m_parameterValues.affect(value.taint);
    return value;
}

const Type* Expressions::typeOf(const Node& node)
{
    const Checkpoint before = m_checkpoints.take();
    const Value value = lower(node);
    const Type* type = value.type ? value.type : m_places.load(value).type;
    m_checkpoints.rollBack(before);
    return type;
}

Value Expressions::subscript(SubscriptNode node)
{
    constexpr int mostAssumedRank = 4;
    const Node* root = &node.node();
    int rank = 0;
    for (; root->is(Syntax::Subscript) && rank < mostAssumedRank; root = containerOf(*root))
        ++rank;
    if (m_identifiers.isUndeclared(*root))
        m_identifiers.assumeArray(*root, rank);

    Value indexed = lower(node.array());
    if (indexed.isStruct() && indexed.type->isCompilerVector())
        indexed.type = m_types.arrayOf(indexed.type->fields.front().type, indexed.type->count);
    if (indexed.isStruct()) {
        if (const auto result = m_operators.overloaded("[]", {indexed, lower(node.index())}, node))
            return *result;
    }
    Value pointer = m_places.load(indexed);
    Value position = rvalue(node.index());
    // C allows `i[a]`.
    if (position.type->isPointer())
        std::swap(pointer, position);

    if (pointer.type->isOpaque()) {
        // A member, such as the `x` of a wmma fragment, is in registers.
        if (m_mode == Mode::Kernel && !node.array().is(Syntax::Member))
            m_reporter.warn(Diagnostic::Kind::NotCounted, node,
                            fmt::format("{} is not counted if it is in memory: {} is not defined here",
                                        m_reporter.label(node), pointer.type->name));
        return m_places.temporary(pointer.type, node);
    }
    if (!pointer.type->isPointer())
        m_reporter.fail(node.array(),
                        fmt::format("{} is of type {}, which cannot be indexed", m_reporter.label(node.array()),
                                    pointer.type->name));
    if (position.type->isOpaque() || position.isStruct())
        position = m_conversions.convert(position, m_types.of(Scalar::I64), node.index());
    if (!position.type->isInteger())
        m_reporter.fail(node.index(),
                        fmt::format("an index must be an integer, and this is a {}", position.type->name));

    Value element = m_places.dereference(m_operators.pointerArithmetic("+", pointer, position, node), node);
    if (indexed.isArray())
        inheritPlacement(element, pointer, position.operand);
    return element;
}

Value Expressions::objectOf(MemberNode member)
{
    // In a kernel, `a[i].x` makes an undeclared `a` an array of structs.
    const Node& root = withoutSubscripts(member.object());
    if (m_identifiers.isUndeclared(root) && (&root == &member.object() || m_mode != Mode::Kernel))
        m_reporter.fail(
            root,
            fmt::format("{} is not declared, so its member {} cannot be found", root.text, member.member().name()));

    const Value object = lower(member.object());
    if (member.isArrow() || !object.type)
        return m_places.dereference(m_places.load(object), member.object());
    return object;
}

Value Expressions::member(MemberNode node)
{
    if (const auto value = m_library.member(node))
        return *value;

    const Value object = objectOf(node);
    const std::string_view name = node.member().name();
    if (object.type->isOpaque()) {
        if (object.isLvalue && m_places.isInMemory(object))
            m_accesses.request(object, {Operation::Load});
        return m_places.temporary(object.type, node);
    }
    if (const auto field = object.type->field(name))
        return m_places.field(object, *field, node);
    const Symbol* staticMember = object.type->scope ? object.type->scope->find(name) : nullptr;
    if (staticMember && staticMember->value.type)
        return staticMember->value;
    m_reporter.fail(node.member(),
                    fmt::format("{} is of type {}, which has no member {}", m_reporter.label(node.object()),
                                object.type->name, name));
}

Value Expressions::cast(CastNode node)
{
    const Type* type = m_typeResolver.typeOf(node.type());
    if (const auto list = as<ListNode>(node.operand()))
        return m_initializers.construct(type, lowerAll(list->items()), node);
    if (type->isPointer() && m_mode != Mode::Host && m_identifiers.isUndeclared(firstTermOf(node.operand())))
        m_identifiers.assumeArray(firstTermOf(node.operand()), 1);

    const Value value = lower(node.operand());
    if (!node.type().is(Syntax::ReferenceType) || !value.isLvalue)
        return m_conversions.convertExplicitly(value, type, node);
    // A cast to a reference sees the same bytes as another type.
    Value alias = Places::lvalue(type, value.operand, node);
    alias.isVolatile = value.isVolatile;
    return alias;
}

Value Expressions::sizeOf(SizeOfNode node)
{
    const Node& operand = node.operand();
    if (node.countsPack()) {
        const NamedPacks packs = packsIn(operand, m_scopes);
        if (packs.empty())
            m_reporter.fail(operand, fmt::format("{} is no pack of template arguments", operand.text));
        return m_types.number(Scalar::U64, constant(std::ssize(*packs.front().second)));
    }
    const Type* type
        = m_identifiers.isUndeclared(operand) ? m_typeResolver.typeOf(operand) : m_typeResolver.tryType(operand);
    if (!type)
        type = typeOf(operand);
    if (type->isOpaque())
        return m_types.number(Scalar::U64, m_unknowns.because(node, "the size of {}", type->name));
    return m_types.number(Scalar::U64, constant(node.asksAlignment() ? type->alignment : type->bytes));
}

Value Expressions::fold(FoldNode node)
{
    const bool foldsRight = node.beforeDots() && !packsIn(*node.beforeDots(), m_scopes).empty();
    const Node* pattern = foldsRight ? node.beforeDots() : node.afterDots();
    const Node* start = foldsRight ? node.afterDots() : node.beforeDots();
    const NamedPacks packs = pattern ? packsIn(*pattern, m_scopes) : NamedPacks();
    const auto isOfOtherLength = [&](const auto& pack) { return pack.second->size() != packs.front().second->size(); };
    if (packs.empty() || std::any_of(packs.begin(), packs.end(), isOfOtherLength))
        m_reporter.fail(node, "a fold needs packs of template arguments, all of one length");

    Values terms;
    if (start && !foldsRight)
        terms.push_back(rvalue(*start));
    for (std::size_t i = 0; i < packs.front().second->size(); ++i) {
        const auto inside = m_scopes.enterBlock();
        for (const auto& [name, pack] : packs)
            m_scopes.bind(name, (*pack)[i]);
        terms.push_back(rvalue(*pattern));
    }
    if (start && foldsRight)
        terms.push_back(rvalue(*start));
    if (terms.empty())
        return m_types.number(Scalar::Bool, constant(node.op() == "&&"));

    Value result = foldsRight ? terms.back() : terms.front();
    for (std::size_t i = 1; i < terms.size(); ++i)
        result = foldsRight ? folded(node.op(), terms[terms.size() - 1 - i], result, node)
                            : folded(node.op(), result, terms[i], node);
    return result;
}

Value Expressions::folded(std::string_view op, const Value& left, const Value& right, const Node& node)
{
    if (op == ",")
        return right;
    if (op != "&&" && op != "||")
        return m_operators.arithmetic(op, left, right, node);
    const Operand first = m_conversions.convert(left, m_types.of(Scalar::Bool), node).operand;
    const Operand second = m_conversions.convert(right, m_types.of(Scalar::Bool), node).operand;
    // Every term has been lowered, which is right only where none can make a request.
    if (!first.isConstant() || !second.isConstant())
        m_reporter.fail(node, fmt::format("a fold over {} must be of constants", op));
    return m_types.number(Scalar::Bool, m_builder.compute(op == "&&" ? Op::And : Op::Or, Scalar::Bool, first, second));
}

Value Expressions::launch(LaunchNode node)
{
    if (m_host)
        m_host->launch(node);
    else
        m_reporter.warn(Diagnostic::Kind::NotCounted, node, "a kernel that is launched from the device is not counted");
    return {m_types.none()};
}

/// Each arm runs for its own lanes. What it computes is garbage in the others, which a Select passes over.
Value Expressions::conditional(ConditionalNode node)
{
    const Operand test = condition(node.condition());
    if (test.isConstant())
        return knownArm(node, test.value != 0);

    struct Arm {
        Value value;
        std::vector<Operand> scalars; ///< of a struct, read while its lanes are still active
    };
    const auto lowerArm = [&](const Node& source) {
        Arm arm{rvalue(source)};
        if (arm.value.isLvalue) {
            for (const Leaf& leaf : arm.value.type->leaves())
                arm.scalars.push_back(m_places.fetch(arm.value, leaf));
        }
        return arm;
    };
    m_builder.open(Op::If, test, node.condition().span);
    const Arm then = lowerArm(node.thenArm());
    m_builder.otherwise();
    const Arm otherwise = lowerArm(node.elseArm());
    m_builder.close();

    const Type* type = then.value.type;
    if (type == otherwise.value.type && type->isStruct()) {
        const Value result = m_places.temporary(type, node);
        for (std::size_t i = 0; i < then.scalars.size(); ++i)
            m_places.put(result, type->leaves()[i], m_builder.select(test, then.scalars[i], otherwise.scalars[i]));
        return result;
    }
    const Value result = selected(test, then.value, otherwise.value, node);
    return m_host ? m_host->either(then.value, otherwise.value, result) : result;
}

Value Expressions::knownArm(ConditionalNode node, bool holds)
{
    const Value chosen = lower(node.armFor(holds));

    // The arm that is not taken still has a say in the type, unless it is where a recursion ends.
    const Node& skipped = node.armFor(!holds);
    bool calls = false;
    walk(skipped, [&](const Node& part) {
        calls |= part.is(Syntax::Call);
        m_budget.charge(1);
    });
    if (calls || !chosen.type || !chosen.type->isNumber())
        return chosen;
    const Type* other = typeOf(skipped);
    if (other == chosen.type || !other->isNumber())
        return chosen;
    return m_conversions.convert(chosen, m_types.common(chosen.type, other), node);
}

Value Expressions::selected(Operand test, const Value& then, const Value& otherwise, const Node& node)
{
    const Type* a = then.type;
    const Type* b = otherwise.type;
    if (!a->isScalar() || !b->isScalar())
        return m_places.unknownValue(a->isScalar() ? b : a, node, m_unknowns.because(node, "a value of {}", a->name));

    // `nullptr` and 0 take on the type of the pointer in the other arm.
    const Type* type = a;
    if (a != b && !(a->isPointer() && !a->element->isVoid()))
        type = b->isPointer() ? b : m_types.common(a, b);
    const Operand first = m_conversions.convert(then, type, node).operand;
    const Operand second = m_conversions.convert(otherwise, type, node).operand;
    return {type, m_builder.select(test, first, second)};
}

} // namespace coalescope::cuda
