// Triton's GPU dialect gives each tensor and buffer a layout, in its type. Only those types are read.
#pragma once

#include "model/inputs/tile/tileinput.h"

#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

bool isTtgir(std::string_view text);

struct TtgirLayout {
    std::string label; ///< "shared1 32x64xf16"
    TileInput tile;
};

/// Buffers first, each with the loads and stores that the file makes of it. A layout over threads becomes an access to
/// a plain tile. Throws InputError.
std::vector<TtgirLayout> layoutsOfTtgir(std::string_view text);

} // namespace coalescope
