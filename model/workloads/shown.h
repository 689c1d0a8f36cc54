#pragma once

#include "model/scenario/scenario.h"

#include <memory>

namespace coalescope {

struct PlacedTile;

/// One execution of one access, picked out to be drawn.
struct Shown {
    std::vector<Request> parts; ///< a float3 is three requests; empty if there is nothing to show
    int part = 0;
    std::string label; ///< "tile[x][y]"
    std::string where; ///< "block 0 · warp 3"
    std::string values; ///< of the parameters: "stride = 3, offset = 5"
    std::string condition; ///< under which a pattern's lanes are active; empty for always
    std::string absence; ///< why there is nothing to show
    Address origin = 0; ///< addresses are written relative to this
    int array = -1; ///< of the kernel
    std::optional<Dim3> block; ///< the block's size, where lanes can be traced back to threads
    bool guessed = false;

    Selection selection; ///< with every default settled
    std::uint64_t blocks = 1; ///< how far the selection can go
    int warps = 1;
    std::uint64_t occurrences = 1;
    bool moreOccurrences = false; ///< counting them stopped early
    std::vector<Diagnostic> warnings;
    std::shared_ptr<const PlacedTile> tile; ///< if the request is of one; `selection` says which

    const Request& request() const { return parts.at(static_cast<std::size_t>(part)); }
};

} // namespace coalescope
