#pragma once

#include "model/advice/tiles/layoutgrid.h"
#include "views/scene/scene.h"

#include <QSizeF>

namespace coalescope {

/// A cell for each padding and swizzle. Its hotspot's index is the cell's.
Scene composeLayoutGrid(const LayoutGrid& grid, const Theme& theme, const QSizeF& room);

} // namespace coalescope
