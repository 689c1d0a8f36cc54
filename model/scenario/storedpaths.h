#pragma once

#include "model/scenario/scenario.h"

namespace coalescope {

/// Makes the paths of a scenario that was read from `folder` usable. The file may be a stranger's, so a path is
/// dropped, with a warning, if it names standard input, a device, a pipe or another computer.
std::vector<Diagnostic> resolveStoredPaths(Scenario& scenario, const std::string& folder);

} // namespace coalescope
