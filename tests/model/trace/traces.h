#pragma once

#include "model/memory/catalog.h"
#include "model/trace/trace.h"
#include "tests/support/suites.h"

namespace coalescope::test {

inline TraceSummary summaryOf(const std::string& text, std::string_view gpu = "sm_90", const TraceFilter& filter = {})
{
    return analyseTrace(Input::fromBytes(text, "trace"), architectureNamed(gpu), {filter});
}

inline std::vector<TraceRequest> requestsIn(const Input& input, std::string_view gpu = "sm_90",
                                            const VisitOptions& options = {})
{
    std::vector<TraceRequest> requests;
    visitTrace(input, architectureNamed(gpu), options, [&](const TraceRequest& request) {
        requests.push_back(request);
        return true;
    });
    return requests;
}

inline QString warningsOf(const TraceSummary& summary)
{
    QStringList texts;
    for (const Warning& warning : summary.warnings)
        texts << asQString(warning.text());
    return texts.join('\n');
}

/// A request file's line, whose 32 lanes start at `first`.
inline std::string requestLine(const std::string& fields, Address first, Address stride, int lanes = 32)
{
    std::string line = "{" + fields + ", \"addresses\": [";
    for (int lane = 0; lane < lanes; ++lane)
        line += (lane ? "," : "") + std::to_string(first + static_cast<Address>(lane) * stride);
    return line + "]}\n";
}

inline const std::string globalLoad = R"("space": "global", "op": "load", "width": 4)";

} // namespace coalescope::test
