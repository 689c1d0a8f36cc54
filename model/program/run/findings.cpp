#include "model/program/run/findings.h"

#include <fmt/format.h>

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace coalescope::ir {

namespace {

/// A finding is kept once for its place, so it stands for every site there: each part, and each inlined copy.
std::vector<int> withSitesAtSamePlace(const Kernel& kernel, const std::vector<int>& sites)
{
    std::set<std::pair<std::int64_t, int>> places;
    for (int site : sites)
        places.emplace(kernel.sites[site].place.line, kernel.sites[site].place.column);
    std::vector<int> all;
    for (int site = 0; site < std::ssize(kernel.sites); ++site) {
        const Place& place = kernel.sites[site].place;
        if (places.contains({place.line, place.column}))
            all.push_back(site);
    }
    return all;
}

} // namespace

void Findings::merge(const Findings& other)
{
    for (const auto& [key, finding] : other.m_found) {
        Finding& kept = m_found.try_emplace(key, finding).first->second;
        // The earliest block wins, whichever thread ran it.
        if (finding.block < kept.block)
            kept = finding;
    }
}

std::vector<Diagnostic> Findings::warnings(const Kernel& kernel) const
{
    std::vector<Diagnostic> all;
    for (const auto& [key, finding] : m_found) {
        Diagnostic warning{finding.kind,
                           finding.description.cause,
                           kernel.program->source->place(key.first),
                           {finding.description.subject}};
        if (all.size() < mostWarnings)
            warning.subject.accesses = withSitesAtSamePlace(kernel, finding.description.sites);
        addWarning(all, std::move(warning));
    }
    return all;
}

std::string laneInLaunch(const Kernel& kernel, int lane, const RequestPosition& position)
{
    std::string text = fmt::format("lane {}", lane);
    if (kernel.warpsPerBlock() > 1)
        text += fmt::format(" of warp {}", position.warp);
    if (kernel.grid.volume() > 1)
        text += fmt::format(" in block {}", position.block);
    return text;
}

} // namespace coalescope::ir
