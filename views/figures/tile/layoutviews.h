#pragma once

#include "model/advice/layout.h"
#include "views/scene/scene.h"

namespace coalescope {

/// The bits of an element's index, with arrows from those that are XORed onto others.
Scene composeSwizzleBits(const Swizzle& swizzle, int elementBytes, const Theme& theme, const QSizeF& room);

/// The start of an array of structs as it would lie in memory, with a colour for each field.
Scene composeStructMemory(const ArrayInfo& array, const LayoutChange& change, const Theme& theme, const QSizeF& room);

} // namespace coalescope
