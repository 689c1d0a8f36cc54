#include "model/program/passes/atomics.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace coalescope::ir {

namespace {

bool dependsOnThread(const ProgramStep& step)
{
    if (step.op == Op::Special)
        return step.number < static_cast<int>(Coordinate::BlockX) || step.number == static_cast<int>(Coordinate::Lane);
    return step.op == Op::Unknown || step.op == Op::Gather || step.op == Op::Shuffle;
}

/// By register: whether it can differ between the lanes of a warp.
std::vector<bool> divergentRegisters(const Program& program)
{
    std::vector<bool> diverges(static_cast<std::size_t>(program.registers));
    // A loop carries a value back to earlier steps, so the walk is repeated until it learns nothing.
    for (bool learnt = true; std::exchange(learnt, false);) {
        std::vector<bool> splits; ///< by depth: whether only some lanes run this construct
        for (const ProgramStep& step : program.steps) {
            if (opensConstruct(step.op))
                splits.push_back(step.op == Op::If && diverges[step.a]);
            else if (step.op == Op::End)
                splits.pop_back();
            const bool isForSomeLanes = step.op == Op::Move
                && std::find(splits.begin() + std::min<std::ptrdiff_t>(step.depth, std::ssize(splits)), splits.end(),
                             true)
                    != splits.end();
            if (step.result && !diverges[step.result]
                && (isForSomeLanes || dependsOnThread(step) || diverges[step.a] || diverges[step.b]
                    || diverges[step.c])) {
                diverges[step.result] = true;
                learnt = true;
            }
        }
    }
    return diverges;
}

} // namespace

void settleActingLanes(const Program& program, std::vector<AccessNote>& notes)
{
    const auto isOpen = [](const AccessNote& note) { return note.acting == ActingLanes::FirstIfUniform; };
    if (std::none_of(notes.begin(), notes.end(), isOpen))
        return;
    const std::vector<bool> diverges = divergentRegisters(program);
    for (const ProgramStep& step : program.steps) {
        if (step.op == Op::Access && isOpen(notes[step.target]))
            notes[step.target].acting = diverges[step.a] ? ActingLanes::All : ActingLanes::First;
    }
}

} // namespace coalescope::ir
