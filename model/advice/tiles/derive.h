#pragma once

#include "model/advice/tiles/layoutcosts.h"

#include <optional>
#include <string>

namespace coalescope {

struct Derivation {
    std::optional<LayoutCost> found; ///< it has no conflict and no padding
    std::string why; ///< what was found, or why nothing was, in a sentence or two
};

/// Works out a swizzle without conflicts for the first GPU, where the accesses are linear over GF(2).
Derivation deriveSwizzle(const LayoutCosts& costs);

} // namespace coalescope
