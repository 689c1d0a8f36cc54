#pragma once

#include "model/frontends/cuda/context/compilation.h"

#include <optional>
#include <string>
#include <vector>

namespace coalescope::cuda {

struct KernelChoice {
    std::optional<FunctionNode> function; ///< nothing for a fragment
    std::vector<std::string> names; ///< of every kernel in the source
};

/// The kernel that the options name, or else the first that is launched, or else the first. Throws InputError.
KernelChoice chooseKernel(Compilation& compilation);

} // namespace coalescope::cuda
