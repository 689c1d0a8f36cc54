#pragma once

#include "model/program/ir/accesses.h"

#include <vector>

namespace coalescope::ir {

/// Says where a compiler is known to make other requests than the program does. Accesses that are only marked as
/// mergeable count too, unless `isMerged`. Where the program `isCompiled`, they are the assembler's changes. It also
/// marks the loops whose trips the Machine is to watch.
std::vector<Diagnostic> findCompilerChanges(Program& program, const AccessLog& log, bool isMerged, bool isCompiled);

} // namespace coalescope::ir
