#pragma once

#include "views/figures/launch/arraygrid.h"

#include <QRectF>

namespace coalescope {

/// Under the arrays: the lead's array as it lies in memory, or the banks, with a curve from each of its lanes. The
/// curves start at `curvesTop`, under `lanes`.
void drawMemoryRow(Sketch& sketch, const LaunchMoment& moment, const QRectF& room, const LaneRects& lanes,
                   qreal curvesTop);

} // namespace coalescope
