#include "model/lessons/slidersolution.h"

#include "model/analysis/variations.h"
#include "model/support/error.h"
#include "model/workloads/inputtypes.h"

#include <algorithm>

namespace coalescope {

namespace {

bool canSolve(const LessonPage& page, const std::vector<SweepAxis>& sliders, const Job& job)
{
    const Variations variations(page.scenario, sliders);
    for (std::size_t state = 0; state < variations.size(); ++state) {
        job.stopIfCancelled();
        try {
            const Scenario attempt = variations.scenarioAt(state);
            // The goals alone are much quicker to check.
            if (unmetGoals(page, attempt, job).empty() && judgeChallenge(page, attempt, job).met)
                return true;
        } catch (const InputError&) {
            continue;
        }
    }
    return false;
}

} // namespace

std::vector<SweepAxis> slidersThatSolve(const LessonPage& page, const Job& job)
{
    constexpr std::size_t mostTried = 6;
    std::vector<SweepAxis> axes = possibleSliders(page.scenario);
    axes.resize(std::min(axes.size(), mostTried));
    for (const SweepAxis& axis : axes) {
        if (canSolve(page, {axis}, job))
            return {axis};
    }
    axes.resize(std::min(axes.size(), Variations::mostSliders));
    if (axes.size() > 1 && !typeOf(page.scenario.input).hasSource && canSolve(page, axes, job))
        return axes;
    return {};
}

} // namespace coalescope
