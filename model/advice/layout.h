#pragma once

#include "model/advice/subject/rewrite.h"
#include "model/memory/swizzle.h"
#include "model/program/ir/kernel.h"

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

    bool operator==(const LayoutChange&) const = default;
};

/// An array whose layout can be changed.
struct LayoutTarget {
    ArrayInfo array;
    bool tile = false; ///< it can be padded, transposed or swizzled
    bool structs = false; ///< its elements are structs
};

/// For a kernel or a pattern; nothing for other inputs. Throws InputError if the input does not compile.
std::vector<LayoutTarget> layoutTargets(const UserInput& input, const Architecture& gpu);
/// Rewrites every access of the array. Throws InputError, saying why, where the kernel's meaning cannot be assured.
Rewrite changeLayout(const UserInput& input, const Architecture& gpu, const LayoutChange& change);

} // namespace coalescope
