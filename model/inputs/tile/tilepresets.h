#pragma once

#include "model/inputs/tile/threadvalues.h"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

/// A common access, by name.
struct TilePreset {
    std::string name;
    std::string group; ///< the heading that it is listed under
    std::string meaning;
    Operation operation = Operation::Load; ///< unless the user says otherwise
    /// `bytes` is 0 unless the user gave a width. Throws InputError.
    std::function<std::vector<TileRequest>(const TileFrame& frame, Operation operation, int bytes)> requests;
};

const std::vector<TilePreset>& tilePresets();
/// In any letter case. Null if there is none.
const TilePreset* findTilePreset(std::string_view name);

} // namespace coalescope
