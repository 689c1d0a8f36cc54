#pragma once

#include "model/inputs/tile/tileuse.h"
#include "model/support/diagnostic.h"

#include <cstdint>
#include <string>
#include <vector>

namespace coalescope {

/// What a layout does to an access that makes it impossible.
enum class TileFault { None, Misaligned, Split };

struct PlacedRequest {
    Request request;
    TileFault fault = TileFault::None;
    int lane = 0; ///< the first with that fault
};

/// A Tile input made ready for one GPU.
struct PlacedTile {
    /// Throws InputError, whose place names the field.
    PlacedTile(const TileInput& input, const Architecture& target);

    /// Under `other`, which has the same shape. The two may differ in which way they lie.
    PlacedRequest place(const TileRequest& request, const TileLayout& other) const;
    PlacedRequest place(const TileRequest& request) const { return place(request, layout); }
    Address addressOf(TileCell cell) const;
    /// Where the tile's memory begins.
    Address firstAddress() const;
    std::uint64_t bytesOf(const TileLayout& other) const;
    /// Whether a block can have that much. A tile in global memory always fits.
    bool fits(const TileLayout& other) const;
    /// Of all accesses, in bytes a lane.
    int widestAccess() const;

    Architecture gpu;
    Space space;
    ElementType element;
    TileLayout layout;
    bool statesShape = false; ///< the layout's text does
    bool showsBits = false;
    std::vector<TileAccess> accesses;
    std::vector<Diagnostic> warnings;

private:
    void readLayoutOf(const TileInput& input);
    void warnOfOverlap();

    Address m_origin = 0; ///< of place 0; far enough on that no place is below address 0
    bool m_isColumnMajor = false;
};

/// "half" for 2. Throws std::out_of_range for a size that no instruction has.
std::string typeOfBytes(int bytes);

} // namespace coalescope
