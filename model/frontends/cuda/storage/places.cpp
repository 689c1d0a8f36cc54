#include "model/frontends/cuda/storage/places.h"

#include "model/frontends/cuda/storage/storage.h"

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

namespace {

constexpr std::string_view loadedAfterStore = "a value loaded from {0} after a store to {0} ended its contents";

} // namespace

Places::Places(Storage& parts)
    : m_types(parts.compilation.types)
    , m_builder(parts.builder)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_unknowns(parts.unknowns)
    , m_arrays(parts.arrays)
    , m_contents(parts.contents)
    , m_accesses(parts.accesses)
    , m_dataflow(parts.dataflow)
{
}

Value Places::lvalue(const Type* type, Operand address, const Node& source)
{
    return {.type = type, .operand = address, .isLvalue = true, .alignment = type->alignment, .source = &source};
}

Value Places::part(Value whole, const Type* type, std::int64_t offset)
{
    whole.type = type;
    whole.operand = m_builder.compute(Op::Add, Scalar::I64, whole.operand, constant(offset));
    whole.skew = static_cast<int>(addScaled(whole.skew, offset) & (whole.alignment - 1));
    return whole;
}

Value Places::field(const Value& object, const Field& field, const Node& node)
{
    Value value = part(object, field.type, field.offset);
    value.source = &node;
    value.isVolatile |= field.declaration && field.declaration->has(Volatile);
    // A member that is a reference is stored as a pointer.
    return field.isReference() ? dereference(load(value), node) : value;
}

Value Places::dereference(const Value& pointer, const Node& node)
{
    if (pointer.type->isOpaque())
        return temporary(pointer.type, node);
    if (!pointer.type->isPointer() || pointer.type->element->isVoid())
        m_reporter.fail(node, fmt::format("a value of type {} cannot be dereferenced", pointer.type->name));

    Value value = lvalue(pointer.type->element, pointer.operand, node);
    value.isVolatile = pointer.type->pointsToVolatile;
    if (value.isStruct()) {
        value.object = pointer.object;
        value.objectSource = pointer.objectSource;
    }
    return value;
}

bool Places::isInMemory(const Value& value) const
{
    // A pointer of no known origin was loaded or cast from a number, so it points into memory.
    const std::vector<int>& origins = m_builder.members(value.operand.origins);
    return origins.empty() || isArrayOrigin(origins.back());
}

Value Places::temporary(const Type* type, const Node& source, std::optional<int> depth)
{
    m_budget.spend(source, type->leaves().size());
    return lvalue(type, m_builder.declare(type->leaves(), type->bytes, &source, depth.value_or(m_builder.depth())),
                  source);
}

Value Places::copyOf(const Value& value, const Node& source)
{
    const Value variable = temporary(value.type, source);
    store(variable, value);
    return variable;
}

Value Places::unknownValue(const Type* type, const Node& source, Operand why)
{
    why.origins = 0;
    if (!type->isStruct())
        return {type, why};
    const Value value = temporary(type, source);
    clobber(value.operand, why);
    return value;
}

void Places::clobber(Operand address, Operand why)
{
    why.origins = 0;
    for (int origin : m_builder.members(address.origins)) {
        if (!isArrayOrigin(origin))
            m_builder.fill(variableOfOrigin(origin), why);
    }
}

Value Places::load(const Value& value)
{
    if (!value.type)
        m_reporter.fail(*value.source, "a list in braces cannot stand here");
    if (!value.isLvalue)
        return value;
    const Type& type = *value.type;
    if (type.isArray()) {
        Value pointer = value;
        pointer.type = m_types.pointerTo(type.element, value.isVolatile);
        pointer.isLvalue = false;
        return pointer;
    }
    if (type.isStruct() && !isInMemory(value))
        return value;

    m_accesses.request(value, {Operation::Load});
    if (type.isScalar())
        return {.type = value.type, .operand = fetch(value, {0, type.scalar}), .source = value.source};
    if (!type.isStruct())
        return {value.type, m_unknowns.because(*value.source, "a value of {}", type.name)};
    const Value copy = temporary(value.type, *value.source);
    for (const Leaf& leaf : type.leaves())
        put(copy, leaf, fetch(value, leaf));
    return copy;
}

void Places::store(const Value& target, const Value& value)
{
    const bool isShared = m_accesses.isIn(Space::Shared, target);
    const bool isFollowed = isShared && !value.isLvalue && target.type->isInteger() && !value.operand.origins;
    m_accesses.request(target, {.operation = Operation::Store, .isValueFollowed = isFollowed});
    if (!value.isLvalue && target.type->isScalar())
        return put(target, {0, target.type->scalar}, value.operand);
    const std::vector<int>& origins = m_builder.members(target.operand.origins);
    const bool mayBeVariable = !origins.empty() && !isArrayOrigin(origins.front());
    if (!value.isLvalue || !(mayBeVariable || isShared || m_dataflow.isKept()))
        return;

    // All is read before anything is written, since the two may overlap.
    const std::vector<Leaf>& leaves = target.type->leaves();
    m_budget.spend(*target.source, leaves.size());
    std::vector<Operand> scalars;
    scalars.reserve(leaves.size());
    for (const Leaf& leaf : leaves)
        scalars.push_back(fetch(value, leaf));
    for (std::size_t i = 0; i < leaves.size(); ++i)
        put(target, leaves[i], scalars[i]);
}

