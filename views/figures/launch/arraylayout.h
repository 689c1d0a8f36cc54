#pragma once

#include "views/figures/launch/arraygrid.h"

#include <QFont>
#include <QRectF>

#include <vector>

namespace coalescope {

/// An array with its heading and its rulers.
struct ArrayPanel {
    GridPlace grid;
    QRectF heading;
};

struct ArrayLayout {
    std::vector<ArrayPanel> panels;
    qreal height = 0;
    qreal matrixCell = 0; ///< the height of a cell; 0 if there is no matrix
    int leftOut = 0; ///< arrays for which there is no room
};

/// Strips lie above one another, and matrices side by side below them. A room of no height asks for the natural one.
ArrayLayout layOutArrays(const LaunchMoment& moment, const QRectF& room);

/// The heading, the overview of an array that is seen through a lens, and the numbers of the rows and columns.
void drawPanelFrame(Sketch& sketch, const LaunchMoment& moment, const ArrayPanel& panel);

namespace metrics {
constexpr qreal arrayRuler = 13;
constexpr qreal arrayHeading = 17;
} // namespace metrics

namespace type {
constexpr TextStyle arrayName{13, QFont::Bold, true};
constexpr TextStyle arrayRuler{10};
} // namespace type

} // namespace coalescope
