#include "model/analysis/comparison.h"

#include "model/memory/rules.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace coalescope {
namespace {

/// With an `access`, that is shown in place of the live one's counterpart.
Exhibit exhibitOn(const UserInput& input, const GpuChoice& gpu, const Exhibit& live, const Job& job,
                  std::optional<int> access = {})
{
    Exhibit exhibit;
    try {
        exhibit.gpu = gpu.resolve().caption();
        const auto workload = prepareWorkload(input, gpu);
        exhibit.shown = workload->show(access ? Selection{access, live.shown.selection.position}
                                              : workload->counterpart(*live.workload, live.shown),
                                       job);
        exhibit.workload = workload;
    } catch (const InputError& error) {
        exhibit.shown.absence = error.cause();
    }
    return exhibit;
}

/// "Line 4"; empty if the exhibit is of no access in a source.
std::string lineOf(const Exhibit& exhibit)
{
    const Kernel* kernel = exhibit.workload ? exhibit.workload->kernel() : nullptr;
    const std::optional<int> access = exhibit.shown.selection.access;
    return kernel && access ? fmt::format("Line {}", kernel->sites.at(static_cast<std::size_t>(*access)).place.line)
                            : "";
}

/// Only the GPU that stands for its generation has a short name.
std::string chartName(const Architecture& gpu)
{
    if (!gpu.shortName.empty())
        return gpu.shortName;
    if (gpu.isTeachingModel)
        return gpu.generation;
    return gpu.generation + " " + gpu.version.substr(gpu.cudaArch ? std::string_view("CC ").size() : 0);
}

} // namespace

std::vector<Exhibit> exhibitsOf(const Scenario& scenario, const Exhibit& live, const Job& job)
{
    std::vector<Exhibit> before;
    std::vector<Exhibit> beside;
    for (const Pane& pane : scenario.comparison) {
        Exhibit exhibit = exhibitOn(pane.pinned.value_or(scenario.input), pane.gpu, live, job, pane.access);
        exhibit.role = pane.access && pane.label.empty() ? lineOf(exhibit) : pane.label;
        exhibit.isOtherAccess = pane.access.has_value();
        (pane.pinned ? before : beside).push_back(std::move(exhibit));
    }
    const bool after = !before.empty();
    before.push_back({live.workload, live.shown, after ? "After" : "", live.workload->gpu().caption(), after});
    if (!after && std::any_of(beside.begin(), beside.end(), std::mem_fn(&Exhibit::isOtherAccess)))
        before.back().role = lineOf(live);
    if (!scenario.label.empty()) {
        before.back().role = scenario.label;
        before.back().isAfter = false;
    }
    before.insert(before.end(), beside.begin(), beside.end());
    return before;
}

std::vector<GenerationCost> costOnEveryGeneration(const Scenario& scenario, const Exhibit& live, const Job& job)
{
    const Architecture& current = live.workload->gpu();
    std::vector<GenerationCost> costs;
    // Its few lanes are no match for a real warp's.
    if (current.isTeachingModel)
        return costs;
    const auto addCurrent = [&] {
        const std::string name = scenario.gpu.custom.empty() ? chartName(current) : current.id;
        costs.push_back({current.id, name, countAllParts(current, live.shown), {}, true});
    };
    for (const Architecture& gpu : builtInArchitectures()) {
        job.stopIfCancelled();
        if (gpu.id == current.id && scenario.gpu.custom.empty()) {
            addCurrent();
        } else if (!gpu.shortName.empty()) {
            const Exhibit exhibit = exhibitOn(scenario.input, scenario.gpu.switchedTo(gpu.id), live, job);
            GenerationCost cost{gpu.id, gpu.shortName, {}, exhibit.shown.absence};
            if (!exhibit.shown.parts.empty()) {
                const int lanes = laneCount(exhibit.shown.request().mask);
                if (gpu.warpSize != current.warpSize && lanes != laneCount(live.shown.request().mask))
                    cost.name += fmt::format(", {}", counted(static_cast<std::uint64_t>(lanes), "lane"));
                cost.counts = countAllParts(exhibit.workload->gpu(), exhibit.shown);
            }
            costs.push_back(std::move(cost));
        }
    }
    if (!scenario.gpu.custom.empty())
        addCurrent();
    return costs;
}

Counts countAllParts(const Architecture& gpu, const Shown& shown)
{
    Counts counts;
    for (const Request& part : shown.parts)
        counts += countRequest(gpu, part);
    return counts;
}

} // namespace coalescope
