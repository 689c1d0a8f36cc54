// The passes in their order. Merging comes before the launch's values are put in, so that it proves only what a
// compiler could. All that follows it is for speed alone.

#include "model/program/passes/finish.h"

#include "model/program/passes/atomics.h"
#include "model/program/passes/doubts.h"
#include "model/program/passes/forwarding.h"
#include "model/program/passes/merge.h"
#include "model/program/passes/optimizer.h"
#include "model/program/passes/pitches.h"
#include "model/program/passes/sites.h"

#include <vector>

namespace coalescope::ir {

FinishedProgram finishProgram(Program& program, AccessLog log, const Architecture& gpu, FinishOptions options)
{
    FinishedProgram finished;
    removeDeadSteps(program, options.keepDivisions);

    // Every step that is left can reach an access.
    for (const ProgramStep& step : program.steps) {
        finished.steeringParameters |= step.taint;
        if (step.op == Op::Unknown) {
            const std::vector<int>& arrays = program.causes[step.target].arrays;
            finished.steeringArrays.insert(arrays.begin(), arrays.end());
        }
    }

    finished.pitches = findPitches(program, log);
    settleActingLanes(program, log.notes);
    if (options.merging != FinishOptions::Merging::None) {
        const bool apply = options.merging == FinishOptions::Merging::Apply;
        forwardValues(program, log.notes, apply);
        mergeAccesses(program, log.notes, gpu, apply);
        finished.warnings = findCompilerChanges(program, log, apply, options.isCompiled);
    }
    finished.sites = assignSites(program, log);

    foldGivenValues(program);
    removeDeadSteps(program, options.keepDivisions);
    hoistInvariants(program);
    link(program);
    return finished;
}

} // namespace coalescope::ir
