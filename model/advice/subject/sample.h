#pragma once

#include "model/program/run/launch.h"

namespace coalescope::advice {

/// Some warps of a launch. Each is followed for a bounded number of requests.
using Warps = std::vector<RequestPosition>;

struct WeightedRequest {
    int array = -1;
    Request request;
    double weight = 0; ///< how many requests of the sample it stands for
};

/// What a launch costs, or is estimated to.
struct Outcome {
    Totals totals;
    std::vector<Diagnostic> warnings;
};

struct Sample {
    Warps warps;
    Outcome outcome; ///< scaled to the launch
    std::vector<std::uint64_t> excess; ///< for each array
    std::vector<std::int64_t> reach; ///< for each array, the end of the last byte touched, from element 0
    std::vector<WeightedRequest> requests; ///< the first distinct ones of each site
};

/// Runs warps of the first, last and middle block, as many as a fixed budget of requests allows.
Sample takeSample(const Kernel& kernel, const Job& job);
Outcome estimateOn(const Kernel& kernel, const Warps& warps, const Job& job);
Outcome countWhole(const Kernel& kernel, const Job& job);

/// Where a rewrite is meant to put the bytes of an array.
struct Move {
    static constexpr std::int64_t dropped = INT64_MIN; ///< padding, which is no part of the data
    static constexpr std::int64_t nowhere = INT64_MAX; ///< data that the new layout has no room for

    int grain = 1; ///< so many aligned bytes stay together
    std::function<std::int64_t(std::int64_t)> place; ///< of a byte, from element 0; empty if it stays
    bool checksLoads = true; ///< false where a copy replaces a reference, and so reads more fields
};

using Moves = std::map<std::string, Move>; ///< by array name

/// A digest of which thread touches which datum in which order.
struct Footprint {
    std::map<std::string, std::uint64_t> digests; ///< by array name
    std::vector<bool> siteRan;
    std::vector<Diagnostic> warnings;
};

/// The footprint that the kernel would have if its data were moved so. A `thorough` one also covers the start of the
/// other warps of the sampled blocks.
Footprint footprintOf(const Kernel& kernel, const Warps& warps, const Moves& moves, bool thorough, const Job& job);
/// The moves that leave everything where it is, with the same grain.
Moves stationary(Moves moves);

} // namespace coalescope::advice
