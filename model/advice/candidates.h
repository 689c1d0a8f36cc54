#pragma once

#include "model/advice/subject/subject.h"

#include <deque>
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

/// One input on each GPU that a fix must hold on.
using Subjects = std::deque<Subject>;

/// For the costliest arrays of the sample. Paddings and swizzles have been tried on its addresses already.
std::vector<Candidate> candidatesFor(const Subjects& subjects, Refusals& refusals);

} // namespace coalescope::advice
