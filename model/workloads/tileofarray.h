#pragma once

#include "model/inputs/tile/tileinput.h"
#include "model/workloads/workload.h"

#include <string>

namespace coalescope {

/// The shared array of the shown request as a tile, with what one block does to it, as written. Where the input names
/// no arrays, that is all of shared memory. Throws InputError and Cancelled.
TileInput tileOfArray(const UserInput& input, const GpuChoice& gpu, const Shown& shown, const Job& job = {});

/// The relayout that gives the array of a tile's origin this layout; empty if it has that already. Throws InputError
/// for one that a relayout cannot state.
std::string relayoutTo(const TileLayout& layout, int elementBytes, const TileOrigin& origin);

} // namespace coalescope
