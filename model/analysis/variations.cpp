#include "model/analysis/variations.h"

#include "model/support/error.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace coalescope {

namespace {

/// A pinned pane moves with a slider unless that parameter is what sets it apart.
void setWhereEqual(Pane& pane, const std::string& parameter, std::int64_t given, std::int64_t value)
{
    const auto workload = prepareWorkload(*pane.pinned, pane.gpu);
    const std::vector<SweepAxis> axes = sweepableAxes(*pane.pinned, *workload);
    const bool hasIt
        = std::any_of(axes.begin(), axes.end(), [&](const SweepAxis& axis) { return axis.parameter == parameter; });
    if (hasIt && sweptValue(*pane.pinned, *workload, parameter) == given)
        setSweptValue(*pane.pinned, *workload, parameter, value);
}

} // namespace

Variations::Variations(Scenario scenario, std::vector<SweepAxis> sliders, std::vector<GpuChoice> gpus)
    : m_scenario(std::move(scenario))
    , m_given{prepareWorkload(m_scenario.input, m_scenario.gpu)}
    , m_sliders(std::move(sliders))
    , m_gpus(std::move(gpus))
{
    m_given.shown = m_given.workload->show(m_scenario.selection);
    if (m_gpus.empty())
        m_gpus = {m_scenario.gpu};
    if (m_sliders.size() > mostSliders || (m_sliders.size() == 2 && m_sliders[0].parameter == m_sliders[1].parameter))
        throw InputError("a page takes at most two sliders, for two different parameters");
    m_size = m_gpus.size();
    for (const SweepAxis& slider : m_sliders) {
        sweptValue(m_scenario.input, *m_given.workload, slider.parameter);
        m_size *= slider.values().size();
    }
    if (m_size > mostStates)
        throw LimitError(fmt::format("this page would have {} states, and may have {}. {}", grouped(m_size),
                                     grouped(mostStates), howToNarrow()));
}

std::string Variations::howToNarrow() const
{
    std::vector<std::string> ways;
    ways.reserve(m_sliders.size() + 1);
    for (const SweepAxis& slider : m_sliders)
        ways.push_back(fmt::format("the {} values of {} (a step helps, as in {}={}..{}:{})", slider.values().size(),
                                   slider.parameter, slider.parameter, slider.from, slider.to, 2 * slider.step));
    if (m_gpus.size() > 1)
        ways.push_back(fmt::format("the list of {} GPUs", m_gpus.size()));
    return ways.empty() ? "Choose another view" : "Narrow " + listed(ways, "or");
}

std::size_t Variations::start() const
{
    auto state = static_cast<std::size_t>(std::find(m_gpus.begin(), m_gpus.end(), m_scenario.gpu) - m_gpus.begin())
        % m_gpus.size();
    for (const SweepAxis& slider : m_sliders) {
        const std::int64_t value
            = std::clamp(sweptValue(m_scenario.input, *m_given.workload, slider.parameter), slider.from, slider.to);
        state = state * slider.values().size() + static_cast<std::size_t>((value - slider.from) / slider.step);
    }
    return state;
}

Scenario Variations::scenarioAt(std::size_t state) const
{
    Scenario varied = m_scenario;
    for (const SweepAxis& slider : std::vector(m_sliders.rbegin(), m_sliders.rend())) {
        const std::vector<std::int64_t> values = slider.values();
        const std::int64_t value = values[state % values.size()];
        state /= values.size();
        setSweptValue(varied.input, *m_given.workload, slider.parameter, value);
        for (Pane& pane : varied.comparison) {
            if (pane.pinned)
                setWhereEqual(pane, slider.parameter, sweptValue(m_scenario.input, *m_given.workload, slider.parameter),
                              value);
        }
    }
    for (Pane& pane : varied.comparison) {
        if (pane.gpu == m_scenario.gpu)
            pane.gpu = m_gpus.at(state);
    }
    varied.gpu = m_gpus.at(state);
    return varied;
}

Exhibit Variations::exhibitOf(const Scenario& varied, const Job& job) const
{
    if (m_size == 1 && m_sliders.empty() && varied.gpu == m_scenario.gpu)
        return m_given;
    Exhibit live{prepareWorkload(varied.input, varied.gpu)};
    live.shown = live.workload->show(live.workload->counterpart(*m_given.workload, m_given.shown), job);
    return live;
}

std::vector<SweepAxis> possibleSliders(const Scenario& scenario)
{
    constexpr std::int64_t stepsAbove = 8;
    const auto workload = prepareWorkload(scenario.input, scenario.gpu);
    std::vector<SweepAxis> axes = sweepableAxes(scenario.input, *workload);
    for (SweepAxis& axis : axes)
        axis.to = std::max(axis.to, sweptValue(scenario.input, *workload, axis.parameter) + stepsAbove * axis.step);
    return axes;
}

} // namespace coalescope
