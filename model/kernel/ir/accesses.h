#pragma once

#include "model/kernel/ir/program.h"

namespace coalescope::lang {

/// An access as the source has it, in one inlined call. Unrolling gives it many steps.
struct WrittenAccess {
    const Node* node = nullptr;
    std::string label;
    Span span;
    int array = -1; ///< -1 if it can be any of several
};

/// What is known about one Access step.
struct AccessNote {
    int written = 0;
    int part = 0;
    Instruction instruction;
    int array = -1;
    int alignment = 1; ///< going by the types, the address is `skew` above a multiple of this
    int skew = 0;
    int object = 0; ///< not 0: with others of this number, it is one use of a struct in memory
    bool isFixed = false; ///< volatile, atomic or written in PTX
    bool isRestricted = false; ///< no other name reaches its array
    bool mergeable = false;
};

/// Joins adjacent accesses where a compiler can prove that it may. The members of a struct that was passed by reference
/// are always joined; the others only if `apply`, and otherwise they are just marked.
void mergeAccesses(Program& program, std::vector<AccessNote>& notes, const Architecture& gpu, bool apply);

/// Gives each Access step its site, and lists the sites in the order of the program.
std::vector<AccessSite> assignSites(Program& program, const std::vector<WrittenAccess>& written,
                                    const std::vector<AccessNote>& notes);

} // namespace coalescope::lang
