#pragma once

#include "model/inputs/trace/formats/formats.h"

namespace coalescope::tracing {

/// The files that make up a trace, in order, and what the first readable one is.
struct TraceFiles {
    std::vector<Input> files;
    Recognition first;
    bool listed = false; ///< they come from a folder or a list, so a bad one is skipped
};

TraceFiles traceFilesOf(const Input& input);

} // namespace coalescope::tracing
