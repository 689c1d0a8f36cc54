#pragma once

#include "model/profile/profilerow.h"

namespace coalescope::profiling {

/// All that can bear on a difference.
struct Circumstances {
    const ProfiledLaunch& launch;
    const Workload& workload;
    const Report& report;
    std::span<const PredictedAccess> accesses;
    std::string kernel; ///< the input's; empty if it has no name
    std::span<const ProfileRow> totals;
};

/// By its size, or else by its number of warps. False where either is not known.
bool isOtherLaunch(const ProfiledLaunch& launch, const Workload& workload);
/// "2 × 2 blocks of 32 × 32 threads" or "128 warps"; empty if the export gives neither.
std::string launchSizeText(const ProfiledLaunch& launch);
/// For a row that differs. A line's row needs the totals to have their causes.
Reason causeOf(const ProfileRow& row, const Circumstances& circumstances);

} // namespace coalescope::profiling
