#pragma once

#include "model/memory/counts.h"
#include "model/program/ir/kernel.h"
#include "model/program/ir/source.h"
#include "model/program/run/position.h"
#include "model/support/job.h"

#include <array>

namespace coalescope {

struct IssuedRequest {
    int site = 0;
    int array = -1; ///< the array that the first active lane is in
    RequestPosition position;
    int phase = 0; ///< barriers that the warp has passed
    Request request;
    std::array<std::optional<std::int64_t>, 2> counters; ///< as the site's, in the first active lane
    ir::Span barrier; ///< the last that the warp has passed
};

/// Returns false to stop the run.
using RequestVisitor = std::function<bool(const IssuedRequest&)>;

// Requests with no active lane, and those that cannot be counted (an unknown or misaligned address), are not visited
// but reported in the returned warnings. All of these throw InputError at a limit, and Cancelled.

/// One warp alone, in program order.
std::vector<Diagnostic> runWarp(const Kernel& kernel, std::uint64_t block, int warp, const RequestVisitor& visit,
                                const Job& job = {});
/// One block: its warps take turns, one request each, and wait at barriers.
std::vector<Diagnostic> runBlock(const Kernel& kernel, std::uint64_t block, const RequestVisitor& visit,
                                 const Job& job = {});

struct SiteTotals {
    Counts counts;
    Counts worstCounts; ///< of the request with the most excess; the first of equals
    RequestPosition worst;
};

struct BulkTotals {
    std::uint64_t copies = 0;
    std::uint64_t bytes = 0;
};

struct LaunchTotals {
    std::vector<SiteTotals> sites; ///< as `Kernel::sites`
    std::uint64_t blocksRun = 0; ///< fewer than the grid's in an estimate, whose counts are scaled up
    std::vector<Diagnostic> warnings; ///< from running; `Kernel::warnings` has those from compiling
    std::vector<BulkTotals> bulkCopies = {}; ///< as `Program::bulkCopies`
};

/// Counts the whole launch on all cores or, with `sampleBlocks`, estimates it from that many blocks spread over it.
LaunchTotals countLaunch(const Kernel& kernel, const Job& job = {}, std::optional<std::uint64_t> sampleBlocks = {});

} // namespace coalescope
