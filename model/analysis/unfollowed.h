#pragma once

#include "model/frontends/cuda/syntax/token.h"

#include <string>
#include <vector>

namespace coalescope {

/// A proof lets every asynchronous copy arrive at once, and every lane take part in a shuffle. So it holds only if the
/// two versions wait, and name their lanes, in the same words. Says where they do not; empty if they do.
std::string unfollowedChange(const std::vector<cuda::Token>& old, const std::vector<cuda::Token>& now);

} // namespace coalescope
