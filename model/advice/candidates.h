#pragma once

#include "model/advice/subject/subject.h"

#include <map>

namespace coalescope::advice {

/// A change that is worth trying. It can be made to the input, or after another change.
struct Candidate {
    /// Of the candidates of one kind for one target, only the best is offered.
    enum class Kind { Padding, Swizzle, Transposition, Fields, StructSize, Widening, Alignment, Axes };

    Kind kind = Kind::Padding;
    std::string target; ///< an array, a struct or a parameter; empty for the whole kernel
    std::function<Change(const Subject&)> make;
};

/// By target: why it could not be rewritten.
using Refusals = std::map<std::string, std::string>;

/// For the costliest arrays of the sample. Paddings and swizzles have been tried on its addresses already.
std::vector<Candidate> candidatesFor(const Subject& subject, Refusals& refusals);

} // namespace coalescope::advice
