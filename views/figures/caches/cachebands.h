#pragma once

#include "views/figures/caches/cachemoment.h"
#include "views/scene/sketch.h"

#include <QSizeF>

namespace coalescope {

/// The request, L1, L2 and DRAM as bands above one another, so that a line of memory is a column through all of them.
/// Each band has its count beside it. Returns the height that they take.
qreal drawCacheBands(Sketch& sketch, const CacheMoment& moment, const QSizeF& room);

} // namespace coalescope
