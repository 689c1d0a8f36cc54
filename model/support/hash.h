#pragma once

#include <cstdint>

namespace coalescope {

/// 2^64 divided by the golden ratio. Its multiples are spread as evenly as can be.
constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15;

/// The project's one hash: stirs `value` into `hash`. The high bits of the result are the best mixed.
/// Saved scenarios depend on its exact values, since it also makes the random contents of arrays.
constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t value)
{
    hash = (hash ^ value) * goldenRatio;
    return hash ^ (hash >> 32);
}

/// A hash of several numbers in order, good enough to tell things apart by their hash alone.
template <typename... Numbers>
constexpr std::uint64_t hashOfAll(Numbers... numbers)
{
    // The start is far from any small number, and the last round spreads the last number as well as the others.
    std::uint64_t hash = mixed(0, 1);
    ((hash = mixed(hash, static_cast<std::uint64_t>(numbers))), ...);
    return mixed(hash, 0);
}

/// The place of a hash in a table of 2^`bits` entries.
constexpr std::size_t slotOfHash(std::uint64_t hash, int bits)
{
    return static_cast<std::size_t>(hash >> (64 - bits));
}

} // namespace coalescope
