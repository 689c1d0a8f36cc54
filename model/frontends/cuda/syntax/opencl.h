#pragma once

#include "model/frontends/cuda/syntax/token.h"
#include "model/support/diagnostic.h"

#include <vector>

namespace coalescope::cuda {

struct Unit;

/// If the tokens are those of an OpenCL C kernel, it puts CUDA's words in place of OpenCL's. Each keeps its place in
/// the source.
void translateOpenCl(Unit& unit, std::vector<Diagnostic>& warnings);

} // namespace coalescope::cuda
