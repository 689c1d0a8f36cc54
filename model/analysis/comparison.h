// Analyses ask a workload more than one question. A comparison finds the same access on other GPUs or in a pinned
// input, sweep.h counts a range of parameter values, and reuse.h plays the requests through the caches.

#pragma once

#include "model/workloads/workload.h"

namespace coalescope {

/// A request picked out of an input on one GPU.
struct Exhibit {
    std::shared_ptr<const Workload> workload;
    Shown shown;
    std::string role; ///< "Before", "After" or the pane's own label; empty if it has none
    std::string gpu; ///< in words
    bool isAfter = false; ///< the live input, beside one that was pinned
    bool isOtherAccess = false; ///< of the live input

    std::string heading() const { return role.empty() ? gpu : role + " · " + gpu; }
};

/// The panes of a scenario in the order that they are drawn: pinned ones, the live one, then the other GPUs.
/// A pane that its GPU cannot run has no workload, and says why in `shown.absence`.
std::vector<Exhibit> exhibitsOf(const Scenario& scenario, const Exhibit& live, const Job& job = {});

/// The cost of the shown access on one generation, with all the requests that it takes there.
struct GenerationCost {
    std::string id;
    std::string name;
    std::optional<Counts> counts; ///< nothing if this GPU cannot run it
    std::string refusal;
    bool current = false;
};

std::vector<GenerationCost> costOnEveryGeneration(const Scenario& scenario, const Exhibit& live, const Job& job = {});

/// The sum over all parts of the shown access.
Counts countAllParts(const Architecture& gpu, const Shown& shown);

/// Transactions differ in size between GPUs, so global memory is compared in bytes.
inline std::uint64_t comparableCost(const Counts& counts)
{
    return counts.bytesMoved + counts.wavefronts;
}

} // namespace coalescope
