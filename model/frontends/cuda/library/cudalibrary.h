#pragma once

#include "model/frontends/cuda/lower/lowering.h"

#include <memory>

namespace coalescope::cuda {

/// The names that CUDA and HIP give every kernel.
std::unique_ptr<Library> makeCudaLibrary(Lowering& lowering);

} // namespace coalescope::cuda
