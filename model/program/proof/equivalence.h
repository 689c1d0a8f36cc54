#pragma once

#include "model/program/proof/version.h"
#include "model/support/job.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace coalescope {

/// Whether two kernels leave the same in global memory: from the same inputs, by the same operations.
struct Equivalence {
    std::optional<bool> same; ///< nothing if that cannot be told
    std::string why; ///< in sentences
    bool differsOnlyInRounding = false; ///< sums of floats have the same terms in another order
    bool agreesSoFar = false; ///< the launch was too large, and the blocks that ran agree

    /// "The same", "Not the same" or "Cannot tell".
    std::string verdict() const
    {
        if (!same)
            return "Cannot tell";
        return *same ? "The same" : "Not the same";
    }
};

struct ProofOptions {
    /// About ten seconds.
    static constexpr std::uint64_t fullBudget = 500'000'000;
    /// A small part of a second, for a check that nobody asked to wait for.
    static constexpr std::uint64_t quickBudget = 4'000'000;

    std::uint64_t budget = fullBudget; ///< for each version, in steps of one lane
    std::map<std::string, proof::DataMove> moves; ///< by the name of a global array
};

/// Both were compiled to keep their values. Throws Cancelled.
Equivalence proveSame(const Kernel& old, const Kernel& now, const ProofOptions& options, const Job& job = {});

} // namespace coalescope
