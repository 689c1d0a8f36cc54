#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace coalescope {

/// The size of a grid or block, or a position in one.
struct Dim3 {
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;

    /// Axis 0 is x.
    std::uint32_t along(int axis) const { return std::array{x, y, z}.at(static_cast<std::size_t>(axis)); }
    std::uint64_t volume() const { return std::uint64_t{x} * y * z; }

    /// The position with this linear index; x runs fastest.
    Dim3 position(std::uint64_t index) const
    {
        return {static_cast<std::uint32_t>(index % x), static_cast<std::uint32_t>(index / x % y),
                static_cast<std::uint32_t>(index / x / y)};
    }

    std::uint64_t indexOf(const Dim3& at) const { return at.x + x * (at.y + std::uint64_t{y} * at.z); }

    auto operator<=>(const Dim3&) const = default;
};

} // namespace coalescope
