#include "model/analysis/differences.h"

#include <fmt/format.h>

namespace coalescope {
namespace {

/// What an access is called in every pane, though its text and its width may differ between them.
std::string familyOf(const Workload& workload, const AccessReport& access)
{
    const Kernel* kernel = workload.kernel();
    if (kernel && access.place.file != indexField && kernel->sites.size() > static_cast<std::size_t>(access.parts)) {
        const int array = kernel->sites[static_cast<std::size_t>(access.id)].array;
        return fmt::format("{} {}", access.instruction.verb(),
                           array < 0 ? "" : kernel->arrays[static_cast<std::size_t>(array)].name);
    }
    if (workload.traceSummary() || workload.tile())
        return fmt::format("{} {} {}", access.kernel, access.label, access.pc.value_or(0));
    return "";
}

} // namespace

Differences differencesOf(const std::vector<Exhibit>& exhibits, const Job& job)
{
    Differences differences;
    std::map<std::string, std::size_t> rowOfKey;
    std::vector<DifferenceRow> totals;
    std::map<std::string, std::size_t> totalOfKey;
    for (std::size_t pane = 0; pane < exhibits.size(); ++pane) {
        differences.headings.push_back({exhibits[pane].role, exhibits[pane].gpu});
        if (!exhibits[pane].workload)
            continue;
        const auto add
            = [&](std::vector<DifferenceRow>& rows, std::size_t row, const std::string& label, const Counts& counts) {
                  if (row == rows.size())
                      rows.push_back({label, &rows == &totals, std::vector<std::optional<Counts>>(exhibits.size())});
                  rows[row].panes[pane] = rows[row].panes[pane].value_or(Counts()) += counts;
              };
        const Report report = exhibits[pane].workload->analyze({job.cancel});
        differences.exact = differences.exact && report.exact();
        std::map<std::string, int> seen;
        for (const AccessReport& access : report.accesses) {
            const std::string family = familyOf(*exhibits[pane].workload, access);
            seen[family] += access.part == 0 ? 1 : 0;
            const std::string key = fmt::format("{} {}", family, seen[family]);
            add(differences.rows, rowOfKey.try_emplace(key, differences.rows.size()).first->second,
                fmt::format("{} {}", access.instruction.verb(), access.label), access.counts);
            const std::string kind
                = fmt::format("All {} {}s", nameOf(access.instruction.space), nameOf(access.instruction.operation));
            add(totals, totalOfKey.try_emplace(kind, totals.size()).first->second, kind, access.counts);
        }
    }
    if (differences.rows.size() > totals.size())
        differences.rows.insert(differences.rows.begin(), totals.begin(), totals.end());
    return differences;
}

} // namespace coalescope
