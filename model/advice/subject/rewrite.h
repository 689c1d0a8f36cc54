#pragma once

#include "model/program/proof/version.h"
#include "model/scenario/scenario.h"

#include <cstdint>
#include <string>
#include <vector>

namespace coalescope {

/// An input with its text rewritten.
struct Rewrite {
    UserInput input;
    std::vector<std::string> notes; ///< what else must change: the host's layout, the launch
    std::int64_t memoryBytes = 0; ///< shared memory added per block, or bytes added per element; negative if saved
    std::map<std::string, proof::DataMove> moves; ///< of the global arrays whose layout the host must change
};

} // namespace coalescope
