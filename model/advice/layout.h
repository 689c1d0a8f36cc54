#pragma once

#include "model/advice/subject/rewrite.h"
#include "model/program/ir/kernel.h"
#include "model/relayout/swizzle.h"

namespace coalescope {

/// Another layout for one array, relative to the source as it is written.
struct LayoutChange {
    enum class Structs { AsWritten, Fields, Tiles }; ///< array of structs, struct of arrays, or tiles of both

    std::string array;

    int padding = 0; ///< elements added to each row of a tile
    bool transposed = false;
    Swizzle swizzle;

    Structs structs = Structs::AsWritten;
    int tileElements = 32; ///< for Structs::Tiles
    int structPadding = 0; ///< bytes added to the struct
    int structAlignment = 0; ///< 0: as written

    std::optional<std::int64_t> pitch; ///< of a flat array, in place of what its subscripts show

    bool operator==(const LayoutChange&) const = default;
};

/// Rewrites every access of the array. Throws InputError, saying why, where the kernel's meaning cannot be assured.
Rewrite changeLayout(const UserInput& input, const Architecture& gpu, const LayoutChange& change);

} // namespace coalescope
