// The drift of each arithmetic result. Sums and products by a constant carry a drift along. A division or a mask takes
// it apart, and anything else loses it.

#include "model/program/fold/tracker.h"

#include <algorithm>
#include <bit>
#include <cstdint>

namespace coalescope::ir {

namespace {

/// 64-bit values are compared and divided only while they stay this near to 0, so that no difference wraps.
constexpr std::int64_t farthest = std::int64_t{1} << 61;

std::int64_t signExtended(Scalar type, std::int64_t bits)
{
    const int spare = 64 - 8 * bytesOf(type);
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(bits) << spare) >> spare;
}

/// What a bit of the mask does to a change in that bit of the other operand.
std::int64_t passedBy(Op op, bool bit)
{
    if (op == Op::Xor)
        return bit ? -1 : 1;
    return bit == (op == Op::And) ? 1 : 0;
}

} // namespace

Drift Tracker::lost(const Input& a, const Input& b) const
{
    Drift result;
    result.inheritStrays(a.drift);
    result.inheritStrays(b.drift);
    result.stray(m_allLanes, a.drift.movingAxes() | b.drift.movingAxes());
    return result;
}

Drift Tracker::arithmetic(const ProgramStep& step, LaneMask active)
{
    const Input a = input(step.a);
    const Input b = input(step.b);
    // A warp further along might divide by zero.
    if (divides(step.op) && !isFloat(step.type))
        pin(b, active);
    if ((a.drift.isStill() && b.drift.isStill()) || isFloat(step.type) || step.type == Scalar::Bool)
        return lost(a, b);
    const bool isByConstant = b.drift.isStill() && !b.value.shape && !b.drift.strayLanes;
    const bool isByBits = isByConstant && b.value.base >= 0 && b.value.base < std::min(8 * bytesOf(step.type), 61);
    switch (step.op) {
    case Op::Add:
    case Op::Sub: return wrapped(step, sumOf(a.drift, b.drift, step.op == Op::Add ? 1 : -1));
    case Op::Reinterpret: return wrapped(step, a.drift);
    case Op::Mul: return wrapped(step, product(a, b));
    case Op::Shl: return isByBits ? wrapped(step, sumOf({}, a.drift, std::int64_t{1} << b.value.base)) : lost(a, b);
    case Op::Shr: return isByBits ? divided(step, a, std::int64_t{1} << b.value.base) : lost(a, b);
    case Op::Div:
    case Op::Rem:
        return isByConstant && b.value.base > 0 && b.value.base < farthest ? divided(step, a, b.value.base)
                                                                           : lost(a, b);
    case Op::And:
    case Op::Or:
    case Op::Xor: {
        const bool isMaskFirst
            = a.drift.isStill() || (!b.drift.isStill() && magnitudeOf(a.value.base) < magnitudeOf(b.value.base));
        return isMaskFirst ? masked(step, b, a) : masked(step, a, b);
    }
    default: break;
    }
    if (!isComparison(step.op) && step.op != Op::Min && step.op != Op::Max)
        return lost(a, b);
    const LaneMask less = keepOrder(step, a, b);
    Drift result;
    if (!isComparison(step.op))
        result = blended(step.op == Op::Min ? less : ~less, a.drift, b.drift, knownLanes(a) & knownLanes(b), active);
    result.inheritStrays(a.drift);
    result.inheritStrays(b.drift);
    return result;
}

/// In 64 bits a drift holds modulo 2^64, as addresses do. A narrower value must not wrap on the way.
Drift Tracker::wrapped(const ProgramStep& step, Drift drift)
{
    if (bytesOf(step.type) == 8)
        return drift;
    for (std::int64_t& per : drift.per)
        per = signExtended(step.type, per);
    const std::int64_t values = std::int64_t{1} << (8 * bytesOf(step.type));
    const std::int64_t least = isSigned(step.type) ? -values / 2 : 0;
    confineBetween({input(step.result).value, drift}, least, least + values - 1);
    return drift;
}

Drift Tracker::product(const Input& a, const Input& b) const
{
    const bool isFactorFirst = !a.value.shape && (a.drift.isStill() || b.value.shape);
    const Input& factor = isFactorFirst ? a : b;
    if (factor.value.shape)
        return lost(a, b);
    Drift result = sumOf({}, isFactorFirst ? b.drift : a.drift, factor.value.base);
    result.inheritStrays(factor.drift);
    result.stray(m_allLanes, factor.drift.movingAxes());
    return result;
}

void Tracker::keepFromWrapping(Scalar type, const Input& of)
{
    if (bytesOf(type) == 8)
        confineBetween(of, isSigned(type) ? -farthest : 0, farthest);
}

