#pragma once

// Edits of a tile's layout, as sliders make them. Each writes the layout anew as CuTe prints it.

#include "model/inputs/tile/placedtile.h"

#include <functional>
#include <optional>

namespace coalescope {

/// The input with another layout. Its accesses stay as they are.
TileInput withLayout(TileInput input, const TileLayout& layout);

/// Nothing while the text cannot be read.
std::optional<TileLayout> layoutOf(const TileInput& input);

/// A nested layout keeps its axes, unless the shape, the order or the padding is changed.
void changePlainly(TileInput& input, const std::function<void(PlainLayout&)>& change);
/// A notation that states no shape stays as it is written.
void setTileShape(TileInput& input, const Extents& shape);

} // namespace coalescope
