#pragma once

#include <cstdint>

namespace coalescope {

/// CuTe's Swizzle<B,M,S> on an index counted in elements: bits M+S to M+S+B-1 are XORed onto bits M to M+B-1.
struct Swizzle {
    int bits = 0; ///< B; 0 is no swizzle
    int base = 0; ///< M
    int shift = 0; ///< S

    std::uint64_t apply(std::uint64_t index) const
    {
        const std::uint64_t changed = ((std::uint64_t{1} << bits) - 1) << base;
        return index ^ (index >> shift & changed);
    }

    bool operator==(const Swizzle&) const = default;
};

} // namespace coalescope
