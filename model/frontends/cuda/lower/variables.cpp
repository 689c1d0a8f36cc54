#include "model/frontends/cuda/lower/variables.h"

#include "model/frontends/cuda/lower/lowering.h"

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

namespace coalescope::cuda {

Variables::Variables(Lowering& parts)
    : m_types(parts.compilation.types)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_callStack(parts.callStack)
    , m_effects(parts.effects)
    , m_typeResolver(parts.typeResolver)
    , m_arrays(parts.arrays)
    , m_contents(parts.contents)
    , m_places(parts.places)
    , m_constants(parts.constants)
    , m_identifiers(parts.identifiers)
    , m_conversions(parts.conversions)
    , m_initializers(parts.initializers)
{
}

void Variables::declare(VariableNode declaration)
{
    const Value value = define(declaration);
    m_scopes.bind(declaration.name(), {value});
    if (!declaration.name().empty())
        return;
    // The members of an unnamed union are names of the scope around it.
    for (const Field& member : value.type->fields)
        m_scopes.bind(member.name, {m_places.field(value, member, declaration)});
}

Value Variables::define(VariableNode declaration)
{
    const Node* initializer = declaration.initializer();
    const auto list = as<ListNode>(initializer);
    const bool inMemory = m_mode != Mode::Host && declaration.has(InDeviceMemory);
    // The list of an array in memory is lowered once, with the array, however often the declaration is met.
    Values values;
    if (initializer && !(inMemory && list))
        values = m_initializers.valuesOf(*initializer);

    const Type* type = m_typeResolver.deducedType(declaration.type(), values.empty() ? Value{} : values.front());
    if (type->isArray() && type->count < 0 && list)
        type = m_types.arrayOf(type->element, std::ssize(list->items()));

    // A compiler puts the value of `__device__ const int n = 4;` in place, and loads nothing.
    const bool isFolded = declaration.has(Const) && type->isScalar() && initializer && !declaration.has(ConstantSpace);
    if (inMemory && !isFolded)
        return staticArray(declaration, type);
    if (declaration.isReference() && values.size() == 1 && values.front().isLvalue && values.front().type == type)
        return values.front();
    if (type->isVoid())
        m_reporter.fail(declaration, fmt::format("{} has no type", declaration.name()));

    if (type->isScalar() && values.size() == 1) {
        Value& value = values.front();
        value = list ? m_conversions.convertExplicitly(value, type, declaration)
                     : m_conversions.convert(value, type, declaration);
        // Host code often leaves out the `const` of a size. Inside a loop, a variable is more likely a counter.
        const bool mayBeSize = m_mode == Mode::Host && m_callStack.current().breakDepth < 0;
        if (declaration.has(Const) || mayBeSize)
            value = m_constants.adjustable(declaration, value);
        if (declaration.has(Const) && value.operand.isConstant() && !value.operand.origins)
            return {type, value.operand};
    }

    if (type->isCompilerVector() && initializer && !list)
        values.front() = m_conversions.convert(values.front(), type, declaration);
    if (m_mode == Mode::Kernel && type->isStruct() && values.size() == 1 && values.front().type == type
        && m_places.isInMemory(values.front()))
        warnOfUnusedMembers(declaration, *type);
    const Value target = m_places.temporary(type, declaration);
    if (initializer)
        m_initializers.initialize(target, values, declaration);
    else
        m_initializers.initializeByDefault(target, declaration);
    return target;
}

/// A copy of a struct is counted whole, and a compiler loads only the members that are read.
void Variables::warnOfUnusedMembers(VariableNode declaration, const Type& type)
{
    const Node* function = m_callStack.current().function;
    if (!function || type.isUnion || !m_copiesSeen.insert(&declaration.node()).second)
        return;
    const auto isIt = [&](const Node& node) { return node.is(Syntax::Name) && node.text == declaration.name(); };
    std::set<std::string_view> members;
    int usesOfWhole = 0;
    walk(*function, [&](const Node& node) {
        usesOfWhole += isIt(node);
        if (const auto member = as<MemberNode>(node); member && isIt(member->object())) {
            members.insert(member->member().node().text);
            --usesOfWhole;
        }
    });
    std::int64_t usedBytes = 0;
    for (const Field& field : type.fields)
        usedBytes += members.erase(field.name) > 0 ? field.type->bytes : 0;
    // One wide load stays whole if more than half of it is used, or two parts of one word.
    const bool isOneLoad = type.alignment >= type.bytes && type.bytes <= 16;
    std::int64_t allBytes = 0;
    for (const Field& field : type.fields)
        allBytes += field.type->bytes;
    const bool isKept = usedBytes == allBytes
        || (isOneLoad && (2 * usedBytes > type.bytes || (type.bytes <= 4 && usedBytes > 1 && type.fields.size() > 2)));
    // What is left in `members` is no field, and may be a function that reads them all.
    if (usesOfWhole == 0 && members.empty() && usedBytes > 0 && !isKept)
        m_reporter.warn(
            Diagnostic::Kind::Optimised, declaration,
            fmt::format("all of {} is counted as loaded, but the compiler loads only the members that are used",
                        declaration.name()));
}

Value Variables::defineGlobal(VariableNode declaration, const Node& name)
{
    if (declaration.has(SharedSpace) || (declaration.has(InDeviceMemory) && !declaration.has(Constexpr)))
        return define(declaration);
    if (declaration.initializer())
        return m_constants.global(declaration, name);

    const Type* type = m_typeResolver.typeOf(declaration.type());
    if (m_mode == Mode::Host && type->isPointer()) {
        const Operand allocation = constant(regionStart(firstGlobalRegion));
        return Places::lvalue(type, m_builder.declareAtStart(type->leaves(), type->bytes, {allocation}), name);
    }
    return type->isArray() ? staticArray(declaration, type) : m_identifiers.freeParameter(name);
}

Value Variables::staticArray(VariableNode declaration, const Type* type)
{
    std::optional<int> array = m_arrays.findStatic(declaration, type);
    if (!array) {
        array = m_arrays.addStatic(declaration, type);
        m_contents.prepare(*array, initialContents(declaration, type, *array));
    }
    Value value = Places::lvalue(type, m_arrays[*array].address, declaration);
    value.isVolatile = declaration.has(Volatile);
    value.alignment = m_typeResolver.alignmentOf(declaration.alignment(), value.alignment);
    return value;
}

/// The integers of its initializer, as far as they are constants. None if other code may change them.
std::vector<std::int64_t> Variables::initialContents(VariableNode declaration, const Type* type, int array)
{
    const Type& element = *m_arrays[array].element;
    const std::size_t rank = type->isArray() ? m_arrays[array].info.extents.size() : 0;
    if (!declaration.initializer() || !element.isInteger() || type->leaves().empty()
        || m_effects.mayChangeElsewhere(declaration, rank))
        return {};

    const Value copy = m_places.temporary(type, declaration);
    m_initializers.initialize(copy, m_initializers.valuesOf(*declaration.initializer()), declaration);
    std::vector<std::int64_t> contents;
    for (const Leaf& leaf : type->leaves()) {
        const Operand value = m_places.fetch(copy, leaf);
        const bool followsOn = std::ssize(contents) * element.bytes == leaf.offset;
        if (value.isConstant() && followsOn)
            contents.push_back(value.value);
    }
    return contents;
}

} // namespace coalescope::cuda
