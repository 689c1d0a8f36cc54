#pragma once

#include "model/scenario/scenario.h"

namespace coalescope {

/// CuTe's Swizzle<B,M,S> on an index counted in elements: bits M+S to M+S+B-1 are XORed onto bits M to M+B-1.
struct Swizzle {
    int bits = 0; ///< B; 0 is no swizzle
    int base = 0; ///< M
    int shift = 0; ///< S

    std::uint64_t apply(std::uint64_t index) const
    {
        return index ^ (index >> shift & ((std::uint64_t{1} << bits) - 1) << base);
    }
    bool operator==(const Swizzle&) const = default;
};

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

/// An input with its text rewritten.
struct Rewrite {
    UserInput input;
    std::vector<std::string> notes; ///< what else must change: the host's layout, the launch
    std::int64_t memoryBytes = 0; ///< shared memory added per block, or bytes added per element; negative if saved
};

/// For a kernel or a pattern; nothing for other inputs. Throws InputError if the input does not compile.
std::vector<LayoutTarget> layoutTargets(const UserInput& input, const Architecture& gpu);
/// Rewrites every access of the array. Throws InputError, saying why, where the kernel's meaning cannot be assured.
Rewrite changeLayout(const UserInput& input, const Architecture& gpu, const LayoutChange& change);

} // namespace coalescope
