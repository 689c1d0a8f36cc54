// The picture of a request. A figure stacks one pane for each Picture, and gives each a heading, a diagram
// (diagrams.h), a caption and a legend. It is a pure function of the pictures, the moment of the animation, the theme
// and the room.

#pragma once

#include "views/figures/request/picture.h"
#include "views/scene/page.h"

namespace coalescope {

/// One picture, or several above one another, laid out by `composePage`.
Scene composeFigure(const std::vector<Picture>& pictures, const PictureState& frame, const FigureParts& parts,
                    const Theme& theme, const QSizeF& room);

/// The last step of the longest animation.
int lastStepOf(const std::vector<Picture>& pictures);

/// What a hotspot stands for, for a tooltip. `x` is where the pointer is.
QString describeHotspot(const Hotspot& spot, const Picture& picture, qreal x);

} // namespace coalescope
