#pragma once

// CuTe's nested layouts, and the part of its algebra that people build a tile with. All of it throws InputError.

#include "model/frontends/layout/tilelayout.h"

#include <cstdint>
#include <vector>

namespace coalescope::layout {

/// A layout, or a shape alone: then the strides mean nothing. It is one mode or a tuple.
struct Modes {
    Mode mode;
    std::vector<Modes> parts;

    bool isTuple() const { return !parts.empty(); }
    /// The parts of a tuple, or else the mode itself.
    std::vector<Modes> topLevel() const { return isTuple() ? parts : std::vector{*this}; }
    Axis flat() const;
    std::int64_t size() const;
};

Modes tupleOf(std::vector<Modes> parts);
/// `a * b`, within the limit of a layout's offsets.
std::int64_t checkedProduct(std::int64_t a, std::int64_t b);

/// The sizes of `strides` become the strides of `shape`, which must be nested alike.
Modes withStrides(Modes shape, const Modes& strides);
/// Strides without gaps, from the first mode on or from the last.
Modes compact(Modes shape, bool fromLast);
/// The same, with the parts in the order of the numbers in `order`.
Modes ordered(Modes shape, const Modes& order);

Modes flattened(const Modes& layout);
Modes coalesced(const Modes& layout);
/// `outer(inner(i))`.
Modes composition(const Modes& outer, const Modes& inner);
/// The block, and where `pattern` repeats it.
Modes logicalProduct(const Modes& block, const Modes& pattern);
/// The same, axis by axis. Raked, the copies interleave.
Modes blockedProduct(const Modes& block, const Modes& pattern, bool isRaked);
/// How often the block must be repeated along each axis to fill the shape.
Modes repeatsToFill(const Modes& block, const Modes& shape);

} // namespace coalescope::layout
