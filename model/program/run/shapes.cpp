#include "model/program/run/shapes.h"

#include <algorithm>
#include <utility>

namespace coalescope::ir {

Shapes::Shapes(int lanes, int memoBits)
    : m_lanes(static_cast<std::size_t>(lanes))
    , m_table(64)
    , m_memos(std::size_t{1} << memoBits)
{
    intern({});
}

std::uint64_t Shapes::takeWork()
{
    return std::exchange(m_work, 0);
}

LaneMask Shapes::lanesHolding(const WarpValue& value, std::int64_t wanted) const
{
    if (value.base == wanted)
        return ~m_ranges[value.shape].nonZero;
    LaneMask lanes = 0;
    for (int lane = 0; value.shape && lane < static_cast<int>(m_lanes); ++lane)
        lanes |= at(value, lane) == wanted ? laneBit(lane) : 0;
    return lanes;
}

std::uint32_t& Shapes::slotOf(const std::int64_t* wanted)
{
    // Even and odd lanes have a hash each, so that the processor can work on both at once.
    std::array<std::uint64_t, 2> hashes{1, 2};
    for (std::size_t lane = 0; lane < m_lanes; ++lane)
        hashes[lane % 2] = mixed(hashes[lane % 2], static_cast<std::uint64_t>(wanted[lane]));
    for (std::size_t slot = hashOfAll(hashes[0], hashes[1]);; ++slot) {
        std::uint32_t& found = m_table[slot & (m_table.size() - 1)];
        if (!found || std::equal(wanted, wanted + m_lanes, entries(found - 1)))
            return found;
    }
}

WarpValue Shapes::intern(const LaneValues& values)
{
    m_work += 2 * m_lanes;
    LaneValues offsets;
    for (std::size_t lane = 0; lane < m_lanes; ++lane)
        offsets[lane] = addScaled(values[lane], values[0], -1);
    if (size() * 2 > m_table.size()) {
        m_table.assign(m_table.size() * 4, 0);
        for (std::uint32_t shape = 0; shape < size(); ++shape)
            slotOf(entries(shape)) = shape + 1;
    }
    std::uint32_t& slot = slotOf(offsets.data());
    if (!slot) {
        Range range;
        for (std::size_t lane = 0; lane < m_lanes; ++lane) {
            range.low = std::min(range.low, offsets[lane]);
            range.high = std::max(range.high, offsets[lane]);
            range.nonZero |= LaneMask{offsets[lane] != 0} << lane;
        }
        m_entries.insert(m_entries.end(), offsets.begin(), offsets.begin() + static_cast<std::ptrdiff_t>(m_lanes));
        m_ranges.push_back(range);
        slot = static_cast<std::uint32_t>(size());
    }
    return {values[0], slot - 1};
}

template <typename Lane>
WarpValue Shapes::remembered(std::uint64_t kind, const WarpValue& a, const WarpValue& b, Lane lane)
{
    const std::uint64_t shapes = std::uint64_t{a.shape} << 32 | b.shape;
    Memo& memo = m_memos[mixed(mixed(mixed(kind, shapes << 8), a.base), b.base) & (m_memos.size() - 1)];
    if (memo.kind != kind || memo.shapes != shapes || memo.a != a.base || memo.b != b.base) {
        LaneValues values;
        for (int i = 0; i < static_cast<int>(m_lanes); ++i)
            values[i] = lane(i);
        const WarpValue result = intern(values);
        memo = {kind, shapes, a.base, b.base, result.base, result.shape};
    }
    return {memo.base, memo.shape};
}

std::uint32_t Shapes::sum(std::uint32_t a, std::uint32_t b, std::int64_t factor)
{
    const auto lane = [&](int i) { return addScaled(entries(a)[i], entries(b)[i], factor); };
    return remembered(static_cast<std::uint64_t>(Op::Index), {0, a}, {factor, b}, lane).shape;
}

WarpValue Shapes::blend(LaneMask lanes, const WarpValue& a, const WarpValue& b)
{
    // Only the distance between the bases shapes the result, which leaves room in the key for the lanes.
    const WarpValue moved{addScaled(a.base, b.base, -1), a.shape};
    const auto lane = [&](int i) { return lanes & laneBit(i) ? at(moved, i) : entries(b.shape)[i]; };
    WarpValue result
        = remembered(static_cast<std::uint64_t>(Op::Select), moved, {static_cast<std::int64_t>(lanes), b.shape}, lane);
    result.base = addScaled(result.base, b.base);
    return result;
}

WarpValue Shapes::laneByLane(Op op, Scalar type, const WarpValue& a, const WarpValue& b)
{
    const std::uint64_t kind = static_cast<std::uint64_t>(op) | static_cast<std::uint64_t>(type) << 8;
    return remembered(kind, a, b, [&](int i) { return evaluate(op, type, at(a, i), at(b, i)); });
}

/// False where the lanes are too far apart to be ordered as signed numbers.
bool Shapes::bounds(Scalar type, const WarpValue& value, std::int64_t& low, std::int64_t& high) const
{
    constexpr std::int64_t far = std::int64_t{1} << 61;
    const Range& range = m_ranges[value.shape];
    if (isFloat(type) || range.low < -far || range.high > far || value.base < -far || value.base > far)
        return false;
    low = value.base + range.low;
    high = value.base + range.high;
    return type != Scalar::U64 || low >= 0;
}

/// Whole multiples of the divisor are taken off first, so that the remembered result serves every base.
WarpValue Shapes::divide(Op op, Scalar type, WarpValue a, std::int64_t divisor)
{
    const std::int64_t whole = (a.base + m_ranges[a.shape].low) / divisor;
    a.base -= whole * divisor;
    if (a.base + m_ranges[a.shape].high < divisor)
        return op == Op::Div ? WarpValue{whole} : WarpValue{a.base, a.shape};
    WarpValue result = laneByLane(op, bytesOf(type) == 8 ? Scalar::I64 : type, a, {divisor});
    result.base += op == Op::Div ? whole : 0;
    return result;
}

WarpValue Shapes::compute(Op op, Scalar type, const WarpValue& a, const WarpValue& b)
{
    if (!a.shape && !b.shape)
        return {evaluate(op, type, a.base, b.base)};
    std::int64_t aLow = 0;
    std::int64_t aHigh = 0;
    std::int64_t bLow = 0;
    std::int64_t bHigh = 0;
    if (!bounds(type, a, aLow, aHigh) || !bounds(type, b, bLow, bHigh))
        return laneByLane(op, type, a, b);
    if (aHigh < bLow || aLow > bHigh || (op == Op::Less && aLow == bHigh) || (op == Op::LessEqual && aHigh == bLow)) {
        if (isComparison(op))
            return {evaluate(op, type, a.base, b.base)};
        if (op == Op::Min || op == Op::Max)
            return (aHigh < bLow) == (op == Op::Min) ? WarpValue{a.base, a.shape} : WarpValue{b.base, b.shape};
    }
    if (isComparison(op))
        return laneByLane(op, Scalar::I64, {a.base - b.base, a.shape}, {0, b.shape});
    if (!b.shape && aLow >= 0 && b.base > 0) {
        if (divides(op))
            return divide(op, type, a, b.base);
        if (op == Op::Shr && b.base < 31)
            return divide(Op::Div, type, a, std::int64_t{1} << b.base);
        if (op == Op::And && b.base < INT32_MAX && std::has_single_bit(static_cast<std::uint64_t>(b.base) + 1))
            return divide(Op::Rem, type, a, b.base + 1);
    }
    return laneByLane(op, type, a, b);
}

} // namespace coalescope::ir
