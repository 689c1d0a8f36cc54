#include "model/frontends/cuda/context/type.h"

#include "model/program/ir/limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope::cuda {

namespace {

/// The fields whose scalars are those of the struct.
std::vector<Field> storedFields(const Type& type)
{
    if (!type.isUnion || type.fields.empty())
        return type.fields;
    const auto isSmaller = [](const Field& a, const Field& b) { return a.type->bytes < b.type->bytes; };
    return {*std::max_element(type.fields.begin(), type.fields.end(), isSmaller)};
}

void nameLeaves(const Field& field, const std::string& name, std::size_t most,
                std::vector<std::pair<std::string, Field>>& found)
{
    const Type& type = *field.type;
    // A large struct also has no leaves when they are too many to follow, and its first ones are still wanted.
    const bool holdsNothing = !type.isScalar() && !type.isArray() && type.leaves().empty() && type.bytes < 4096;
    if (found.size() >= most || holdsNothing)
        return;
    if (type.isScalar())
        found.emplace_back(name, field);
    for (Field member : storedFields(type)) {
        member.offset += field.offset;
        nameLeaves(member, member.name.empty() ? name : fmt::format("{}.{}", name, member.name), most, found);
    }
    for (std::int64_t i = 0; type.isArray() && i < type.count; ++i) {
        const std::size_t before = found.size();
        const Field element{{}, type.element, field.offset + i * type.element->bytes};
        nameLeaves(element, fmt::format("{}[{}]", name, i), most, found);
        if (found.size() == before)
            break;
    }
}

} // namespace

const std::vector<Leaf>& Type::leaves() const
{
    if (knownLeaves)
        return *knownLeaves;

    std::vector<Leaf> all;
    const auto isTooMany = [&] { return all.size() > limits::trackedScalars; };
    const auto append = [&](const Type& part, std::int64_t offset) {
        for (const Leaf& leaf : part.leaves())
            all.push_back({offset + leaf.offset, leaf.type});
    };
    if (isScalar())
        all.push_back({0, scalar});
    for (const Field& member : storedFields(*this)) {
        if (!isTooMany())
            append(*member.type, member.offset);
    }
    if (isArray() && !element->leaves().empty()) {
        for (std::int64_t i = 0; i < count && !isTooMany(); ++i)
            append(*element, i * element->bytes);
    }
    if (isTooMany())
        all.clear();
    return knownLeaves.emplace(std::move(all));
}

std::optional<Field> Type::field(std::string_view wanted) const
{
    for (const Field& member : fields) {
        if (member.name == wanted)
            return member;
        if (!member.name.empty())
            continue;
        if (auto inner = member.type->field(wanted)) {
            inner->offset += member.offset;
            return inner;
        }
    }
    return std::nullopt;
}

std::vector<std::pair<std::string, Field>> Type::namedLeaves(std::size_t most) const
{
    std::vector<std::pair<std::string, Field>> found;
    nameLeaves({{}, this}, {}, most, found);
    return found;
}

const Symbol* Scope::find(std::string_view name) const
{
    // Most of the time of lowering goes here, and the last letter tells most names apart.
    const auto found = std::find_if(names.rbegin(), names.rend(), [&](const auto& entry) {
        const std::string_view other = entry.first;
        return other.size() == name.size() && !name.empty() && other.back() == name.back() && other == name;
    });
    return found == names.rend() ? nullptr : &found->second;
}

} // namespace coalescope::cuda
