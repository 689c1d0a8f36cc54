#include "model/frontends/cuda/context/typetable.h"

#include "model/frontends/cuda/syntax/keywords.h"
#include "model/memory/elementtype.h"
#include "model/support/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace coalescope::cuda {

namespace {

/// Types can be nested until their names would fill the memory.
constexpr std::size_t longestInnerName = 80;

} // namespace

TypeTable::TypeTable(bool isHip)
    : m_isHip(isHip)
    , m_void(add({.name = "void"}))
{
    // In the order of Scalar.
    for (const char* name : {"bool", "char", "unsigned char", "short", "unsigned short", "int", "unsigned int",
                             "long long", "unsigned long long", "float", "double"}) {
        const auto scalar = static_cast<Scalar>(m_scalars.size());
        m_scalars.push_back(add({Type::Kind::Number, name, bytesOf(scalar), bytesOf(scalar), scalar}));
        m_named[name] = m_scalars.back();
    }
    m_named["void"] = m_void;
    m_named["unsigned long"] = of(Scalar::U64);
}

const Type* TypeTable::common(const Type* a, const Type* b) const
{
    if (a->isSmallFloat || b->isSmallFloat)
        return isFloat(a->scalar) || (a->isSmallFloat && !isFloat(b->scalar)) ? a : b;
    // Scalar lists the types by C's rank.
    return of(std::max({a->scalar, b->scalar, Scalar::I32}));
}

const Type* TypeTable::builtIn(std::string_view name)
{
    const auto found = m_named.find(name);
    if (found != m_named.end())
        return found->second;
    return m_named.emplace(name, makeBuiltIn(name)).first->second;
}

const Type* TypeTable::makeBuiltIn(std::string_view name)
{
    if (usualTypeName(name) != name)
        return builtIn(usualTypeName(name));
    if (const auto scalar = scalarNamed(name))
        return of(*scalar);
    if (isOneOf(name, "thread_block thread_group grid_group"))
        return group(name == "grid_group" ? Type::wholeGrid : Type::wholeBlock);
    const auto element = findElementType(name == "dim3" ? "uint3" : name);
    if (!element)
        return nullptr;

    const Type* component = nullptr;
    if (name == "dim3") {
        component = of(Scalar::U32);
    } else if (element->components > 1 || name.ends_with('1')) {
        // The count comes before a suffix such as that of `double4_32a`.
        component = builtIn(name.substr(0, name.find_last_of("12348", name.find('_', 3))));
    }

    Type type{Type::Kind::Number, std::string(name), element->bytes, element->alignment,
              unsignedOfBytes(element->bytes)};
    if (component) {
        type.kind = Type::Kind::Struct;
        type.isVector = true;
        if (m_isHip && element->components == 4 && !name.ends_with("_16a"))
            type.alignment = element->bytes;
        for (int i = 0; i < element->components; ++i)
            type.fields.push_back({std::string_view("xyzwabcd").substr(i, 1), component, i * component->bytes});
    } else {
        type.isSmallFloat = true;
    }
    return add(std::move(type));
}

const Type* TypeTable::pointerTo(const Type* element, bool isVolatile)
{
    const Type*& found = m_derived[{Type::Kind::Pointer, element, isVolatile}];
    if (!found) {
        found = add({.kind = Type::Kind::Pointer,
                     .name = element->name.substr(0, longestInnerName) + "*",
                     .bytes = 8,
                     .alignment = 8,
                     .pointsToVolatile = isVolatile,
                     .element = element});
    }
    return found;
}

const Type* TypeTable::arrayOf(const Type* element, std::int64_t count)
{
    const Type*& found = m_derived[{Type::Kind::Array, element, count}];
    if (!found) {
        std::string name = element->name.substr(0, longestInnerName);
        name.insert(std::min(name.find('['), name.size()), count < 0 ? "[]" : fmt::format("[{}]", count));
        found = add({.kind = Type::Kind::Array,
                     .name = name,
                     .bytes = element->bytes * std::max<std::int64_t>(count, 0),
                     .alignment = element->alignment,
                     .depth = element->depth + 1,
                     .element = element,
                     .count = count});
    }
    return found;
}

const Type* TypeTable::vectorOf(const Type* element, std::int64_t count)
{
    constexpr std::int64_t mostElements = 64;
    if (!element->isNumber() || count < 1 || count > mostElements)
        throw InputError(fmt::format("a vector must have from 1 to {} numbers", mostElements));
    const Type*& found = m_derived[{Type::Kind::Struct, element, count}];
    if (found)
        return found;
    const auto bytes = static_cast<int>(std::bit_ceil(static_cast<std::uint64_t>(count * element->bytes)));
    Type type{.kind = Type::Kind::Struct,
              .name = fmt::format("{} × {}", element->name, count),
              .bytes = bytes,
              .alignment = bytes,
              .isVector = true,
              .count = count};
    for (std::int64_t i = 0; i < count; ++i) {
        const std::string_view name
            = count <= 4 ? std::string_view("xyzw").substr(i, 1) : *m_fieldNames.insert(fmt::format("s{:x}", i)).first;
        type.fields.push_back({name, element, i * element->bytes});
    }
    return found = add(std::move(type));
}

const Type* TypeTable::group(std::int64_t threads, const Type* parent)
{
    const Type*& found = m_derived[{Type::Kind::Group, parent, threads}];
    if (!found)
        found = add({.kind = Type::Kind::Group, .name = "thread_group", .count = threads, .parent = parent});
    return found;
}

const Type* TypeTable::alignedSize(int alignment)
{
    const Type*& found = m_derived[{Type::Kind::Number, nullptr, alignment}];
    if (!found) {
        Type type = *of(Scalar::U64);
        type.promisedAlignment = alignment;
        found = add(std::move(type));
    }
    return found;
}

const Type* TypeTable::fragment(const ptx::Fragment& fragment, bool isMovedGenerically)
{
    const Type*& found
        = m_named[fmt::format("?fragment {} {} {} {} {} {} {}", static_cast<int>(fragment.use), fragment.m, fragment.n,
                              fragment.k, fragment.elementBytes, fragment.isRowMajor, isMovedGenerically)];
    if (!found)
        found = add({.kind = Type::Kind::Opaque,
                     .name = "fragment",
                     .fragment = fragment,
                     .isMovedGenerically = isMovedGenerically});
    return found;
}

const Type* TypeTable::opaque(std::string_view name)
{
    // The mark keeps it apart from a built-in type of the same name.
    const Type*& found = m_named["?" + std::string(name)];
    if (!found)
        found = add({.kind = Type::Kind::Opaque, .name = std::string(name)});
    return found;
}

} // namespace coalescope::cuda
