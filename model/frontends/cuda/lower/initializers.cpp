#include "model/frontends/cuda/lower/initializers.h"

#include "model/frontends/cuda/lower/lowering.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <optional>
#include <string_view>

namespace coalescope::cuda {

namespace {

/// Whether default initialisation runs any code.
bool hasInitializers(const Type& type)
{
    if (type.isArray())
        return hasInitializers(*type.element);
    if (!type.isStruct() || !type.declaration)
        return type.name == "dim3";

    const StructNode declaration(*type.declaration);
    return std::any_of(declaration.members().begin(), declaration.members().end(), [&](const Node* member) {
        if (const auto variable = as<VariableNode>(member))
            return variable->initializer() && !variable->has(Static);
        return member->text == declaration.name() && isFunctionDefinition(*member);
    });
}

/// The elements or members that a list in braces fills.
std::int64_t partsOf(const Type& type)
{
    if (type.isArray())
        return type.count;
    if (type.isUnion)
        return std::min<std::int64_t>(1, std::ssize(type.fields));
    return std::ssize(type.fields);
}

/// The brackets after `name` in a constructor's list; null if it is not there.
const Node* initializerFor(FunctionNode constructor, std::string_view name)
{
    for (const CallNode item : constructor.memberInitializers()) {
        if (item.callee().text == name)
            return &item.argumentList();
    }
    return nullptr;
}

} // namespace

Initializers::Initializers(Lowering& parts)
    : m_types(parts.compilation.types)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_globals(parts.globals)
    , m_overloads(parts.overloads)
    , m_unknowns(parts.unknowns)
    , m_places(parts.places)
    , m_expressions(parts.expressions)
    , m_conversions(parts.conversions)
    , m_calls(parts.calls)
    , m_inliner(parts.inliner)
{
}

Values Initializers::valuesOf(const Node& initializer)
{
    if (const auto list = as<ListNode>(initializer))
        return m_expressions.lowerAll(list->items());
    return {m_expressions.lower(initializer)};
}

Values Initializers::itemsOf(const Value& list)
{
    assert(!list.type);
    const auto designated = as<DesignatedNode>(list.source);
    return designated ? Values{m_expressions.lower(designated->value())} : valuesOf(*list.source);
}

void Initializers::initializeByDefault(const Value& target, VariableNode declaration)
{
    m_places.clobber(target.operand,
                     m_unknowns.lackOfValue(declaration, "{}, which has no value yet", declaration.name()));
    if (hasInitializers(*target.type))
        initialize(target, {}, declaration);
}

void Initializers::initialize(const Value& target, const Values& values, const Node& node)
{
    const Nesting nesting = m_budget.enter(node);
    const Type& type = *target.type;
    if (type.isScalar())
        return initializeScalar(target, values, node);
    if (type.isOpaque() && values.size() == 1 && values.front().type == &type) {
        m_places.load(values.front());
        return;
    }
    if (type.isOpaque() && !values.empty())
        m_calls.unknownCall(type.name, values, node);
    if ((!type.isStruct() && !type.isArray()) || initializeWhole(target, values, node))
        return;

    std::size_t next = 0;
    initializeParts(target, values, next, node);
    if (next < values.size())
        m_reporter.fail(node, fmt::format("these values do not fit a {}", type.name));
}

void Initializers::initializeScalar(const Value& target, const Values& values, const Node& node)
{
    if (values.empty())
        return m_places.store(target, {target.type});
    if (values.size() > 1)
        m_reporter.fail(node, fmt::format("a {} takes one value", target.type->name));
    const Value& value = values.front();
    if (!value.type && value.source->is(Syntax::List))
        return initialize(target, itemsOf(value), node);
    m_places.store(target, m_conversions.convert(value, target.type, node));
}

/// By a copy, a constructor or a conversion. False if the values are for the parts.
bool Initializers::initializeWhole(const Value& target, const Values& values, const Node& node)
{
    const Type& type = *target.type;
    const Type* given = values.size() == 1 && type.isStruct() ? values.front().type : nullptr;
    if (given == &type) {
        m_places.store(target, m_places.load(values.front()));
        return true;
    }
    if (type.declaration && !type.declaration->text.empty()) {
        if (const auto callee = m_overloads.choose(m_globals.constructors(type), type.scope, {}, values)) {
            m_inliner.inlineCall(*callee, &target, values, node);
            return true;
        }
    }
    if (!given)
        return false;
    // As dim3 and uint3 are.
    if (given->isVector && type.isVector && given->bytes == type.bytes) {
        m_places.store(target, m_places.load(m_places.part(values.front(), &type, 0)));
        return true;
    }
    if (!given->isOpaque() && m_globals.conversions(*given).empty())
        return false;
    m_places.store(target, m_conversions.convert(values.front(), &type, node));
    return true;
}

/// Takes as many values as the parts need, from `next` on, so that inner braces may be left out.
void Initializers::initializeParts(const Value& target, const Values& values, std::size_t& next, const Node& node)
{
    const Nesting nesting = m_budget.descend();
    const Type& type = *target.type;
    // An array that is too large to follow swallows them all.
    if (type.isArray() && type.leaves().empty()) {
        next = values.size();
        return;
    }

    for (std::int64_t i = 0; i < partsOf(type); ++i) {
        m_budget.spend(node);
        const Field member = type.isArray() ? Field{{}, type.element, i * type.element->bytes} : type.fields[i];
        const Value slot = m_places.part(target, member.type, member.offset);
        const Value* value = next < values.size() ? &values[next] : nullptr;
        const auto designated = value && !value->type ? as<DesignatedNode>(value->source) : std::nullopt;
        if (!value || (designated && designated->field() != member.name)) {
            initializeOmitted(type, member, slot, node);
            continue;
        }

        const Value given = designated ? m_expressions.lower(designated->value()) : *value;
        const bool lacksBraces = given.type && given.type->isScalar() && !member.type->isScalar() && !designated
            && !(member.type->isStruct() && hasInitializers(*member.type));
        if (lacksBraces) {
            initializeParts(slot, values, next, node);
            continue;
        }
        if (member.isReference())
            initialize(slot, {{member.type, given.operand}}, node);
        else
            initialize(slot, given.type ? Values{given} : itemsOf(given), node);
        ++next;
    }
}

/// A part without a value gets its default, or else zero.
void Initializers::initializeOmitted(const Type& owner, const Field& member, const Value& slot, const Node& node)
{
    if (const Node* preset = member.defaultValue()) {
        const auto inside = m_scopes.switchTo(owner.scope);
        initialize(slot, valuesOf(*preset), node);
    } else if (owner.name == "dim3") {
        initialize(slot, {m_types.number(Scalar::I32, constant(1))}, node);
    } else {
        initialize(slot, {}, node);
    }
}

void Initializers::initializeMembers(FunctionNode constructor, const Value& object)
{
    if (const Node* delegated = initializerFor(constructor, constructor.name()))
        return initialize(object, valuesOf(*delegated), *delegated);

    for (const Field& member : object.type->fields) {
        const bool isBase = !member.declaration && member.type->declaration;
        const Node* initializer = initializerFor(constructor, isBase ? member.type->declaration->text : member.name);
        if (!initializer)
            initializer = member.defaultValue();
        if (!initializer)
            continue;
        Values values = valuesOf(*initializer);
        // A reference is stored as the address of what it refers to.
        if (member.isReference() && values.size() == 1)
            values.front() = {member.type, values.front().operand};
        initialize(m_places.part(object, member.type, member.offset), values, *initializer);
    }
}

Value Initializers::construct(const Type* type, const Values& values, const Node& node)
{
    const bool fillsVector = type->isCompilerVector() && type->count > 1 && node.is(Syntax::Call) && values.size() == 1
        && values.front().type && values.front().type->isScalar();
    if (fillsVector || (type->isScalar() && values.size() == 1))
        return m_conversions.convertExplicitly(values.front(), type, node);
    if (type->isVoid())
        return {type};
    const Value target = m_places.temporary(type, node);
    if (!type->isVector)
        m_places.clobber(target.operand,
                         m_unknowns.lackOfValue(node, "a member of {} that has no value yet", type->name));
    initialize(target, values, node);
    return type->isArray() ? target : m_places.load(target);
}

} // namespace coalescope::cuda
