#pragma once

// The search for a tile's layout. It places the tile's accesses under each layout and counts them, which needs no
// source. derive.h works a swizzle out where trying is not enough, and layoutgrid.h sets the results side by side.

#include "model/inputs/tile/placedtile.h"
#include "model/memory/counts.h"
#include "model/scenario/scenario.h"

#include <cstdint>
#include <vector>

namespace coalescope {

/// What all accesses of a tile cost under one layout.
struct LayoutCost {
    PlainLayout layout;
    std::vector<Totals> totals; ///< by GPU
    std::uint64_t bytes = 0;
    TileFault fault = TileFault::None;
    bool fits = true;

    bool isUsable() const { return fault == TileFault::None && fits; }
    /// Over all GPUs.
    Counts sum() const;
    /// The cheapest first, then the smallest, then the plainest.
    bool isBetterThan(const LayoutCost& other) const;
};

/// One tile on the GPUs that a layout must suit.
class LayoutCosts {
public:
    /// Throws InputError.
    LayoutCosts(const TileInput& input, const std::vector<GpuChoice>& gpus);

    const std::vector<PlacedTile>& tiles() const { return m_tiles; }
    const PlacedTile& first() const { return m_tiles.front(); }
    /// The same shape and order, with no padding or swizzle.
    PlainLayout plain() const;
    /// The fewest elements that must stay together: those of the widest access, or of one bank.
    std::int64_t piece() const;
    /// How many such pieces the banks, or a line, hold side by side.
    std::int64_t piecesAcross() const;

    LayoutCost of(const PlainLayout& layout) const { return costOf(layout.layout(), layout); }
    LayoutCost asGiven() const { return costOf(first().layout, nearestPlain(first().layout)); }

    /// The best swizzle of this many bits that moves whole pieces, on rows without padding.
    LayoutCost bestSwizzle(int bits, bool triesEveryBase) const;

private:
    LayoutCost costOf(const TileLayout& layout, const PlainLayout& plain) const;

    std::vector<PlacedTile> m_tiles;
};

} // namespace coalescope
