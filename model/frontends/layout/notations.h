#pragma once

// The readers behind `readLayout`, and what they share. Each takes all the words, and throws InputError.

#include "model/frontends/layout/layoutcursor.h"
#include "model/frontends/layout/readlayout.h"

#include <cstdint>

namespace coalescope::layout {

Layout readCute(Cursor& cursor, const LayoutContext& context);
Layout readTriton(Cursor& cursor, const LayoutContext& context);

/// The same swizzle for offsets that count elements in place of bytes.
Swizzle inElements(Swizzle onBytes, int elementBytes);
/// The swizzle on bytes that TMA calls 32B, 64B or 128B.
Swizzle swizzleOfSpan(std::int64_t bytes);
/// The bytes of an element of this many bits.
int bytesOfBits(std::int64_t bits);
std::int64_t elementsIn(std::int64_t bytes, int elementBytes);
/// Throws unless there are few enough elements.
void checkElements(const Extents& shape);
/// The axes follow one another without gaps. `order` names them from the fastest.
TileLayout denseLayout(const Extents& shape, const Extents& order);
/// The last axis first.
Extents rowMajorOrder(std::size_t rank);

} // namespace coalescope::layout
