#pragma once

#include "model/explain/diagnosis.h"
#include "model/memory/cachemodel.h"
#include "model/scenario/scenario.h"

namespace coalescope {

/// One memory instruction, summed over everything that ran it.
struct AccessReport {
    int id = 0;
    std::string kernel;
    std::string label;
    Place place;
    std::optional<std::uint64_t> pc;
    Instruction instruction;
    Counts counts;
    std::string unit; ///< of its cost: "sector", "wavefront"
    Selection worst; ///< its request with the most excess
    Verdict verdict = Verdict::Ideal; ///< of that request
    std::string badge;
    int part = 0;
    int parts = 1;
    bool mergeable = false;
    bool guessed = false;
    bool isInHeader = false; ///< `place.file` names it
    std::vector<Place> calls; ///< those that led to an access in a function, innermost first

    int ptxLine = 0; ///< 0 unless the input is PTX

    /// " from 17", by the call in the kernel itself; empty if the access is not in a function.
    std::string callerText() const { return calls.empty() ? "" : " from " + std::to_string(calls.back().line); }

    /// Takes the verdict from the worst request.
    void judge(const Architecture& gpu, const Request& request);
};

/// What one instruction had the tensor memory accelerator move.
struct BulkCopyReport {
    std::string label;
    Place place;
    std::uint64_t times = 0;
    std::optional<std::uint64_t> bytes;
};

/// The totals of a whole launch, table or trace.
struct Report {
    std::string arch;
    std::string gpu; ///< in words
    std::string scope; ///< "8 × 8 blocks of 32 × 8 threads"
    Totals totals;
    std::vector<AccessReport> accesses;
    std::vector<Diagnostic> warnings;
    std::optional<ReuseCounts> reuse;
    std::vector<BulkCopyReport> bulkCopies; ///< they are in no other count
    bool estimate = false; ///< from a sample of the blocks, or the part of a trace read so far

    bool hasProfilerMetrics = false; ///< Nsight Compute can measure these counts on this GPU
    /// What merging gives, from a sample of the blocks. Only where it was not asked for, and would change a count.
    std::optional<Totals> compiled;

    bool exact() const;
    /// The accesses that made requests, with the most excess first.
    std::vector<const AccessReport*> worstFirst() const;
};

} // namespace coalescope
