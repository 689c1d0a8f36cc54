#pragma once

#include "model/advice/subject/subject.h"

// A pattern has no declaration to edit, so its structs change through its type and its index. All throw InputError.
namespace coalescope::advice {

/// A vector type as the array of its first component, whole or in tiles.
Change splitPatternType(const Subject& subject, std::optional<int> tileElements);
/// A vector of three as the vector of four.
Change resizePatternType(const Subject& subject, int padding, int alignment);
/// An index such as `3 * i + 1`, which picks one field out of interleaved ones, as an index into that field's array.
Change separateFields(const Subject& subject);

} // namespace coalescope::advice
