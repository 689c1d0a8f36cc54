#pragma once

#include "model/program/proof/equivalence.h"
#include "model/scenario/scenario.h"

namespace coalescope {

/// Compares what two kernels compute, each at its own launch. Throws InputError if one is no kernel or does not
/// compile, and Cancelled.
Equivalence verifyEdit(const UserInput& old, const UserInput& now, const Architecture& gpu,
                       const ProofOptions& options = {}, const Job& job = {});

} // namespace coalescope
