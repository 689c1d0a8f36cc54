#pragma once

#include "model/program/ir/kernel.h"
#include "model/support/job.h"

namespace coalescope {

/// Counting would take hours. A sample of the blocks can still be counted.
struct LaunchTooLarge : LimitError {
    using LimitError::LimitError;
};

/// Throws LaunchTooLarge if running this many blocks would pass the limit, as judged from a few warps.
void checkLaunchWork(const Kernel& kernel, std::uint64_t blocks, const Job& job);

} // namespace coalescope
