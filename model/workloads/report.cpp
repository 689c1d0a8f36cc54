#include "model/workloads/report.h"

#include "model/memory/rules.h"

#include <algorithm>

namespace coalescope {

void AccessReport::judge(const Architecture& architecture, const Request& request)
{
    const Diagnosis diagnosis = diagnose(serveRequest(architecture, request));
    verdict = diagnosis.verdict;
    badge = diagnosis.badge;
}

bool Report::exact() const
{
    return !estimate && !firstThatClearsExact(warnings);
}

std::vector<const AccessReport*> Report::worstFirst() const
{
    std::vector<const AccessReport*> ranked;
    for (const AccessReport& access : accesses) {
        if (access.counts.requests > 0)
            ranked.push_back(&access);
    }
    std::stable_sort(ranked.begin(), ranked.end(), [](const AccessReport* a, const AccessReport* b) {
        const auto rank = [](const AccessReport* access) {
            return std::tuple(access->counts.excess(), access->verdict, 1 - access->counts.efficiency());
        };
        return rank(a) > rank(b);
    });
    return ranked;
}

} // namespace coalescope
