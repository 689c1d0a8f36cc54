#pragma once

#include "model/program/ir/program.h"

#include <string>
#include <vector>

namespace coalescope::ir {

/// An access as the source has it, in one inlined call. Unrolling gives it many steps.
struct WrittenAccess {
    std::string label;
    Span span;
    int array = -1; ///< -1 if it can be any of several
    std::vector<Span> calls; ///< those that led here, innermost first
    CounterNames counters; ///< their values are `b` and `c` of its steps
    int ptxLine = 0;
};

/// What is known about one Access step.
struct AccessNote {
    int written = 0; ///< index into `AccessLog::written`
    int part = 0;
    Instruction instruction;
    int array = -1;
    int alignment = 1; ///< going by the types, the address is `skew` above a multiple of this
    int skew = 0;
    int object = 0; ///< not 0: with others of this number, it is one use of a struct in memory
    bool isFixed = false; ///< volatile, atomic or written in PTX
    bool isRestricted = false; ///< no other name reaches its array
    bool isInAlignedArray = false; ///< the source declares the alignment of its array
    bool mergeable = false;
    ActingLanes acting = ActingLanes::All;
    bool crossesLongTrip = false; ///< it was joined with an access beyond a LongTrip step
};

inline bool mayAlias(const AccessNote& a, const AccessNote& b)
{
    if (a.instruction.space != b.instruction.space)
        return false;
    if (a.array == b.array || a.array < 0 || b.array < 0)
        return true;
    return !a.isRestricted && !b.isRestricted;
}

/// What a front end tells the passes about a program's accesses. An Access step's `target` is the index of its note.
struct AccessLog {
    std::vector<WrittenAccess> written;
    std::vector<AccessNote> notes;
};

} // namespace coalescope::ir
