#pragma once

#include "model/frontends/cuda/library/coordinates.h"
#include "model/frontends/cuda/lower/lowering.h"

namespace coalescope::cuda {

/// Reads an `asm` statement with the parser and the instructions of the PTX front end. Branches are not followed.
void lowerInlinePtx(Lowering& lowering, Coordinates& coordinates, AsmNode statement);

} // namespace coalescope::cuda
