#pragma once

#include "model/advice/subject/subject.h"

// Other layouts for an array of structs. All throw InputError where the kernel's meaning cannot be assured.
namespace coalescope::advice {

/// One array for each scalar of the struct or, with `tileElements`, such arrays for every so many structs.
Change splitStructs(const Subject& subject, int array, std::optional<int> tileElements);
/// Adds bytes to the struct's definition and aligns it. An alignment of 0 stays as written.
Change resizeStruct(const Subject& subject, int array, int padding, int alignment);

/// Which of the array's fields holds each byte of an element; -1 for padding.
std::vector<int> fieldOfEachByte(const ArrayInfo& array);
int smallestField(const ArrayInfo& array);

} // namespace coalescope::advice
