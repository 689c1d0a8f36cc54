#pragma once

#include "model/inputs/trace/records/tracerequest.h"
#include "model/support/diagnostic.h"

#include <unordered_map>
#include <vector>

namespace coalescope {

namespace tracing {
struct Index;
}

/// "request file", "CSV trace", "Accel-Sim trace", "NVBit log" or "CUTracer trace".
std::string_view nameOf(TraceFormat format);

/// All launches of one name.
struct TraceKernel {
    SharedText name;
};

/// Requests whose lanes have the same offsets from one another and the same alignment, and so the same cost.
struct TracePattern {
    std::uint64_t requests = 0;
    TraceSample example; ///< the first
};

struct TraceInstruction {
    TraceSite site;
    Counts counts;
    std::uint64_t guessedRequests = 0;
    TraceSample worst; ///< the first with the most excess, then the most unused bytes
    std::vector<TracePattern> patterns; ///< the most frequent first
    std::uint64_t unlistedRequests = 0; ///< those whose pattern came after the list was full
};

/// A run of consecutive requests.
struct TraceInterval {
    std::uint64_t first = 0; ///< request numbers
    std::uint64_t last = 0;
    Counts transfers; ///< global and local memory
    Counts banks; ///< shared and constant memory
    TraceSample worst;
};

/// The requests of one space that cost this many transactions or wavefronts.
struct TraceBar {
    Space space = Space::Global;
    std::uint64_t cost = 0;
    std::uint64_t requests = 0;
    TraceSample example;
};

struct TraceCharts {
    std::vector<TraceInterval> costOverTrace; ///< at most 512, with equally many requests in all but the last
    std::vector<TraceSample> addressOverTime; ///< at most 2,048, in order; plot against `locator.number`
    std::uint64_t oneInEvery = 1; ///< the share of the requests that `addressOverTime` has
    std::vector<TraceBar> histogram; ///< by space, then cost
};

/// What a trace comes to on one GPU, under one filter. Its size is bounded.
struct TraceSummary {
    TraceFormat format = TraceFormat::RequestFile;
    bool complete = false; ///< false for a result on the way
    std::uint64_t requestsInTrace = 0; ///< request numbers are below this
    Totals totals;
    std::vector<TraceKernel> kernels; ///< in order of appearance, with those that the filter leaves out
    std::vector<TraceInstruction> instructions; ///< in order of appearance; their counts add up to `totals`
    TraceCharts charts;
    std::vector<Diagnostic> warnings;

    std::unordered_map<std::uint64_t, std::size_t> instructionByKey;
    std::shared_ptr<const tracing::Index> index; ///< for jumping to a request; null until complete

    bool exact() const;
    /// The position in `instructions` of the one that a request was counted under.
    std::optional<std::size_t> instructionOf(const TraceSite& site) const;
    /// Positions in `instructions`: the most excess transactions or wavefronts first, then the most unused bytes.
    std::vector<std::size_t> rankedByWaste() const;
};

} // namespace coalescope
