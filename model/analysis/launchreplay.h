#pragma once

// What the launch view draws from: the requests of one warp or block around the shown one, in the order of playing, and
// the arrays that they touch.

#include "model/analysis/comparison.h"
#include "model/program/run/launch.h"
#include "model/workloads/arrayshape.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace coalescope {

/// Cells of one array.
class CellSet {
public:
    void insert(ArrayCell cell) { m_words[keyOf(cell)] |= bitOf(cell); }

    bool contains(ArrayCell cell) const
    {
        const auto word = m_words.find(keyOf(cell));
        return word != m_words.end() && (word->second & bitOf(cell));
    }

private:
    static std::uint64_t keyOf(ArrayCell cell)
    {
        return (static_cast<std::uint64_t>(cell.row) << 32) + static_cast<std::uint64_t>(cell.column >> 6);
    }

    static std::uint64_t bitOf(ArrayCell cell) { return std::uint64_t{1} << (cell.column & 63); }

    std::unordered_map<std::uint64_t, std::uint64_t> m_words;
};

/// The smallest rectangle around some cells.
struct CellBox {
    ArrayCell first{INT64_MAX, INT64_MAX};
    ArrayCell last{INT64_MIN, INT64_MIN};

    bool isEmpty() const { return first.row > last.row; }

    void include(ArrayCell cell)
    {
        first = {std::min(first.row, cell.row), std::min(first.column, cell.column)};
        last = {std::max(last.row, cell.row), std::max(last.column, cell.column)};
    }

    bool contains(ArrayCell cell) const
    {
        return cell.row >= first.row && cell.row <= last.row && cell.column >= first.column
            && cell.column <= last.column;
    }
};

/// What one block touches of one array.
struct BlockShare {
    CellBox box;
    std::optional<CellSet>
        cells; ///< nothing where the block is too long to run, and `box` comes from its first and last warps

    bool contains(ArrayCell cell) const { return box.contains(cell) && (!cells || cells->contains(cell)); }
};

struct LaunchReplay {
    /// One request.
    struct Beat {
        IssuedRequest issued; ///< its `array` is an index into `arrays`, and its `site` into `labels`
        int step = 0; ///< for one beyond the last step, the number of steps
        std::uint64_t cost = 0;
    };

    /// A request of the followed warp, with those that other warps make in the same round; or a barrier.
    struct Step {
        std::optional<std::size_t> lead; ///< the beat to speak of; nothing at a barrier
        std::optional<Selection> selection; ///< nothing unless the lead can be selected
        std::uint64_t number = 0; ///< of requests or rounds so far, with this one
        ir::Span barrier; ///< where there is no lead
    };

    Exhibit exhibit;
    Follow follow = Follow::Warp;
    std::vector<ArrayShape> arrays;
    std::vector<BlockShare> shares; ///< as `arrays`; empty unless the input has blocks
    std::vector<std::string> labels;
    std::vector<Beat> beats; ///< in order
    std::vector<Step> steps; ///< never empty
    int shownStep = 0;
    bool startsLate = false; ///< there are steps before these
    bool endsEarly = false;
    std::optional<std::uint64_t> total; ///< of requests or rounds, where it is known

    const Architecture& gpu() const { return exhibit.workload->gpu(); }

    RequestPosition position() const { return exhibit.shown.selection.position.value_or(RequestPosition()); }
};

/// What is followed unless the user says otherwise: the block if its warps work together, or make just one access.
Follow usualFollow(const Workload& workload);

/// For an exhibit that has a request. Throws InputError and Cancelled.
LaunchReplay replayLaunch(const Exhibit& exhibit, std::optional<Follow> follow, const Job& job = {});

} // namespace coalescope
