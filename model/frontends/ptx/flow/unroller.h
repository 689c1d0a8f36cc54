// The assembler unrolls a short loop, and then joins the shared accesses of neighbouring trips. That changes the counts
// only for a loop that walks through shared memory in steps of under 16 bytes, so no other loop is touched here.
#pragma once

#include "model/frontends/ptx/syntax/module.h"

#include <vector>

namespace coalescope::ptx {

struct UnrolledBody {
    Body body;
    std::vector<Statement> stillWalking; ///< an access of each such loop that is too long to be sure of
};

UnrolledBody unrollNarrowWalks(Body body);

} // namespace coalescope::ptx
