#include "model/frontends/cuda/storage/arrays.h"

#include "model/frontends/cuda/storage/storage.h"
#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace coalescope::cuda {

namespace {

constexpr int arrayAlignment = 16;

std::vector<ArrayField> fieldsOfElement(const Type& element)
{
    constexpr std::size_t mostFields = 64;
    if (element.isScalar())
        return {};
    std::vector<ArrayField> fields;
    for (const auto& [path, leaf] : element.namedLeaves(mostFields + 1))
        fields.push_back({path.substr(1), static_cast<int>(leaf.offset), static_cast<int>(leaf.type->bytes)});
    // The first few of a struct of arrays would pass for all of it.
    if (fields.size() > mostFields)
        return {};
    return fields;
}

} // namespace

Arrays::Arrays(Storage& parts)
    : m_gpu(parts.compilation.gpu)
    , m_types(parts.compilation.types)
    , m_parameters(parts.compilation.parameters)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_reporter(parts.reporter)
    , m_typeResolver(parts.typeResolver)
    , m_contents(parts.contents)
{
}

int Arrays::add(const std::string& name, Space space, const Type* type, const Node* declaration, std::int64_t offset)
{
    if (m_all.size() >= limits::arrays)
        throw LimitError(fmt::format("the kernel has more than the limit of {} arrays", grouped(limits::arrays)));
    const int index = size();
    KernelArray& array = m_all.emplace_back();
    ArrayInfo& info = array.info;
    info.name = name;
    info.space = space;
    info.origin = space == Space::Global ? static_cast<Address>(regionStart(firstGlobalRegion + index)) : 0;
    info.start = info.origin + static_cast<Address>(offset);

    const bool isSized = type->count >= 0;
    for (array.element = type; array.element->isArray(); array.element = array.element->element) {
        if (isSized)
            info.extents.push_back(array.element->count);
    }
    if (!type->isArray())
        info.extents.push_back(1);
    info.elementType = array.element->name;
    info.elementBytes = static_cast<int>(std::clamp<std::int64_t>(array.element->bytes, 1, INT32_MAX));
    info.fields = fieldsOfElement(*array.element);

    array.declaration = declaration;
    array.isRestricted = space != Space::Global || (declaration && declaration->has(Restrict));
    array.address = {0, m_builder.originsOf(index), static_cast<std::int64_t>(info.start) + biasOf(space)};
    return index;
}

Operand Arrays::addPointee(const std::string& name, const Type* element, const Node* declaration, std::int64_t offset)
{
    if (m_mode == Mode::Host)
        return constant(regionStart(firstGlobalRegion));
    if (declaration && declaration->has(SharedSpace))
        return addLocalParameter(name, element, VariableNode(*declaration));
    offset = m_parameters.givenInteger(name).value_or(offset);
    if (offset > limits::typeBytes || offset < -limits::typeBytes)
        throw InputError(fmt::format("the offset of {} must be within {} of 0", name, byteSize(limits::typeBytes)));

    const int index = add(name, Space::Global, m_types.arrayOf(element, -1), declaration, offset);
    m_contents.prepare(index, {});
    const KernelArray& array = (*this)[index];
    const Taint taint = m_parameters.add(
        {.name = name, .kind = Parameter::Kind::PointerOffset, .value = offset, .step = array.info.elementBytes});
    m_parameters.use(taint);

    // A compiler does not know where an argument points.
    Operand address = m_builder.atStart(Op::Given, array.address.value, taint);
    address.origins = array.address.origins;
    return address;
}

/// OpenCL's host code gives such a parameter its size, as CUDA's does for dynamic shared memory.
Operand Arrays::addLocalParameter(const std::string& name, const Type* element, VariableNode declaration)
{
    if (std::ranges::any_of(m_all, &KernelArray::isDynamic))
        m_reporter.warnOfGuess(
            declaration,
            fmt::format(
                "the sizes of the __local parameters are not known, so {} is taken to start where the first one does",
                name),
            name);
    return (*this)[addStatic(declaration, m_types.arrayOf(element, -1))].address;
}

Space Arrays::spaceOf(VariableNode declaration) const
{
    if (declaration.has(SharedSpace))
        return Space::Shared;
    return declaration.has(ConstantSpace) && m_gpu.constantBytes ? Space::Constant : Space::Global;
}

int Arrays::addStatic(VariableNode declaration, const Type* type)
{
    const Space space = spaceOf(declaration);
    std::int64_t& used = m_bytesUsed[static_cast<std::size_t>(space)];
    std::int64_t start = 0;
    if (space != Space::Global)
        start = roundedUp(
            used, m_typeResolver.alignmentOf(declaration.alignment(), std::max(arrayAlignment, type->alignment)));
    if (start + type->bytes > limits::typeBytes)
        m_reporter.fail(declaration,
                        fmt::format("the arrays are larger than the limit of {}", byteSize(limits::typeBytes)));
    if (type->isOpaque())
        m_reporter.warnOfGuess(
            declaration,
            fmt::format("the size of {} is not known, so arrays after it may be placed otherwise", declaration.name()),
            declaration.name());

    const bool isDynamic = space == Space::Shared && type->count < 0;
    if (!isDynamic)
        used = start + type->bytes;
    const int index = add(std::string(declaration.name()), space, type, &declaration.node(), start);
    m_static[{&declaration.node(), type}] = index;

    KernelArray& array = (*this)[index];
    array.isRestricted = !isDynamic;
    array.isDynamic = isDynamic;
    // `placeDynamic` fills in the value.
    if (isDynamic)
        array.address = {m_builder.atStart(Op::Given, 0).reg, array.address.origins};
    return index;
}

std::optional<int> Arrays::findStatic(VariableNode declaration, const Type* type) const
{
    const auto found = m_static.find({&declaration.node(), type});
    return found == m_static.end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t Arrays::placeDynamic()
{
    const std::int64_t used = m_bytesUsed[static_cast<std::size_t>(Space::Shared)];
    // All of them are the same memory.
    int alignment = arrayAlignment;
    for (const KernelArray& array : m_all) {
        if (array.isDynamic)
            alignment = m_typeResolver.alignmentOf(VariableNode(*array.declaration).alignment(), alignment);
    }
    const std::int64_t start = roundedUp(used, alignment);
    for (KernelArray& array : m_all) {
        if (array.isDynamic) {
            array.info.start = static_cast<Address>(start);
            m_builder.changeAtStart(array.address, start + biasOf(Space::Shared));
        }
    }
    return static_cast<std::uint64_t>(used);
}

} // namespace coalescope::cuda
