#pragma once

#include "model/analysis/comparison.h"
#include "model/analysis/sweep.h"

#include <string>
#include <vector>

namespace coalescope {

/// The states that a page's sliders and its GPU switch can be in. The last slider runs fastest, and the GPU slowest.
class Variations {
public:
    static constexpr std::size_t mostSliders = 2;
    static constexpr std::size_t mostStates = 2500;

    /// Without `gpus`, the scenario's own is used. Throws InputError, which for too many states says what to narrow.
    Variations(Scenario scenario, std::vector<SweepAxis> sliders, std::vector<GpuChoice> gpus = {});

    const std::vector<SweepAxis>& sliders() const { return m_sliders; }
    const std::vector<GpuChoice>& gpus() const { return m_gpus; }
    std::size_t size() const { return m_size; }
    /// The state nearest to the scenario as it was given.
    std::size_t start() const;
    Scenario scenarioAt(std::size_t state) const;
    /// The access that the given scenario shows, in that of a state. Throws InputError and Cancelled.
    Exhibit exhibitOf(const Scenario& varied, const Job& job = {}) const;
    /// "Narrow stride, which has 33 values, …".
    std::string howToNarrow() const;

private:
    Scenario m_scenario;
    Exhibit m_given;
    std::vector<SweepAxis> m_sliders;
    std::vector<GpuChoice> m_gpus;
    std::size_t m_size = 1;
};

/// What could be a slider, each with room on both sides of its value. Throws InputError.
std::vector<SweepAxis> possibleSliders(const Scenario& scenario);

} // namespace coalescope
