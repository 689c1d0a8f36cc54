#pragma once

#include "model/analysis/comparison.h"
#include "model/workloads/inputtypes.h"
#include "tests/support/suites.h"

namespace coalescope::test {

inline Scenario patternScenario(const std::string& index, const std::string& gpu = "sm_90", Space space = Space::Global,
                                const std::string& type = "float")
{
    Scenario scenario{.gpu = {gpu}};
    scenario.input.pattern = {.space = space, .type = type, .index = index};
    return scenario;
}

inline Scenario kernelScenario(const std::string& source, const std::string& gpu = "sm_90")
{
    return {.gpu = {gpu}, .input = {.kind = InputKind::Kernel, .source = source}};
}

inline std::string h100Source(const std::string& name)
{
    return fileText(sourcePath("tests/data/h100/kernels/" + name + ".cu"));
}

inline Exhibit exhibitOf(const Scenario& scenario)
{
    Exhibit exhibit{prepareWorkload(scenario.input, scenario.gpu)};
    exhibit.shown = exhibit.workload->show(scenario.selection);
    return exhibit;
}

} // namespace coalescope::test
