#include "model/analysis/comparison.h"

#include "model/memory/rules.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope {
namespace {

Exhibit exhibitOn(const UserInput& input, const GpuChoice& gpu, const Exhibit& live, const Job& job)
{
    Exhibit exhibit;
    try {
        exhibit.gpu = gpu.resolve().caption();
        const auto workload = prepareWorkload(input, gpu);
        exhibit.shown = workload->show(workload->counterpart(*live.workload, live.shown), job);
        exhibit.workload = workload;
    } catch (const InputError& error) {
        exhibit.shown.absence = error.cause();
    }
    return exhibit;
}

/// Only the GPU that stands for its generation has a short name.
std::string chartName(const Architecture& gpu)
{
    if (!gpu.shortName.empty())
        return gpu.shortName;
    return gpu.generation + " " + gpu.version.substr(gpu.cudaArch ? std::string_view("CC ").size() : 0);
}

} // namespace

std::vector<Exhibit> exhibitsOf(const Scenario& scenario, const Exhibit& live, const Job& job)
{
    std::vector<Exhibit> before;
    std::vector<Exhibit> beside;
    for (const Pane& pane : scenario.comparison) {
        Exhibit exhibit = exhibitOn(pane.pinned.value_or(scenario.input), pane.gpu, live, job);
        exhibit.role = pane.label;
        (pane.pinned ? before : beside).push_back(std::move(exhibit));
    }
    const bool after = !before.empty();
    before.push_back({live.workload, live.shown, after ? "After" : "", live.workload->gpu().caption(), after});
    before.insert(before.end(), beside.begin(), beside.end());
    return before;
}

std::vector<GenerationCost> costOnEveryGeneration(const Scenario& scenario, const Exhibit& live, const Job& job)
{
    const Architecture& current = live.workload->gpu();
    std::vector<GenerationCost> costs;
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
