#pragma once

#include "model/advice/fix.h"
#include "model/support/job.h"

#include <string>
#include <vector>

namespace coalescope {

/// Better layouts for a Tile input, the best first. `remarks` hears why no swizzle ends the conflicts, if none does.
/// Throws InputError and Cancelled.
std::vector<Fix> tileFixes(const UserInput& input, const std::vector<GpuChoice>& gpus, const Job& job,
                           std::vector<std::string>* remarks);

/// Rewrites the source that a tile was opened from, so that its array has the tile's layout. The result has the input
/// of the origin in use. Throws InputError, saying why, where that cannot be done.
Fix rewriteForTile(const UserInput& input, const std::vector<GpuChoice>& gpus, const Job& job = {});

/// The input that a tile was opened from, in use, with the tile's layout as a relayout. Throws InputError.
UserInput relaidOrigin(const UserInput& input, const Architecture& gpu);

} // namespace coalescope
