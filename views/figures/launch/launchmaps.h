#pragma once

#include "model/program/run/position.h"
#include "model/support/dim3.h"
#include "views/scene/scene.h"

#include <QSizeF>

namespace coalescope {

/// A launch, and the warp of it that is followed.
struct LaunchPlace {
    Dim3 grid;
    Dim3 block;
    int warpSize = 32;
    RequestPosition at;

    bool operator==(const LaunchPlace&) const = default;
};

/// The blocks of the grid, and the threads of one block as they are cut into warps. The two maps stand side by side, or
/// above one another if the room is higher than wide. A grid of one block is left out.
Scene composeLaunchMaps(const LaunchPlace& launch, LaneMask hovered, const Theme& theme, const QSizeF& room);

/// For the tooltip of a thread on the map.
QString describeThread(const LaunchPlace& launch, int thread);

} // namespace coalescope
