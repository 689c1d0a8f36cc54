#pragma once

#include "model/frontends/layout/cutealgebra.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace coalescope::layout {

/// What a CuTe expression gives.
struct CuteValue {
    enum class Kind { Numbers, Layout, Swizzle, Pointer, FirstFastest, LastFastest, Element };

    Kind kind = Kind::Numbers;
    Modes modes;
    std::vector<Swizzle> swizzles; ///< in the order in which they act
    std::int64_t offset = 0;
    int elementBytes = 0; ///< of an Element, a Pointer or a Layout behind one
    bool swizzlesBytes = false; ///< they act on the pointer
    std::optional<std::int64_t> address; ///< of a Pointer, or of a Layout behind one

    static CuteValue number(std::int64_t value) { return {Kind::Numbers, {{value}}}; }

    // These throw InputError if it is of another kind.
    std::int64_t asNumber() const;
    const Modes& asNumbers() const;
    /// A shape alone is column-major.
    CuteValue asLayout() const;
};

using CuteValues = std::vector<CuteValue>;

/// `a o b o c`, from the right. Throws InputError.
CuteValue composed(const CuteValues& chain);
/// A type, function or constant of CuTe with its arguments. Nothing if the name is not known. Throws InputError.
std::optional<CuteValue> applyCuteName(std::string_view name, const CuteValues& arguments);

} // namespace coalescope::layout
