#pragma once

#include "model/advice/subject/subject.h"

namespace coalescope::advice {

/// The name of an array in the text, with the subscripts after it. `a + i` counts as `a[i]` for a flat array.
struct Mention {
    Span span; ///< from the name to the last bracket
    std::vector<Span> subscripts; ///< without their brackets
    const Node* index = nullptr; ///< the first subscript, where it is written out in live code
    bool isSum = false;
};

/// Everything that names an array.
struct Uses {
    Mention declaration;
    std::vector<Mention> mentions; ///< last first, so that a subscript comes before the access around it
    std::vector<const Node*> names;
    bool throughPointers = false; ///< some access is not a plain subscript, so only running it shows where it goes
};

/// Throws InputError where uses could be missed, or the array's address goes to code that is not in the source.
Uses usesOf(const Subject& subject, int array);
/// The same for any variable, without the judgement of pointers.
Uses usesOf(const Code& code, const Node& variable);
/// Throws InputError unless each mention has all of the array's subscripts.
void requireSubscripts(const Subject& subject, int array, const Uses& uses);
/// Throws InputError if one of the array's subscripts from `first` up to `last` has side effects.
void requirePureSubscripts(const Code& code, const Uses& uses, std::size_t first, std::size_t last);

/// The number of subscripts that reach an element.
std::size_t rankOf(const ArrayInfo& array);

} // namespace coalescope::advice
