// Triton keeps each compiled kernel in a folder of its cache: NAME.ptx, and beside it NAME.json with its launch.
#pragma once

#include "model/program/ir/kerneloptions.h"

#include <string>
#include <vector>

namespace coalescope {

struct CachedKernel {
    std::string label; ///< its name, and what tells it from others of that name
    std::string path; ///< of its PTX
};

/// In a folder and in the folders directly inside it, by name. Empty if there is no PTX. Throws InputError.
std::vector<CachedKernel> cachedKernelsIn(const std::string& folder);

/// Sets the block and the shared memory, if Triton's metadata lies beside this PTX file. Throws InputError.
void applyTritonMetadata(KernelOptions& options, const std::string& path, std::string_view ptx);

} // namespace coalescope
