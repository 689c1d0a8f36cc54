#pragma once

#include "model/memory/request.h"

#include <array>
#include <bitset>
#include <cstdint>

namespace coalescope::ir {

/// The three axes of the grid, and then one for each loop that is being folded, from the outside in.
constexpr int gridAxes = 3;
constexpr int mostAxes = gridAxes + 3;
using Axes = std::bitset<mostAxes>;

/// How a register changes from the warp that runs to those that it stands for: by `per[k]`, in every lane, for each
/// step along axis k.
struct Drift {
    std::array<std::int64_t, mostAxes> per{};
    /// For these lanes, nothing is known of a step along `strayAxes`.
    LaneMask strayLanes = 0;
    Axes strayAxes;

    Axes movingAxes() const;
    bool isStill() const { return per == decltype(per){}; }
    /// Along which it may change at all in one of these lanes.
    Axes changingAxes(LaneMask lanes) const { return movingAxes() | (strayLanes & lanes ? strayAxes : Axes()); }

    void stray(LaneMask lanes, Axes axes);
    void inheritStrays(const Drift& other) { stray(other.strayLanes, other.strayAxes); }
    void dropAxis(int axis);
};

/// `a + b * factor`, modulo 2^64.
Drift sumOf(const Drift& a, const Drift& b, std::int64_t factor);

/// How far a value may move before something about it changes.
struct Slack {
    std::uint64_t down = UINT64_MAX;
    std::uint64_t up = UINT64_MAX;

    /// None if the value is outside already.
    static Slack between(std::int64_t least, std::int64_t value, std::int64_t most);
    void tighten(const Slack& other);
};

/// The steps along each axis for which all that has run so far holds. It only ever shrinks.
class Reach {
public:
    void open(int axis, std::uint64_t steps, std::uint64_t expected);
    /// The first step is the warp that runs, so this is at least 1.
    std::uint64_t along(int axis) const { return m_axes.at(static_cast<std::size_t>(axis)).steps; }
    /// The axis would go further if each step were this many.
    std::uint64_t wantedPeriod(int axis) const { return m_axes.at(static_cast<std::size_t>(axis)).period; }
    Axes openAxes() const;

    void pin(Axes axes);
    /// The outer axes get the slack first.
    void confine(const Drift& drift, Axes ignored, Slack slack);
    /// Asks for steps that move a value by whole multiples of `modulus`. It declines, and returns false, if it takes
    /// fewer runs to stay within a stretch of `stretch`.
    bool wantPeriod(int axis, std::int64_t per, std::uint64_t modulus, std::uint64_t stretch);

private:
    struct Axis {
        std::uint64_t steps = 1;
        std::uint64_t expected = 1;
        std::uint64_t period = 1;
    };

    std::array<Axis, mostAxes> m_axes;
};

constexpr std::uint64_t longestPeriod = 4096;

constexpr std::uint64_t magnitudeOf(std::int64_t value)
{
    return value < 0 ? 0 - static_cast<std::uint64_t>(value) : static_cast<std::uint64_t>(value);
}

} // namespace coalescope::ir
