#include "model/program/passes/atomics.h"

#include <algorithm>
#include <set>
#include <span>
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

/// Finds the registers that can differ between the lanes of a warp.
class Divergence {
public:
    explicit Divergence(const Program& program)
        : m_diverges(static_cast<std::size_t>(program.registers))
    {
        // A loop carries what is learnt back to earlier steps, so the walk is repeated until it learns nothing.
        while (std::exchange(m_learnt, false)) {
            for (const ProgramStep& step : program.steps)
                visit(step);
        }
    }

    bool diverges(Register reg) const { return m_diverges[reg]; }

private:
    std::span<const ProgramStep* const> openFrom(int depth) const
    {
        return std::span(m_open).subspan(std::min(static_cast<std::size_t>(depth), m_open.size()));
    }

    /// Whether only some lanes may be running a construct at this depth, or deeper.
    bool isSplitFrom(int depth) const
    {
        const auto open = openFrom(depth);
        return std::any_of(open.begin(), open.end(), [this](const ProgramStep* construct) {
            return construct->op == Op::If ? diverges(construct->a) : m_unevenLoops.contains(construct);
        });
    }

    void visit(const ProgramStep& step)
    {
        if (opensConstruct(step.op))
            m_open.push_back(&step);
        else if (step.op == Op::End)
            m_open.pop_back();

        if ((step.op == Op::Keep || step.op == Op::Exit) && (diverges(step.a) || isSplitFrom(step.depth))) {
            for (const ProgramStep* left : openFrom(step.depth))
                m_learnt |= left->op == Op::Loop && m_unevenLoops.insert(left).second;
        }
        const bool isForSomeLanes = step.op == Op::Move && isSplitFrom(step.depth);
        if (step.result && !diverges(step.result)
            && (isForSomeLanes || dependsOnThread(step) || diverges(step.a) || diverges(step.b) || diverges(step.c))) {
            m_diverges[step.result] = true;
            m_learnt = true;
        }
    }

    std::vector<bool> m_diverges; ///< by register
    std::vector<const ProgramStep*> m_open; ///< by depth
    std::set<const ProgramStep*> m_unevenLoops; ///< those that lanes may leave at different trips
    bool m_learnt = true;
};

} // namespace

void settleActingLanes(const Program& program, std::vector<AccessNote>& notes)
{
    const auto isOpen = [](const AccessNote& note) { return note.acting == ActingLanes::FirstIfUniform; };
    if (std::none_of(notes.begin(), notes.end(), isOpen))
        return;
    const Divergence divergence(program);
    for (const ProgramStep& step : program.steps) {
        if (step.op == Op::Access && isOpen(notes[step.target]))
            notes[step.target].acting = divergence.diverges(step.a) ? ActingLanes::All : ActingLanes::First;
    }
}

} // namespace coalescope::ir
