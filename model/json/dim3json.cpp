#include "model/json/dim3json.h"

#include <nlohmann/json.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace coalescope {

Json dim3Json(const Dim3& size)
{
    return {size.x, size.y, size.z};
}

Dim3 dim3Of(const JsonField& field, std::uint32_t least)
{
    const std::vector<JsonField> items = field.items();
    if (items.empty() || items.size() > 3)
        field.refuse("must list one to three numbers");
    std::array<std::uint32_t, 3> sizes{least, least, least};
    for (std::size_t axis = 0; axis < items.size(); ++axis)
        sizes.at(axis) = static_cast<std::uint32_t>(items[axis].integer(least, UINT32_MAX));
    return {sizes[0], sizes[1], sizes[2]};
}

} // namespace coalescope
