// A trace can be larger than memory, so it is streamed. `bytes` unpacks it, the ChunkReader cuts it into runs of whole
// lines, and a reader from `formats` turns each into `records`. The Pipeline does this on several threads, and hands
// the requests on in order, to the SummaryBuilder or to a visitor.

#pragma once

#include "model/inputs/trace/bytes/input.h"
#include "model/inputs/trace/summary.h"
#include "model/memory/architecture.h"
#include "model/relayout/relayout.h"
#include "model/support/diagnostic.h"
#include "model/support/job.h"

/// Request files and recorded traces. docs/traces.md describes the formats.
/// Everything here throws InputError for input that is refused, and Cancelled once its job is cancelled.
namespace coalescope {

/// What an input is, told from its content. With neither `format` nor `refusal`, it is nothing that is known here.
struct TraceKind {
    std::optional<TraceFormat> format;
    std::string refusal; ///< why this, which is recognised, cannot be analysed
    std::string architectureId; ///< the trace's own, if it states one, which may be one that is not known here
};

/// Reads the first bytes only. Throws if the input cannot be read at all.
TraceKind identifyTrace(const Input& input);

struct AnalysisOptions {
    TraceFilter filter;
    int threads = 0; ///< 0: every core. The result does not depend on it.
    /// The result so far, a few times a second. Callbacks come from any thread, one call at a time.
    std::function<void(const TraceSummary&)> onPartial;
    /// Every request that passes the filter, in input order: for a stream, which may allow no second pass.
    std::function<void(const TraceRequest&)> onRequest;
    Relayout relayout; ///< of shared memory, in bytes
};

TraceSummary analyseTrace(const Input& input, const Architecture& gpu, const AnalysisOptions& options = {},
                          const Job& job = {});

struct VisitOptions {
    TraceFilter filter;
    TraceLocator from;
    /// Any complete summary of this input. With it, reading an uncompressed file starts close to `from`.
    /// Far into a log without PCs, only the warp of `from` then has the positions and keys of its sites.
    const TraceSummary* summary = nullptr;
    Relayout relayout; ///< as for an analysis
};

/// Calls `visitor` on this thread for each request in input order, until it returns false.
/// Returns the warnings about what was read.
std::vector<Diagnostic> visitTrace(const Input& input, const Architecture& gpu, const VisitOptions& options,
                                   const std::function<bool(const TraceRequest&)>& visitor, const Job& job = {});

/// Nothing if the trace has no such request, or this GPU cannot run it. `{number}` is a locator too.
std::optional<TraceRequest> fetchRequest(const Input& input, const Architecture& gpu, const TraceLocator& locator,
                                         const TraceSummary* summary = nullptr, const Job& job = {},
                                         const Relayout& relayout = {});

} // namespace coalescope
