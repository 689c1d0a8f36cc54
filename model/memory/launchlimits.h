#pragma once

#include "model/memory/architecture.h"
#include "model/support/diagnostic.h"
#include "model/support/dim3.h"

#include <cstdint>
#include <vector>

namespace coalescope {

/// What a launch asks of the GPU.
struct LaunchNeeds {
    Dim3 grid;
    Dim3 block;
    std::uint64_t staticSharedBytes = 0;
    std::uint64_t dynamicSharedBytes = 0;
    std::uint64_t constantBytes = 0;
    std::uint64_t boundThreads = 0; ///< from `__launch_bounds__`; 0 if there is none
};

/// Why the kernel would not compile or start on this GPU. It can still be counted, so these are remarks.
std::vector<Diagnostic> brokenLaunchLimits(const Architecture& gpu, const LaunchNeeds& needs);

} // namespace coalescope
