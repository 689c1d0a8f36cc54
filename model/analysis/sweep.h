#pragma once

#include "model/workloads/workload.h"

namespace coalescope {

constexpr std::size_t mostSweepPoints = 10'000;

/// A parameter and the values that it takes. Besides a kernel's own, "base" is a pattern's start or a shift of a table
/// of lanes, in bytes.
struct SweepAxis {
    std::string parameter;
    std::int64_t from = 0;
    std::int64_t to = 0;
    std::int64_t step = 1;

    /// Throws InputError if there are none or too many.
    std::vector<std::int64_t> values() const;
    bool operator==(const SweepAxis&) const = default;
};

/// Reads "NAME=FROM..TO[:STEP]". Throws InputError.
SweepAxis parseSweepAxis(std::string_view text);
/// An axis with a useful range for each thing that can be swept.
std::vector<SweepAxis> sweepableAxes(const UserInput& input, const Workload& workload);
/// The value that the parameter has now.
std::int64_t sweptValue(const UserInput& input, const Workload& workload, const std::string& parameter);
void setSweptValue(UserInput& input, const Workload& workload, const std::string& parameter, std::int64_t value);

enum class Metric {
    Cost,
    Transactions,
    Sectors,
    Lines,
    BytesMoved,
    Wavefronts,
    Conflicts,
    Excess,
    Efficiency,
    Requests
};

inline constexpr std::array metricNames{"cost",       "transactions", "sectors", "lines",      "bytes_moved",
                                        "wavefronts", "conflicts",    "excess",  "efficiency", "requests"};

/// Efficiency is in percent. Over global and shared memory together, it is the ideal cost over the actual.
double measure(Metric metric, const Counts& counts);

struct SweepPoint {
    std::int64_t x = 0;
    std::int64_t y = 0; ///< the second parameter, if there is one
    std::optional<Totals> totals; ///< nothing where the input is refused
    /// By access in the source, with its parts summed. Of many, only the first few and a few that vary are kept.
    std::vector<std::pair<std::string, Counts>> accesses;
    bool exact = true;
    std::string refusal;
};

struct SweepRun {
    std::string gpu; ///< its id
    std::vector<SweepPoint> points; ///< x runs fastest
    std::size_t accessesLeftOut = 0;
    std::string gpuName; ///< in words
};

struct Sweep {
    SweepAxis x;
    std::optional<SweepAxis> y;
    std::vector<SweepRun> runs; ///< one for each GPU
    std::vector<Diagnostic> warnings;
};

/// With `sampleBlocks`, each point is an estimate. Throws InputError if no point can be counted, and Cancelled.
Sweep runSweep(const UserInput& input, const std::vector<GpuChoice>& gpus, const SweepAxis& x,
               const std::optional<SweepAxis>& y, std::optional<std::uint64_t> sampleBlocks, const Job& job = {});

} // namespace coalescope
