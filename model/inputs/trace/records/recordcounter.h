#pragma once

#include "model/inputs/trace/records/reader.h"
#include "model/memory/countcache.h"

namespace coalescope::tracing {

std::uint64_t siteKey(const Record& record);

inline bool wastesMore(const Counts& a, const Counts& b)
{
    const auto unused
        = [](const Counts& counts) { return counts.bytesMoved - std::min(counts.bytesMoved, counts.bytesRequested); };
    return std::pair(a.excess(), unused(a)) > std::pair(b.excess(), unused(b));
}

/// Gives records their counts and hashes. One for each thread.
class RecordCounter {
public:
    explicit RecordCounter(const Architecture& gpu);

    /// Leaves the record uncounted unless the GPU runs it as it stands.
    void count(Record& record);
    /// Whether the GPU runs the request, whole or in parts. Unlike `issuedRequests`, it is quick to say no.
    bool canIssue(const Request& request);

private:
    struct Plan {
        bool direct = false;
        bool issuable = false;
        int period = 1;
    };

    const Plan& planFor(const Instruction& instruction);

    const Architecture& m_gpu;
    CountCache m_cache;
    HashIndex m_planByKind;
    std::vector<Plan> m_plans;
};

} // namespace coalescope::tracing
