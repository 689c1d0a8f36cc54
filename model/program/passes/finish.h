#pragma once

#include "model/program/ir/accesses.h"

#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace coalescope::ir {

struct FinishOptions {
    enum class Merging : std::uint8_t { None, Mark, Apply };

    Merging merging = Merging::Mark;
    bool keepDivisions = false; ///< also those that reach no address, so that a division by zero is reported
    bool isCompiled = false; ///< only the assembler is still to come
};

/// What the passes learn on the way.
struct FinishedProgram {
    std::vector<AccessSite> sites;
    std::vector<Diagnostic> warnings;
    Taint steeringParameters = 0; ///< those that reach an address or a condition
    std::set<int> steeringArrays; ///< the same for arrays whose values are loaded
    std::map<int, std::int64_t> pitches; ///< in bytes, by array
};

/// Runs every pass on a program that a Builder has written, and leaves it ready for the Machine.
FinishedProgram finishProgram(Program& program, AccessLog log, const Architecture& gpu, FinishOptions options);

} // namespace coalescope::ir
