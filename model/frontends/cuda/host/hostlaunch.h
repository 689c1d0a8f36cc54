#pragma once

#include "model/frontends/cuda/context/compilation.h"

#include <optional>

namespace coalescope::cuda {

/// As much of a `<<<…>>>` as could be worked out.
struct HostLaunch {
    struct Size {
        std::optional<Dim3> extents;
        Taint taint = 0; ///< the parameters that it follows from
    };

    Size grid;
    Size block;
    std::uint64_t sharedBytes = 0; ///< dynamic; 0 if it is not known
    Symbols templateArguments;
    Values arguments; ///< only the type counts of one that is no constant
};

/// Runs the host code as far as the first launch of `kernel`.
HostLaunch findLaunch(Compilation& compilation, FunctionNode kernel);

} // namespace coalescope::cuda
