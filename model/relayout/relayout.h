#pragma once

#include "model/memory/request.h"
#include "model/relayout/swizzle.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

/// Another place for each element of an array. It moves addresses, and so needs no source.
struct Relayout {
    struct Step {
        enum class Kind { Pad, Swizzle, Transpose };

        Kind kind = Kind::Pad;
        std::int64_t count = 0; ///< elements left free after each row, or the rows that are transposed
        std::int64_t width = 0; ///< of a row; 0 until it is known
        Swizzle swizzle;
    };

    std::vector<Step> steps;

    std::int64_t placeOf(std::int64_t element) const;
    /// Gives each padding that names no width the row that it finds, if there is one. Throws InputError if not.
    Relayout withRowsOf(std::int64_t width) const;
    /// How many elements an array of this many takes.
    std::int64_t lengthFor(std::int64_t elements) const;
};

/// "pad:1", "pad:8@64", "swizzle:3,3,3" or "transpose:32x32", or several with `+` between them. Throws InputError.
Relayout parseRelayout(std::string_view text);

/// A relayout of the bytes that one array has.
struct AddressMove {
    std::string name;
    Space space = Space::Shared;
    std::int64_t start = 0; ///< of element 0
    std::int64_t first = 0; ///< the lowest and the highest address that it moves
    std::int64_t last = INT64_MAX;
    int elementBytes = 1;
    Relayout relayout;
};

/// Returns the lanes whose bytes no longer lie together.
LaneMask moveAddresses(Request& request, std::span<const AddressMove> moves);

} // namespace coalescope
