#pragma once

#include "model/inputs/trace/bytes/input.h"
#include "model/profile/profilerow.h"

// Sets what Nsight Compute measured beside a report. `counters` says which of our counts each metric holds,
// `sourcerows` does the same for the source page, and `causes` looks for the reason of each difference.
namespace coalescope {

/// It points into the report that it was made from.
struct ProfileComparison {
    std::size_t launch = 0; ///< index into `Profile::launches`
    std::vector<profiling::ProfileRow> totals;
    std::vector<profiling::ProfileRow> lines;
    std::vector<std::string> notes; ///< sentences on what was chosen or left out
    std::string command; ///< collects what the export lacks; empty if it lacks nothing

    /// The totals and then the lines, without those that are void.
    std::vector<const profiling::ProfileRow*> shownRows() const;
    /// "12 of 14 counts agree; the rest are explained".
    std::string verdict() const;
    bool has(profiling::Reason::Kind kind) const;
};

/// Throws InputError, naming the input.
Profile openProfile(const Input& input);
/// "gemm<32>, 2 × 2 blocks of 32 × 32 threads".
std::string launchTitle(const ProfiledLaunch& launch);
/// The launch of the input's kernel that fits it best. Throws InputError if there is none.
std::size_t chooseLaunch(const Profile& profile, const Workload& workload, const Report& report);
/// `sourcePath` is the file that the input came from, if any.
ProfileComparison compareProfile(const Profile& profile, std::size_t launch, const Workload& workload,
                                 const Report& report, const std::string& sourcePath);

} // namespace coalescope
