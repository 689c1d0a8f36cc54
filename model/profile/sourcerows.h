#pragma once

#include "model/profile/profilerow.h"

// What the source page's instructions add up to.
namespace coalescope::profiling {

/// Its columns, whole and by the kind of instruction.
std::vector<ProfileRow> instructionTotals(const ProfiledLaunch& launch, std::span<const PredictedAccess> accesses);
/// Its columns for each line that has a count on either side. `ownFile` is the path of the kernel's source, if known.
std::vector<ProfileRow> lineRows(const ProfiledLaunch& launch, std::span<const PredictedAccess> accesses,
                                 const std::string& ownFile);

} // namespace coalescope::profiling
