#pragma once

#include "model/analysis/comparison.h"
#include "model/program/proof/equivalence.h"

namespace coalescope {

/// One access, or one kind of access in total, in each pane of a comparison.
struct DifferenceRow {
    std::string label;
    bool total = false;
    std::vector<std::optional<Counts>> panes; ///< nothing where a pane has no such access
};

struct Differences {
    struct Heading {
        std::string role; ///< may be empty
        std::string gpu;
    };

    std::vector<Heading> headings;
    std::vector<DifferenceRow> rows;
    bool exact = true;
    std::optional<Equivalence> proof; ///< of an edited kernel against the one that was pinned before it
};

/// Counts each pane's whole input. Throws InputError and Cancelled.
Differences differencesOf(const std::vector<Exhibit>& exhibits, const Job& job = {});

} // namespace coalescope
