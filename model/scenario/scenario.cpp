#include "model/scenario/scenario.h"

#include <algorithm>

namespace coalescope {

Architecture GpuChoice::resolve() const
{
    if (custom.empty())
        return architectureNamed(id).withModes(modes);
    return architectureFromJson(custom).withModes(modes);
}

GpuChoice GpuChoice::switchedTo(std::string_view otherId) const
{
    const Architecture& other = architectureNamed(otherId);
    return {other.id, {}, other.applicable(modes)};
}

std::vector<GpuChoice> gpusOf(const Scenario& scenario)
{
    std::vector<GpuChoice> gpus{scenario.gpu};
    for (const Pane& pane : scenario.comparison) {
        if (!pane.pinned)
            gpus.push_back(pane.gpu);
    }
    return gpus;
}

void replaceSource(Scenario& scenario, const std::string& source)
{
    UserInput& input = scenario.input;
    const std::string& old = input.source;
    const auto head = std::mismatch(old.begin(), old.end(), source.begin(), source.end()).first - old.begin();
    const auto tail
        = std::mismatch(old.rbegin(), old.rend() - head, source.rbegin(), source.rend() - head).first - old.rbegin();
    if (2 * (head + tail) < std::ssize(old)) {
        input.kernelOptions = {.merge = input.kernelOptions.merge};
        input.sourcePath.clear();
        scenario.selection = {};
        scenario.title.clear();
    }
    input.source = source;
}

std::vector<std::string*> paneLabelsOf(Scenario& scenario)
{
    std::vector<std::string*> pinned;
    std::vector<std::string*> others{&scenario.label};
    for (Pane& pane : scenario.comparison)
        (pane.pinned ? pinned : others).push_back(&pane.label);
    pinned.insert(pinned.end(), others.begin(), others.end());
    return pinned;
}

Scenario selfContained(Scenario scenario)
{
    scenario = withoutIdleInputs(std::move(scenario));
    scenario.input.trace.path.clear();
    for (Pane& pane : scenario.comparison) {
        if (pane.pinned)
            pane.pinned->trace.path.clear();
    }
    return scenario;
}

Scenario withoutIdleInputs(Scenario scenario)
{
    scenario.input = scenario.input.inUse();
    for (Pane& pane : scenario.comparison) {
        if (pane.pinned)
            pane.pinned = pane.pinned->inUse();
    }
    return scenario;
}

} // namespace coalescope
