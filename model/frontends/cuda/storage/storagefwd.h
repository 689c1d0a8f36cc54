#pragma once

#include "model/frontends/cuda/sema/semantics.h"

namespace coalescope::cuda {

// The classes of this folder refer to one another, so they are declared ahead.
class Arrays;
class Checkpoints;
class Contents;
class Dataflow;
class MemoryAccesses;
class Places;
class Unknowns;
struct Storage;

} // namespace coalescope::cuda
