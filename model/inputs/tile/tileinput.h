#pragma once

// A tile is a layout and the accesses that use it. An access names elements and not addresses, so the same one can be
// placed under any layout: tileuse.h works out the elements, and placedtile.h the addresses.

#include "model/frontends/layout/tilelayout.h"
#include "model/memory/request.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

struct TileCell {
    std::int32_t row = 0;
    std::int32_t column = 0;

    auto operator<=>(const TileCell&) const = default;
};

/// One request of one warp. A wide lane goes on from its cell, in the direction in which the tile lies in memory.
struct TileRequest {
    Instruction instruction;
    LaneMask mask = 0;
    std::array<TileCell, maxLanes> cells{}; ///< (0, 0) for an inactive lane
    std::uint64_t times = 1;
    int skew = 0; ///< bytes into the cell, for a later part of an element that no one instruction moves

    bool operator==(const TileRequest&) const = default;
};

struct TileUse {
    std::string text; ///< as docs/tiles.md describes it; for a recorded access, its label
    std::vector<TileRequest> recorded; ///< from a kernel or a trace
    bool isSampled = false; ///< some of the recorded requests stand for others
    bool isAssumed = false; ///< it came with a pasted layout, which says nothing of its use

    bool operator==(const TileUse&) const = default;
};

/// For a layout that comes without its accesses.
inline std::vector<TileUse> assumedUses()
{
    return {{.text = "store row", .isAssumed = true}, {.text = "load column", .isAssumed = true}};
}

/// The array that a tile was opened from, as it lies there.
struct TileOrigin {
    std::string input; ///< the id of the kind of input
    std::string array;
    int elementBytes = 1; ///< as a relayout of that array counts them
    std::int64_t pitch = 1; ///< in the tile's elements

    bool operator==(const TileOrigin&) const = default;
};

struct TileInput {
    std::string layout;
    std::string type = "float";
    Extents shape; ///< for a notation that states none
    Space space = Space::Shared;
    std::int64_t base = 0;
    std::vector<TileUse> uses;
    bool showsBits = false;
    std::optional<TileOrigin> origin;

    bool operator==(const TileInput&) const = default;
};

constexpr std::size_t mostTileUses = 64;
constexpr std::size_t mostRequestsOfUse = 2048;

/// The `Place::file` of an error in the layout. That of an error in an access is `useField`.
constexpr std::string_view layoutField = "layout";

inline std::string useField(std::size_t index)
{
    return "access " + std::to_string(index + 1);
}

} // namespace coalescope
