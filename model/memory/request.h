#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace coalescope {

using Address = std::uint64_t;
using LaneMask = std::uint64_t; ///< bit i is lane i

constexpr int maxLanes = 64;

enum class Space : std::uint8_t { Global, Shared, Constant, Local };
enum class Operation : std::uint8_t { Load, Store, Atomic };

inline constexpr std::array allSpaces{Space::Global, Space::Shared, Space::Constant, Space::Local};
inline constexpr std::array allOperations{Operation::Load, Operation::Store, Operation::Atomic};

std::string_view nameOf(Space space);
std::string_view nameOf(Operation operation);
std::optional<Space> spaceNamed(std::string_view name);
std::optional<Operation> operationNamed(std::string_view name);

/// Shared and constant memory cost wavefronts; global and local memory cost transactions.
constexpr bool countsWavefronts(Space space)
{
    return space == Space::Shared || space == Space::Constant;
}

/// What a memory instruction does, apart from where.
struct Instruction {
    Space space = Space::Global;
    Operation operation = Operation::Load;
    int width = 4; ///< bytes per lane
    int matrices = 0; ///< 1, 2 or 4 makes it ldmatrix or stmatrix, whose width is 16
    bool isSwapLoop = false; ///< an atomic that repeats a compare-and-swap until each lane has had its turn

    /// "load", "store", "atomic", "ldmatrix" or "stmatrix".
    std::string_view verb() const;
    /// "shared load, 4 B" or "ldmatrix.x4".
    std::string text() const;

    auto operator<=>(const Instruction&) const = default;
};

/// One instruction of one warp. The address of an inactive lane means nothing.
/// A local address is the offset in the thread's own storage.
struct Request {
    Instruction instruction;
    LaneMask mask = 0;
    std::array<Address, maxLanes> addresses{};

    /// The active lanes whose address the instruction uses: a matrix takes eight.
    LaneMask addressingLanes() const;
    /// Compares the active lanes only.
    bool operator==(const Request& other) const;
};

constexpr LaneMask laneBit(int lane)
{
    return LaneMask{1} << lane;
}

constexpr LaneMask laneRun(int first, int count)
{
    return (count >= maxLanes ? ~LaneMask{0} : laneBit(count) - 1) << first;
}

constexpr int firstLane(LaneMask mask)
{
    return std::countr_zero(mask);
}

constexpr int lastLane(LaneMask mask)
{
    return maxLanes - 1 - std::countl_zero(mask);
}

constexpr int laneCount(LaneMask mask)
{
    return std::popcount(mask);
}

/// `for (int lane : Lanes(mask))` visits the lanes of a mask in order.
class Lanes {
public:
    constexpr explicit Lanes(LaneMask mask)
        : m_mask(mask)
    {
    }

    constexpr Lanes begin() const { return *this; }
    constexpr static Lanes end() { return Lanes(0); }
    constexpr int operator*() const { return firstLane(m_mask); }
    constexpr void operator++() { m_mask &= m_mask - 1; }
    constexpr bool operator==(const Lanes&) const = default;

private:
    LaneMask m_mask;
};

/// `size` is a power of two.
constexpr Address alignDown(Address address, int size)
{
    return address & ~(static_cast<Address>(size) - 1);
}

constexpr std::int64_t roundedUp(std::int64_t value, std::int64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

inline LaneMask Request::addressingLanes() const
{
    return instruction.matrices ? mask & laneRun(0, 8 * instruction.matrices) : mask;
}

} // namespace coalescope
