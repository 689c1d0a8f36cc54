#pragma once

#include "model/inputs/tile/placedtile.h"
#include "views/scene/sketch.h"

#include <QRectF>

namespace coalescope {

constexpr qreal tileBitsHeight = 104;

/// The bits of an element's offset before and after the swizzles, with arrows from those that are XORed into others.
void drawTileBits(Sketch& sketch, const PlacedTile& tile, int rowBytes, const QRectF& room);

} // namespace coalescope
