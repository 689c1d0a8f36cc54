#pragma once

#include "model/program/ir/accesses.h"
#include "model/program/ir/program.h"

#include <cstdint>
#include <map>

namespace coalescope::ir {

/// The bytes from one row to the next, for each array whose indices show rows, as `row * n + k` does.
std::map<int, std::int64_t> findPitches(const Program& program, const AccessLog& log);

} // namespace coalescope::ir
