#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>

namespace coalescope {

/// CuTe's Swizzle<B,M,S> on an index: bits M+S to M+S+B-1 are XORed onto bits M to M+B-1. A negative S goes the other
/// way, from bit M up to bit M-S.
struct Swizzle {
    int bits = 0; ///< B; 0 is no swizzle
    int base = 0; ///< M
    int shift = 0; ///< S

    /// The lowest bit that is read, and the lowest that changes.
    int sourceBit() const { return base + std::max(shift, 0); }
    int targetBit() const { return base - std::min(shift, 0); }

    std::uint64_t apply(std::uint64_t index) const
    {
        return index ^ (index >> sourceBit() & ((std::uint64_t{1} << bits) - 1)) << targetBit();
    }
    std::int64_t apply(std::int64_t index) const
    {
        return static_cast<std::int64_t>(apply(static_cast<std::uint64_t>(index)));
    }

    /// "Sw<3,4,3>".
    std::string text() const;

    bool operator==(const Swizzle&) const = default;
};

/// Throws InputError for numbers that CuTe would refuse, or that reach past bit 30.
Swizzle checkedSwizzle(std::int64_t bits, std::int64_t base, std::int64_t shift);

} // namespace coalescope
