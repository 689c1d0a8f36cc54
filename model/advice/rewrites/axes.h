#pragma once

#include "model/advice/subject/subject.h"

namespace coalescope::advice {

/// Deals the same work out to a block's threads so that y, not x, runs along a warp. The launch stays as it is.
/// Throws InputError for a kernel that depends on which threads share a warp.
Change swapAxes(const Subject& subject);

} // namespace coalescope::advice
