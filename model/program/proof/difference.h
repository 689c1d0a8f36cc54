#pragma once

#include "model/program/proof/version.h"
#include "model/support/job.h"

#include <cstdint>
#include <string>

namespace coalescope::proof {

/// What one version leaves in a cell of global memory.
struct Ending {
    const Version& version;
    const Cell* cell; ///< null if it never writes there
};

/// "out[3]" or "p[2].x".
std::string nameOfLocation(const Ending& old, const Ending& now, Location location);

/// Says where each version took the element from. It runs the two blocks that wrote it once more.
std::string explainDifference(const Ending& old, const Ending& now, Location location, int grain, std::uint64_t budget,
                              const Job& job);

} // namespace coalescope::proof
