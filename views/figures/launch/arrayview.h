#pragma once

#include "model/program/ir/kernel.h"
#include "views/figures/request/figure.h"

namespace coalescope {

/// An array in its logical shape, coloured by bank or sector, with the shown warp's elements marked.
/// A `thumbnail` has one line of text and no margins.
Scene composeArrayView(const ArrayInfo& array, const Picture& picture, const PictureState& frame,
                       const FigureParts& parts, const Theme& theme, const QSizeF& room, bool thumbnail = false);

/// Whether the shown request lies in an array that this view can draw.
const ArrayInfo* drawableArray(const Kernel* kernel, const Shown& shown);

} // namespace coalescope
