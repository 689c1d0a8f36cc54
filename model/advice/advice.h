#pragma once

#include "model/advice/layout.h"
#include "model/memory/counts.h"
#include "model/support/job.h"

namespace coalescope {

/// A rewrite that was simulated and found better.
struct Fix {
    std::string title; ///< "Set PAD to 1"
    std::string gain; ///< "224 → 0 conflicts · 896 B less memory"
    Rewrite rewrite;
    std::string source; ///< the rewritten kernel, or a pattern's new index
    Totals before;
    Totals after;
    bool exact = false; ///< counted on the whole launch, with nothing unknown
    /// The parts of `rewrite.memoryBytes`, by what each is added to: an "element", a "row", or "" for the whole.
    std::map<std::string, std::int64_t> memory;
};

/// The fixes, with the most excess removed first, then the least memory. `sampled` hears those found on a few blocks,
/// before they are verified on the whole launch. `declined` gets a sentence for each costly array that no fix touches
/// because it could not be rewritten. Traces get none. Throws InputError and Cancelled.
std::vector<Fix> suggestFixes(const UserInput& input, const GpuChoice& gpu, const Job& job = {},
                              const std::function<void(const std::vector<Fix>&)>& sampled = {},
                              std::vector<std::string>* declined = nullptr);

} // namespace coalescope
