#pragma once

#include "model/scenario/scenario.h"
#include "model/support/job.h"

#include <string>
#include <vector>

namespace coalescope {

/// The input that an installed nvcc or clang makes of a source: its PTX, with the source's text beside it. Headers are
/// looked for beside the source and then in `folders`. Throws InputError, which may be CompilerErrors, or Cancelled.
UserInput compiledInput(const UserInput& input, const GpuChoice& gpu, std::vector<std::string> folders,
                        const Job& job = {});

} // namespace coalescope
