#pragma once

#include "model/program/ir/accesses.h"

#include <vector>

namespace coalescope::ir {

/// Joins adjacent accesses where a compiler can prove that it may. The members of a struct that was passed by reference
/// are always joined; the others only if `apply`, and otherwise they are just marked.
void mergeAccesses(Program& program, std::vector<AccessNote>& notes, const Architecture& gpu, bool apply);

} // namespace coalescope::ir
