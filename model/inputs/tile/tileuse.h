#pragma once

#include "model/inputs/tile/threadvalues.h"

#include <string>
#include <vector>

namespace coalescope {

/// An access with its elements worked out.
struct TileAccess {
    std::string label; ///< as it was written
    std::string meaning; ///< in words; may be empty
    std::vector<TileRequest> requests; ///< at least one, and each is an instruction of the GPU
    bool isSampled = false;

    const Instruction& instruction() const { return requests.front().instruction; }
};

/// Throws InputError, with the column in the use's text.
TileAccess resolveUse(const TileUse& use, const TileFrame& frame, Space space);

} // namespace coalescope
