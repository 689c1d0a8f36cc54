#pragma once

#include "model/program/fold/drift.h"
#include "model/program/run/machine.h"

#include <array>
#include <cstdint>
#include <vector>

namespace coalescope::ir {

/// Follows a warp step by step, and works out the drift of each result. Wherever a warp further along an axis might
/// take another branch, wrap around, or make a request of another cost, it shrinks the reach.
class Tracker {
public:
    /// It watches the machine's first slot.
    Tracker(const Kernel& kernel, const Machine& machine, Reach& reach);

    /// `strides` are the blocks that one step along each axis of the grid passes.
    void start(const std::array<std::int64_t, gridAxes>& strides);
    /// For the step that the machine has just run with these lanes.
    void follow(const ProgramStep& step, LaneMask active);
    Drift& driftOf(Register reg) { return m_drifts[reg]; }

private:
    /// A register as the step found it.
    struct Input {
        const WarpValue& value;
        const Drift& drift;
    };

    /// A drift as the sum of what moves a value by whole multiples of a modulus, and of the rest.
    struct Parts {
        Drift whole;
        Drift rest;
    };

    Input input(Register reg) const { return {m_machine.registers(0)[reg], m_drifts[reg]}; }
    std::int64_t at(const Input& of, int lane) const { return m_machine.shapes().at(of.value, lane); }
    LaneMask knownLanes(const Input& of) const { return m_allLanes & ~of.value.unknown; }
    void pin(const Input& of, LaneMask lanes) { m_reach.pin(of.drift.changingAxes(lanes)); }
    /// `slackOf` gives a lane's slack.
    template <typename SlackOf>
    void confine(const Drift& drift, LaneMask lanes, SlackOf slackOf);
    void confineBetween(const Input& of, std::int64_t least, std::int64_t most);

    // tracker.cpp
    Drift blended(LaneMask lanesOfA, const Drift& a, const Drift& b, LaneMask known, LaneMask active) const;
    Drift selected(const ProgramStep& step, LaneMask active);
    void followAccess(const ProgramStep& step, LaneMask active);

    // trackerarithmetic.cpp
    Drift arithmetic(const ProgramStep& step, LaneMask active);
    Drift wrapped(const ProgramStep& step, Drift drift);
    Drift product(const Input& a, const Input& b) const;
    /// Keeps each lane's `a` on its side of `b`, and returns the lanes where it is less.
    LaneMask keepOrder(const ProgramStep& step, const Input& a, const Input& b);
    void keepFromWrapping(Scalar type, const Input& of);
    /// `slackOf` is that of a lane within its stretch.
    template <typename SlackOf>
    Parts partsOf(const Input& of, std::uint64_t modulus, std::uint64_t stretch, SlackOf slackOf);
    Drift divided(const ProgramStep& step, const Input& a, std::int64_t divisor);
    Drift masked(const ProgramStep& step, const Input& a, const Input& mask);
    Drift lost(const Input& a, const Input& b) const;

    const Machine& m_machine;
    Reach& m_reach;
    const Program& m_program;
    const Kernel& m_kernel;
    LaneMask m_allLanes;
    std::vector<Drift> m_drifts; ///< by register
    std::array<std::int64_t, gridAxes> m_strides{};
};

template <typename SlackOf>
void Tracker::confine(const Drift& drift, LaneMask lanes, SlackOf slackOf)
{
    if (drift.isStill())
        return;
    // A stray lane is never asked about a step along its stray axes.
    for (const bool isStray : {false, true}) {
        Slack slack;
        const LaneMask some = lanes & (isStray ? drift.strayLanes : ~drift.strayLanes);
        for (int lane : Lanes(some))
            slack.tighten(slackOf(lane));
        if (some)
            m_reach.confine(drift, isStray ? drift.strayAxes : Axes(), slack);
    }
}

} // namespace coalescope::ir
