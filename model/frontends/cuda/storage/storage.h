// Storage turns a load or store of a place into steps. A place in a per-thread variable is a set of registers, and a
// place in an array becomes an access of the program. Loaded values are unknown unless the user gave the array's
// contents, and each unknown value remembers where it came from, so that a warning can name it.

#pragma once

#include "model/frontends/cuda/sema/semantics.h"
#include "model/frontends/cuda/storage/arrays.h"
#include "model/frontends/cuda/storage/checkpoints.h"
#include "model/frontends/cuda/storage/contents.h"
#include "model/frontends/cuda/storage/dataflow.h"
#include "model/frontends/cuda/storage/memoryaccesses.h"
#include "model/frontends/cuda/storage/places.h"
#include "model/frontends/cuda/storage/unknowns.h"

namespace coalescope::cuda {

/// The parts of a pass that know where values are kept: in per-thread variables, or in the kernel's arrays.
struct Storage : Semantics {
    using Semantics::Semantics;

    Unknowns unknowns{*this};
    Arrays arrays{*this};
    Contents contents{*this};
    MemoryAccesses accesses{*this};
    Places places{*this};
    Dataflow dataflow{*this};
    Checkpoints checkpoints{*this};
};

} // namespace coalescope::cuda
