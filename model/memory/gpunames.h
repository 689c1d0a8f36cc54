#pragma once

#include "model/memory/architecture.h"

#include <span>
#include <string_view>

namespace coalescope {

/// The GPU that people or their tools call by this name: "SM 90", "compute_90a", "NVIDIA A100-SXM4-80GB" or
/// "gfx90a:xnack-". Null if there is none. A word that could name another chip is never passed over.
const Architecture* gpuAnsweringTo(std::string_view name, std::span<const Architecture> gpus);

} // namespace coalescope