LaneMask Tracker::keepOrder(const ProgramStep& step, const Input& a, const Input& b)
{
    keepFromWrapping(step.type, a);
    keepFromWrapping(step.type, b);
    const auto near = [&](const Input& of, int lane) {
        const std::int64_t value = at(of, lane);
        return value < 0 && step.type == Scalar::U64 ? farthest + 1 : std::clamp(value, -farthest - 1, farthest + 1);
    };
    LaneMask less = 0;
    for (int lane : Lanes(m_allLanes))
        less |= evaluate(Op::Less, step.type, at(a, lane), at(b, lane)) ? laneBit(lane) : 0;
    confine(sumOf(a.drift, b.drift, -1), knownLanes(a) & knownLanes(b), [&](int lane) {
        const std::int64_t gap = near(a, lane) - near(b, lane);
        if (step.op == Op::LessEqual)
            return gap <= 0 ? Slack::between(INT64_MIN, gap, 0) : Slack::between(1, gap, INT64_MAX);
        if (gap < 0)
            return Slack::between(INT64_MIN, gap, -1);
        return Slack::between(step.op == Op::Equal || step.op == Op::NotEqual ? 1 : 0, gap, INT64_MAX);
    });
    return less;
}

template <typename SlackOf>
Tracker::Parts Tracker::partsOf(const Input& of, std::uint64_t modulus, std::uint64_t stretch, SlackOf slackOf)
{
    Parts parts;
    parts.rest.inheritStrays(of.drift);
    for (std::size_t axis = 0; axis < mostAxes; ++axis) {
        const std::int64_t per = of.drift.per[axis];
        if (magnitudeOf(per) % modulus == 0)
            parts.whole.per[axis] = per;
        else if (m_reach.wantPeriod(static_cast<int>(axis), per, modulus, stretch))
            parts.rest.stray(m_allLanes, Axes().set(axis));
        else
            parts.rest.per[axis] = per;
    }
    confine(parts.rest, knownLanes(of), slackOf);
    return parts;
}

/// For Div, Rem and Shr.
Drift Tracker::divided(const ProgramStep& step, const Input& a, std::int64_t divisor)
{
    keepFromWrapping(step.type, a);
    // A shift rounds down. The others round towards 0, so they see a negative number in a mirror.
    const bool roundsDown = step.op == Op::Shr;
    if (!roundsDown)
        confine(a.drift, knownLanes(a), [&](int lane) {
            return at(a, lane) < 0 ? Slack::between(INT64_MIN, at(a, lane), 0)
                                   : Slack::between(0, at(a, lane), INT64_MAX);
        });
    const auto modulus = static_cast<std::uint64_t>(divisor);
    Parts parts = partsOf(a, modulus, modulus, [&](int lane) {
        const std::int64_t rest = roundsDown ? at(a, lane) & (divisor - 1) : at(a, lane) % divisor;
        return at(a, lane) < 0 && !roundsDown ? Slack::between(1 - divisor, rest, 0)
                                              : Slack::between(0, rest, divisor - 1);
    });
    if (step.op == Op::Rem)
        return parts.rest;
    for (std::int64_t& per : parts.whole.per)
        per /= divisor;
    parts.whole.inheritStrays(parts.rest);
    return parts.whole;
}

/// The high bits of a mask are all alike, and so is a run of its low bits. A drift passes through both.
Drift Tracker::masked(const ProgramStep& step, const Input& a, const Input& mask)
{
    const LaneMask lanes = knownLanes(mask);
    const std::int64_t first = lanes ? signExtended(step.type, at(mask, firstLane(lanes))) : 0;
    const bool highBit = first < 0;
    const bool lowBit = (first & 1) != 0;
    std::uint64_t unlikeHigh = 0;
    std::uint64_t unlikeLow = 0;
    for (int lane : Lanes(lanes)) {
        const auto bits = static_cast<std::uint64_t>(signExtended(step.type, at(mask, lane)));
        unlikeHigh |= highBit ? ~bits : bits;
        unlikeLow |= lowBit ? ~bits : bits;
    }
    if (unlikeHigh >= farthest)
        return lost(a, mask);
    const std::uint64_t modulus = std::uint64_t{1} << std::bit_width(unlikeHigh);
    const std::uint64_t stretch = std::uint64_t{1} << std::countr_zero(unlikeLow | modulus);
    const Parts parts = partsOf(a, modulus, stretch, [&](int lane) {
        const std::uint64_t rest = static_cast<std::uint64_t>(at(a, lane)) & (stretch - 1);
        return Slack{rest, stretch - 1 - rest};
    });
    Drift result = sumOf(sumOf({}, parts.whole, passedBy(step.op, highBit)), parts.rest, passedBy(step.op, lowBit));
    result.inheritStrays(mask.drift);
    result.stray(m_allLanes, mask.drift.movingAxes());
    return result;
}

} // namespace coalescope::ir
