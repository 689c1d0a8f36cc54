#pragma once

#include "model/program/ir/accesses.h"

#include <vector>

namespace coalescope::ir {

/// Gives each Access step its site, and lists the sites in the order of the program.
std::vector<AccessSite> assignSites(Program& program, const AccessLog& log);

} // namespace coalescope::ir
