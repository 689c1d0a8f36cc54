#pragma once

#include "model/program/ir/parameters.h"
#include "model/program/ir/source.h"

#include <cstdint>
#include <string_view>

namespace coalescope::cuda {

// A front end is written in the terms of the program that it builds.
using namespace ir;

struct Token {
    enum class Kind : std::uint8_t { Word, Number, Character, String, Mark, MacroEnd, End };

    Kind kind = Kind::End;
    bool startsLine = false;
    bool spaced = false; ///< white space comes before it
    bool fromMacro = false; ///< from a macro's body, so that `span` is the whole use of that macro
    bool inMacroArgument = false; ///< `span` is its own, but the macro may have repeated it
    bool expanded = false; ///< names a macro that must not be expanded again
    std::uint16_t unroll = 0; ///< the count of a `#pragma unroll` before it; the largest value if it has none
    Span span;
    std::string_view text;
    Taint taint = 0;

    bool is(std::string_view other) const { return text == other; }
    bool isWord() const { return kind == Kind::Word; }
};

} // namespace coalescope::cuda
