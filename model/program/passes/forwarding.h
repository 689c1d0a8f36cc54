#pragma once

#include "model/program/ir/accesses.h"

#include <vector>

namespace coalescope::ir {

/// Finds the loads whose value is still in a register, because the thread has just loaded or stored it, and the stores
/// that the next one overwrites. They are removed if `apply`, and otherwise marked as mergeable.
void forwardValues(Program& program, std::vector<AccessNote>& notes, bool apply);

} // namespace coalescope::ir
