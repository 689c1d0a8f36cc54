#pragma once

#include "model/advice/fix.h"
#include "model/support/job.h"

#include <functional>
#include <string>
#include <vector>

namespace coalescope {

/// The fixes that cost no more on any of the GPUs, with the most excess removed first, then the least memory. `sampled`
/// hears those found on a few blocks, before they are verified on the whole launch. `declined` gets a sentence for each
/// costly array that no fix touches because it could not be rewritten. Lanes and traces get none. Throws InputError and
/// Cancelled.
std::vector<Fix> suggestFixes(const UserInput& input, const std::vector<GpuChoice>& gpus, const Job& job = {},
                              const std::function<void(const std::vector<Fix>&)>& sampled = {},
                              std::vector<std::string>* declined = nullptr);

} // namespace coalescope
