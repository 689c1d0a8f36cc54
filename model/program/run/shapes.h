#pragma once

#include "model/memory/request.h"
#include "model/program/ir/scalar.h"

#include <vector>

namespace coalescope::ir {

/// A value in every lane: lane i holds `base` plus entry i of a shape. Kernels compute the same few shapes at ever
/// new bases, so most operations touch no lane at all.
struct WarpValue {
    std::int64_t base = 0;
    std::uint32_t shape = 0; ///< 0: the same in all lanes
    std::uint32_t cause = 0; ///< why the lanes below are unknown
    LaneMask unknown = 0;
};

using LaneValues = std::array<std::int64_t, maxLanes>;

/// Keeps each distinct shape once, and remembers the results of operations on them.
class Shapes {
public:
    /// The least and greatest entry. Entry 0 is always 0.
    struct Range {
        std::int64_t low = 0;
        std::int64_t high = 0;
        LaneMask nonZero = 0;
    };

    /// `memoBits` sizes the memory of results.
    Shapes(int lanes, int memoBits);

    std::size_t size() const { return m_ranges.size(); }
    const Range& range(std::uint32_t shape) const { return m_ranges[shape]; }
    const std::int64_t* entries(std::uint32_t shape) const { return &m_entries[shape * m_lanes]; }
    std::int64_t at(const WarpValue& value, int lane) const
    {
        return addScaled(value.base, entries(value.shape)[lane]);
    }
    /// The lanes where a bool is true.
    LaneMask truth(const WarpValue& value) const
    {
        return value.base ? ~m_ranges[value.shape].nonZero : m_ranges[value.shape].nonZero;
    }
    /// The lanes of any value that hold `wanted`.
    LaneMask lanesHolding(const WarpValue& value, std::int64_t wanted) const;
    /// Lanes that were computed one by one since the last call, as a measure of time.
    std::uint64_t takeWork();

    // The results of these have no unknown lanes.
    WarpValue intern(const LaneValues& values);
    WarpValue compute(Op op, Scalar type, const WarpValue& a, const WarpValue& b);
    /// `a` in `lanes` and `b` in the others.
    WarpValue blend(LaneMask lanes, const WarpValue& a, const WarpValue& b);
    /// The shape of `a + b * factor`.
    std::uint32_t sum(std::uint32_t a, std::uint32_t b, std::int64_t factor);

private:
    struct Memo {
        std::uint64_t kind = ~std::uint64_t{0};
        std::uint64_t shapes = 0;
        std::int64_t a = 0;
        std::int64_t b = 0;
        std::int64_t base = 0;
        std::uint32_t shape = 0;
    };

    template <typename Lane>
    WarpValue remembered(std::uint64_t kind, const WarpValue& a, const WarpValue& b, Lane lane);
    WarpValue laneByLane(Op op, Scalar type, const WarpValue& a, const WarpValue& b);
    WarpValue divide(Op op, Scalar type, WarpValue a, std::int64_t divisor);
    bool bounds(Scalar type, const WarpValue& value, std::int64_t& low, std::int64_t& high) const;
    std::uint32_t& slotOf(const std::int64_t* entries);

    std::size_t m_lanes;
    std::vector<std::int64_t> m_entries;
    std::vector<Range> m_ranges;
    std::vector<std::uint32_t> m_table; ///< open addressing; a shape plus 1
    std::vector<Memo> m_memos;
    std::uint64_t m_work = 0;
};

} // namespace coalescope::ir
