#pragma once

#include "model/analysis/tilestory.h"
#include "model/inputs/tile/placedtile.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace coalescope {

/// The two grids of a tile's picture, without sizes: which rows and columns are drawn, and what is in each cell. A cell
/// is one piece, which is what a lane moves but at least a word.
struct TileGrids {
    struct Piece {
        std::optional<TileCell> first; ///< nothing for padding
        Address address = 0;
        LaneMask lanes = 0;
    };
    struct Grid {
        std::vector<std::int64_t> rows; ///< their first element, or their first byte
        std::vector<std::int64_t> columns;
        std::vector<std::optional<Piece>> pieces; ///< row by row; nothing outside the tile
    };

    TileGrids(const Shown& shown, const Service& service);

    int pieceBytes;
    int rowBytes; ///< of the banks, or of a line
    Grid tile;
    Grid memory;
};

} // namespace coalescope
