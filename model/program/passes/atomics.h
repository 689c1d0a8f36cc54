#pragma once

#include "model/program/ir/accesses.h"

#include <vector>

namespace coalescope::ir {

/// Settles `ActingLanes::FirstIfUniform`: one lane acts for the warp only where the compiler can see that all lanes
/// have the same address.
void settleActingLanes(const Program& program, std::vector<AccessNote>& notes);

} // namespace coalescope::ir
