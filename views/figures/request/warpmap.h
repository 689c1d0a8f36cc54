#pragma once

#include "model/support/dim3.h"
#include "views/scene/scene.h"

namespace coalescope {

/// A block's threads in their own shape, coloured by warp. Each hotspot's index is a warp.
Scene composeWarpMap(const Dim3& block, int warpSize, int chosenWarp, LaneMask hovered, const Theme& theme,
                     qreal width);

} // namespace coalescope
