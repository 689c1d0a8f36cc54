#pragma once

#include "model/frontends/layout/tilelayout.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace coalescope {

/// What a notation may leave unsaid.
struct LayoutContext {
    int elementBytes = 4;
    Extents shape; ///< empty if it is not known
    std::int64_t baseBytes = 0; ///< where the tile begins
};

/// One of `tile` and `threads` is set.
struct Layout {
    std::optional<TileLayout> tile;
    std::optional<ThreadLayout> threads;
    int elementBytes = 4; ///< the text's own, if it has one
    bool statesShape = false;
};

/// Reads any of the notations in docs/tiles.md. Throws InputError, with the line and column.
Layout readLayout(std::string_view text, const LayoutContext& context);
/// Whether a text that could be anything has the marks of one of them.
bool looksLikeLayout(std::string_view text);
/// "64x64", "64 × 64" or "128". Throws InputError.
Extents parseExtents(std::string_view text);
/// "64 × 64".
std::string extentsText(const Extents& extents);

} // namespace coalescope
