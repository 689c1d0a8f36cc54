#pragma once

#include <string>
#include <string_view>

namespace coalescope {

/// The lines that differ, with a few around them, as `diff -u` and `patch` have it. Empty if none does.
std::string unifiedDiff(std::string_view before, std::string_view after, const std::string& file);

} // namespace coalescope
