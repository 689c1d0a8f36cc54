#pragma once

#include <cstdint>

namespace coalescope {

/// Which execution of a site: enough to run it again.
struct RequestPosition {
    std::uint64_t block = 0; ///< linear index in the grid
    int warp = 0; ///< in the block
    std::uint64_t occurrence = 0; ///< how many requests this warp made at this site before

    auto operator<=>(const RequestPosition&) const = default;
};

} // namespace coalescope
