#pragma once

#include "model/frontends/cuda/syntax/unit.h"

#include <vector>

namespace coalescope::cuda {

/// Gives the unit the few definitions of libraries that are plain enough to be written as source, where its tokens name
/// them and do not define them. So far that is CuTe's `Swizzle`.
void addPrelude(Unit& unit, const std::vector<Token>& tokens);

} // namespace coalescope::cuda
