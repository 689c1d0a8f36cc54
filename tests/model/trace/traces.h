#pragma once

#include "model/inputs/trace/trace.h"
#include "model/memory/catalog.h"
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

inline std::string sampleTrace(const std::string& name)
{
    return fileText(sourcePath("tests/data/traces/" + name));
}

/// A line for each request: "global load, 4 B: 0=100 1=104", with addresses in hex and "?" after a guess.
inline QString lanesIn(const std::string& text)
{
    QStringList lines;
    for (const TraceRequest& found : requestsIn(Input::fromBytes(text))) {
        QString line = asQString(found.request.instruction.text()) + (found.guessed ? "?" : ":");
        if (found.request.mask == laneRun(0, 32))
            line += QString(" all from %1 to %2")
                        .arg(found.request.addresses[0], 0, 16)
                        .arg(found.request.addresses[31], 0, 16);
        for (int lane : Lanes(found.request.mask == laneRun(0, 32) ? 0 : found.request.mask))
            line += QString(" %1=%2").arg(lane).arg(found.request.addresses[lane], 0, 16);
        lines << line;
    }
    return lines.join('\n');
}

/// Whether requests from all over the trace are the same when fetched as when read from the start.
inline bool jumpsAgree(const Input& input)
{
    const Architecture& gpu = architectureNamed("sm_90");
    const TraceSummary summary = analyseTrace(input, gpu, {.threads = 3});
    const std::vector<TraceRequest> all = requestsIn(input);
    for (std::size_t at = all.size() - 1; at < all.size(); at -= all.size() / 7 + 1) {
        if (fetchRequest(input, gpu, all[at].locator, &summary) != all[at])
            return false;
    }
    return summary.requestsInTrace == all.size();
}

inline QString warningsOf(const TraceSummary& summary)
{
    QStringList texts;
    for (const Diagnostic& warning : summary.warnings)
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
