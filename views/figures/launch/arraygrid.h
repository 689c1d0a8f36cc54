#pragma once

#include "model/analysis/touches.h"
#include "views/figures/launch/cellaxis.h"
#include "views/figures/launch/launchmoment.h"
#include "views/scene/sketch.h"

#include <QPointF>
#include <QRectF>
#include <QSizeF>

#include <array>
#include <optional>
#include <span>

namespace coalescope {

/// Where an array's cells are drawn.
struct GridPlace {
    int array = 0;
    CellAxis rows;
    CellAxis columns;
    QPointF corner;
    QSizeF cell;

    QRectF rect() const { return {corner, QSizeF(columns.length() * cell.width(), rows.length() * cell.height())}; }

    QRectF cellRect(int row, int column) const
    {
        return {corner + QPointF(columns.offsetOf(column) * cell.width(), rows.offsetOf(row) * cell.height()), cell};
    }
};

/// Whether a request goes into several rows of a shared matrix. Then the cells in the bank of its first lane are
/// dotted.
bool spansRowsOfTile(const LaunchReplay& replay, const LaunchReplay::Beat& beat);

using LaneRects = std::array<QRectF, maxLanes>;

/// Draws the cells of one array with all that is on them. Returns where the lead's lanes are, if it is in this array.
/// `touched` is what the thread under the pointer touches.
LaneRects drawArrayGrid(Sketch& sketch, const LaunchMoment& moment, const GridPlace& place,
                        std::span<const Touch> touched);

} // namespace coalescope
