#pragma once

// Layouts in the notations of CuTe, Triton and TMA. Each reader gives one of two maps: a TileLayout says where an
// element lies, and a ThreadLayout says who holds it. Start at readlayout.h.

#include "model/relayout/swizzle.h"

#include <cstdint>
#include <vector>

namespace coalescope {

/// `size` steps of `stride` elements.
struct Mode {
    std::int64_t size = 1;
    std::int64_t stride = 0;

    bool operator==(const Mode&) const = default;
};

/// One dimension of a tile. Its first mode runs fastest.
using Axis = std::vector<Mode>;
using Extents = std::vector<std::int64_t>;

constexpr std::int64_t mostTileElements = std::int64_t{1} << 20;

std::int64_t lengthOf(const Axis& axis);
std::int64_t offsetAlong(const Axis& axis, std::int64_t position);

/// A map from an element's coordinates to its offset. All numbers count elements.
struct TileLayout {
    std::vector<Axis> axes;
    std::vector<Swizzle> swizzles; ///< in the order in which they act
    std::int64_t offset = 0; ///< added before the swizzles
    std::int64_t start = 0; ///< where the tile's memory begins. The swizzles see it, as they see a real address
    bool swizzlesBytes = false; ///< how they were written. They are kept in elements all the same
    bool isLastAxisFastest = false; ///< in a list of all elements. So it is for Triton and TMA, and not for CuTe

    // A tile of more than two axes is a stack of planes, and these are of the first plane.
    const Axis& rowAxis() const;
    const Axis& columnAxis() const;
    std::int64_t rows() const { return lengthOf(rowAxis()); }
    std::int64_t columns() const { return lengthOf(columnAxis()); }
    /// With `start`.
    std::int64_t placeOf(std::int64_t row, std::int64_t column) const;
    /// Whether neighbours in memory lie in one column.
    bool isColumnMajor() const;

    Extents shape() const;
    std::int64_t size() const;
    /// Of every element, from `start`.
    std::vector<std::int64_t> offsets() const;
    /// The lowest place, which is negative only with a negative stride.
    std::int64_t lowestPlace() const;
    /// How many elements of memory it takes, with its padding.
    std::int64_t footprint() const;

    bool operator==(const TileLayout&) const = default;

private:
    std::int64_t swizzled(std::int64_t sum) const;
};

/// What sliders can set: rows or columns one after another, padded and then swizzled.
struct PlainLayout {
    std::int64_t rows = 1;
    std::int64_t columns = 1;
    bool isColumnMajor = false;
    std::int64_t padding = 0;
    std::vector<Swizzle> swizzles;

    /// The elements of one row, or of one column if that is what lies together.
    std::int64_t width() const { return isColumnMajor ? rows : columns; }
    TileLayout layout() const;

    bool operator==(const PlainLayout&) const = default;
};

/// The plain layout of the same shape, order and swizzles. It is the same map unless the layout is nested.
PlainLayout nearestPlain(const TileLayout& layout);
/// Whether every element has the same place in both.
bool isSameMap(const TileLayout& a, const TileLayout& b);

/// Which element each register of each lane holds. It is linear: every bit of a register's, lane's or warp's number
/// has a step, and the steps of the bits that are set are XORed.
struct ThreadLayout {
    Extents shape;
    std::vector<Extents> registerSteps;
    std::vector<Extents> laneSteps;
    std::vector<Extents> warpSteps;

    int registers() const { return 1 << registerSteps.size(); }
    int lanes() const { return 1 << laneSteps.size(); }
    int warps() const { return 1 << warpSteps.size(); }
    Extents elementOf(int warp, int lane, int reg) const;
};

} // namespace coalescope
