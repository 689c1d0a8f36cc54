#pragma once

#include "model/frontends/cuda/library/coordinates.h"
#include "model/frontends/cuda/lower/lowering.h"

namespace coalescope::cuda {

/// Follows the memory instructions of an `asm` statement, and the few that lead up to their addresses and predicates.
/// Any other instruction gives unknown results.
void lowerInlinePtx(Lowering& lowering, Coordinates& coordinates, AsmNode statement);

void warnOfAsynchronousCopy(Lowering& lowering, const Node& node);

} // namespace coalescope::cuda