Operand Places::fetch(const Value& place, const Leaf& leaf)
{
    const Operand address = m_builder.compute(Op::Add, Scalar::I64, place.operand, constant(leaf.offset));
    const std::vector<int>& origins = m_builder.members(place.operand.origins);
    if (origins.size() == 1 && !isArrayOrigin(origins.front()) && address.isConstant())
        return m_builder.read(variableOfOrigin(origins.front()), address, leaf.type, {});

    // It starts unknown, and each origin overrides it for the lanes that point there.
    Operand value = m_builder.unknown(causeOfLoad(place));
    if (isInMemory(place))
        value = m_dataflow.read(address, leaf.type, value, place.source->span).value_or(value);
    for (int origin : origins) {
        if (!isArrayOrigin(origin))
            value = m_builder.read(variableOfOrigin(origin), address, leaf.type, value);
        else if (m_contents.has(origin) && !m_arrays[origin].firstStore)
            value = fromContents(origin, place, address, leaf.type, value);
    }
    // A volatile value is there to be changed by another warp at any time.
    if (!isFloat(leaf.type) && !place.isVolatile && !m_dataflow.isKept() && m_accesses.isIn(Space::Shared, place)
        && !m_contents.has(origins.front())) {
        value = m_builder.emit({.op = Op::SharedRead, .type = leaf.type, .target = m_accesses.sharedTargetOf(place)},
                               address, value, {}, true);
        value.origins = 0;
    }
    return value;
}

int Places::causeOfLoad(const Value& place)
{
    const std::vector<int>& origins = m_builder.members(place.operand.origins);
    if (origins.empty())
        return m_unknowns.cause(*place.source, "a value loaded from {}", "memory");
    if (!isArrayOrigin(origins.back()))
        return Unknowns::notFollowed;

    std::vector<int> couldHaveContents;
    for (int origin : origins) {
        if (!isArrayOrigin(origin))
            continue;
        const KernelArray& array = m_arrays[origin];
        if (!array.firstStore && !array.element->isSmallFloat && !array.element->isPointer())
            couldHaveContents.push_back(origin);
    }
    const int named = origins.back();
    std::string_view what = "a value loaded from {}";
    if (m_arrays[named].firstStore)
        what = m_contents.has(named) ? loadedAfterStore : "a value loaded from {}, which the kernel writes";
    return m_unknowns.cause(*place.source, what, m_arrays[named].info.name, couldHaveContents);
}

Operand Places::fromContents(int array, const Value& place, Operand address, Scalar type, Operand otherwise)
{
    const ArrayInfo& info = m_arrays[array].info;
    const bool isOnlyOrigin = m_builder.members(place.operand.origins).size() == 1;
    // Only a global array has a region of its own, by which its lanes can be told from the others.
    if (!isOnlyOrigin && info.space != Space::Global)
        return otherwise;

    const Operand stale
        = m_dataflow.isKept() ? otherwise : m_unknowns.because(*place.source, loadedAfterStore, info.name);
    const Operand held = m_contents.valueAt(array, address, type, otherwise, stale);
    const Operand distance
        = m_builder.compute(Op::Sub, Scalar::U64, address, constant(static_cast<std::int64_t>(info.origin)));
    if (isOnlyOrigin)
        return held;
    return m_builder.select(m_builder.compute(Op::Less, Scalar::U64, distance, constant(regionStart(1))), held,
                            otherwise);
}

void Places::put(const Value& place, const Leaf& leaf, Operand value)
{
    if (m_dataflow.isKept() && isInMemory(place))
        m_dataflow.write(m_builder.compute(Op::Add, Scalar::I64, place.operand, constant(leaf.offset)), leaf.type,
                         value, place.source->span);
    // A pointer would lose its origins on the way, so it is not followed.
    if (!isFloat(leaf.type) && !value.origins && !place.type->isPointer() && m_accesses.isIn(Space::Shared, place)) {
        const Operand address = m_builder.compute(Op::Add, Scalar::I64, place.operand, constant(leaf.offset));
        m_builder.emit({.op = Op::SharedWrite,
                        .type = leaf.type,
                        .target = m_accesses.sharedTargetOf(place),
                        .span = place.source->span},
                       address, value);
    }
    for (int origin : m_builder.members(place.operand.origins)) {
        if (isArrayOrigin(origin))
            continue;
        const Operand address = m_builder.compute(Op::Add, Scalar::I64, place.operand, constant(leaf.offset));
        m_builder.write(variableOfOrigin(origin), address, leaf.type, value);
    }
}

} // namespace coalescope::cuda
