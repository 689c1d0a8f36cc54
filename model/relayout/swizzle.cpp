#include "model/relayout/swizzle.h"

#include "model/support/error.h"

#include <fmt/format.h>

namespace coalescope {

std::string Swizzle::text() const
{
    return fmt::format("Sw<{},{},{}>", bits, base, shift);
}

Swizzle checkedSwizzle(std::int64_t bits, std::int64_t base, std::int64_t shift)
{
    constexpr std::int64_t mostBits = 31;
    if (bits < 0 || base < 0)
        throw InputError("B and M of a swizzle cannot be negative");
    if (bits > mostBits || base > mostBits || shift > mostBits || shift < -mostBits
        || bits + base + std::abs(shift) > mostBits)
        throw InputError(fmt::format("B, M and S of a swizzle may add up to {} at most", mostBits));
    if (std::abs(shift) < bits)
        throw InputError(fmt::format(
            "S of a swizzle must be at least its B, {}: else the bits that it reads overlap those that it changes",
            bits));
    return {static_cast<int>(bits), static_cast<int>(base), static_cast<int>(shift)};
}

} // namespace coalescope
