#pragma once

#include "model/memory/architecture.h"

#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

/// The counter of Nsight Compute that measures one of our counts.
struct ProfilerMetric {
    std::string_view count; ///< its key in a report: "requests", "transactions", "wavefronts" or "conflicts"
    std::string name; ///< two counters are joined by " + "
};

/// Nsight Compute reads NVIDIA's GPUs from Volta on.
bool hasProfilerMetrics(const Architecture& gpu);
/// None for constant memory and for matrix instructions, which these counters do not cover alone.
std::vector<ProfilerMetric> profilerMetricsOf(const Instruction& instruction);

} // namespace coalescope
