#pragma once

#include "model/advice/subject/rewrite.h"
#include "model/memory/counts.h"
#include "model/program/proof/equivalence.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace coalescope {

/// What a fix does on one GPU.
struct FixCost {
    std::string gpu; ///< its id
    Totals before;
    Totals after;
};

/// A rewrite or a layout that was simulated and found better.
struct Fix {
    std::string title; ///< "Set PAD to 1"
    std::string gain; ///< "224 → 0 conflicts · 896 B less memory"
    Rewrite rewrite;
    std::string source; ///< the rewritten kernel, a pattern's new index, or a tile's new layout
    std::vector<FixCost> costs; ///< on each GPU that it must hold on
    bool exact = false; ///< counted on the whole launch, with nothing unknown
    /// The parts of `rewrite.memoryBytes`, by what each is added to: an "element", a "row", or "" for the whole.
    std::map<std::string, std::int64_t> memory;
    std::optional<Equivalence> proof; ///< of a kernel: whether it still computes the same
};

/// The `gain` of a fix that has its costs and its memory.
std::string gainOf(const Fix& fix);

} // namespace coalescope
