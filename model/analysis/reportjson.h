#pragma once

#include "model/json/jsonfield.h"
#include "model/workloads/workload.h"

namespace coalescope {

// The JSON of docs/formats.md. Scripts rely on these keys.

Json totalsJson(const Totals& totals);
Json reportJson(const Report& report);
Json arraysJson(const std::vector<ArrayShape>& arrays);
/// One entry of "requests".
Json requestJson(const Architecture& gpu, const StreamedRequest& streamed);
Json architectureJson(const Architecture& gpu);

} // namespace coalescope
