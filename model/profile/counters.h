#pragma once

#include "model/inputs/profile/profile.h"
#include "model/profile/prediction.h"

#include <string>
#include <vector>

// The metrics of Nsight Compute that we can predict.
namespace coalescope::profiling {

/// What a counter sees besides the requests and their addresses.
enum class Extra { None, IdleInstructions, OtherTraffic };

struct Counter {
    std::vector<std::string> names; ///< several are added up
    Quantity quantity;
    Extra extra = Extra::None;
};

/// Where several count the same, the best comes first.
const std::vector<Counter>& counters();
/// Theirs, and `spillMetric`.
const MetricNames& metricNames();

constexpr std::string_view spillMetric = "derived__local_spilling_requests";
/// The wavefronts that the addresses need, which Nsight Compute finds by patching the kernel.
constexpr std::string_view addressedWavefrontsMetric = "memory_l1_wavefronts_shared";

/// The command that measures the requests and the cost of these accesses, and any spills.
std::string commandToCollect(std::span<const PredictedAccess> accesses, const std::string& kernel);

} // namespace coalescope::profiling
