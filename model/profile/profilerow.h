#pragma once

#include "model/inputs/profile/profile.h"
#include "model/profile/counters.h"
#include "model/profile/prediction.h"

#include <cmath>
#include <optional>
#include <string>
#include <vector>

namespace coalescope::profiling {

/// Why a measured count is not the predicted one.
struct Reason {
    enum class Kind {
        OtherLaunch,
        OtherKernel,
        OtherGpu,
        Estimate,
        Joined,
        Spills,
        InRegisters,
        IdleInstructions,
        OtherTraffic,
        AsyncCopies,
        MissingCounter,
        OtherLine,
        Inexact,
        Unknown
    };

    Kind kind = Kind::Unknown;
    bool isCertain = false; ///< the numbers bear it out; otherwise they only fit it
    std::string text; ///< whole sentences

    /// "joined accesses", or "probably spills".
    std::string brief() const;
    /// Its name in JSON.
    std::string_view id() const;
    bool operator==(const Reason&) const = default;
};

/// One number of a profile beside ours.
struct ProfileRow {
    std::string metric; ///< as Nsight Compute names it
    Quantity quantity;
    MetricValue measured;
    double predicted = 0;
    Extra extra = Extra::None;
    bool isPartial = false; ///< of two counters that are added up, the export has one
    Place place; ///< line 0 for a total. The file is empty for the kernel's own
    std::vector<PredictedAccess> accesses; ///< that it counts
    std::optional<Reason> cause; ///< if it differs

    bool matches(double value) const { return std::abs(value - measured.value) <= measured.rounding * (1 + 1e-6); }
    bool agrees() const { return matches(predicted); }
    /// Neither side has any access of its kind.
    bool isVoid() const { return accesses.empty() && measured.value == 0; }
};

/// A row with those of `accesses` that the quantity counts, and their sum.
inline ProfileRow rowOf(std::string metric, const Quantity& quantity, MetricValue measured,
                        std::span<const PredictedAccess> accesses)
{
    ProfileRow row{std::move(metric), quantity, measured, quantity.valueIn(sumOf(accesses, quantity))};
    for (const PredictedAccess& access : accesses) {
        if (access.isIn(quantity))
            row.accesses.push_back(access);
    }
    return row;
}

} // namespace coalescope::profiling
