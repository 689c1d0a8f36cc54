#pragma once

#include "model/json/jsonfield.h"
#include "model/profile/profilecomparison.h"

// A comparison with a profile, in words and as JSON.
namespace coalescope {

/// "shared load wavefronts", or "line 13: shared wavefronts".
std::string rowTitle(const profiling::ProfileRow& row);
/// "12,288" or "11.5"; "≈ 65,540" where the export has rounded a count.
std::string measuredText(const profiling::ProfileRow& row);
std::string predictedText(const profiling::ProfileRow& row);

std::string profileText(const ProfileComparison& comparison, const Profile& profile);
/// Adds the keys of docs/profiles.md, which scripts rely on.
void addProfileJson(Json& root, const ProfileComparison& comparison, const Profile& profile);

} // namespace coalescope
