#include "model/program/fold/drift.h"

#include "model/program/ir/scalar.h"

#include <algorithm>
#include <numeric>

namespace coalescope::ir {

Axes Drift::movingAxes() const
{
    Axes axes;
    for (std::size_t axis = 0; axis < per.size(); ++axis)
        axes[axis] = per[axis] != 0;
    return axes;
}

void Drift::stray(LaneMask lanes, Axes axes)
{
    if (lanes && axes.any()) {
        strayLanes |= lanes;
        strayAxes |= axes;
    }
}

void Drift::dropAxis(int axis)
{
    per.at(static_cast<std::size_t>(axis)) = 0;
    if (strayAxes.reset(static_cast<std::size_t>(axis)).none())
        strayLanes = 0;
}

Drift sumOf(const Drift& a, const Drift& b, std::int64_t factor)
{
    Drift sum = a;
    for (std::size_t axis = 0; axis < sum.per.size(); ++axis)
        sum.per[axis] = addScaled(a.per[axis], b.per[axis], factor);
    sum.inheritStrays(b);
    return sum;
}

Slack Slack::between(std::int64_t least, std::int64_t value, std::int64_t most)
{
    if (value < least || value > most)
        return {0, 0};
    return {static_cast<std::uint64_t>(addScaled(value, least, -1)),
            static_cast<std::uint64_t>(addScaled(most, value, -1))};
}

void Slack::tighten(const Slack& other)
{
    down = std::min(down, other.down);
    up = std::min(up, other.up);
}

void Reach::open(int axis, std::uint64_t steps, std::uint64_t expected)
{
    m_axes.at(static_cast<std::size_t>(axis)) = {steps, expected};
}

Axes Reach::openAxes() const
{
    Axes axes;
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis)
        axes[axis] = m_axes[axis].steps > 1;
    return axes;
}

void Reach::pin(Axes axes)
{
    for (std::size_t axis = 0; axes.any() && axis < m_axes.size(); ++axis)
        m_axes[axis].steps = axes[axis] ? 1 : m_axes[axis].steps;
}

void Reach::confine(const Drift& drift, Axes ignored, Slack slack)
{
    for (std::size_t axis = 0; axis < m_axes.size(); ++axis) {
        const std::uint64_t stride = magnitudeOf(drift.per[axis]);
        if (stride == 0 || ignored[axis])
            continue;
        std::uint64_t& left = drift.per[axis] < 0 ? slack.down : slack.up;
        const std::uint64_t further = std::min(m_axes[axis].steps - 1, left / stride);
        m_axes[axis].steps = further + 1;
        left -= further * stride;
    }
}

bool Reach::wantPeriod(int index, std::int64_t per, std::uint64_t modulus, std::uint64_t stretch)
{
    Axis& axis = m_axes.at(static_cast<std::size_t>(index));
    const std::uint64_t period = modulus / std::gcd(magnitudeOf(per), modulus);
    const std::uint64_t stretches = axis.expected / std::max<std::uint64_t>(stretch / magnitudeOf(per), 1);
    if (period > std::min(stretches, longestPeriod))
        return false;
    axis.period = std::min(std::lcm(axis.period, period), longestPeriod + 1);
    return true;
}

} // namespace coalescope::ir
