#pragma once

#include "model/inputs/trace/records/reader.h"

#include <unordered_map>

namespace coalescope::tracing {

/// Stands for the address of a row that says its lane is inactive.
constexpr Address idleRow = ~Address{0};

/// Joins the rows of a log with one row for each thread into requests, however the threads' rows are interleaved.
/// Rows with equal `Record::scratch` belong together, and a lane's nth such row goes to the nth request.
class RowAssembler {
public:
    explicit RowAssembler(int warpSize)
        : m_fullWarp(laneRun(0, warpSize))
    {
    }

    /// Replaces the batch's records, each some adjacent rows, by the requests that are complete, in order of first row.
    void assemble(Batch& batch, bool last);

private:
    struct Open {
        Record record;
        std::string kernel;
        std::string label;
        std::uint64_t lastOffset = 0;
    };

    /// The numbers of the open requests of one key, from `first` on.
    struct Series {
        std::vector<std::uint64_t> numbers;
        std::size_t first = 0;
    };

    Open& request(std::uint64_t number) { return m_open[static_cast<std::size_t>(number - m_closed)]; }
    void add(const Record& rows, Notes& notes);
    void closeFirst(Batch& batch, std::size_t& size);

    LaneMask m_fullWarp;
    std::deque<Open> m_open;
    std::uint64_t m_closed = 0;
    std::optional<std::uint64_t> m_lastClosedOffset;
    std::unordered_map<std::uint64_t, Series> m_series;
    std::unordered_map<std::uint64_t, LaneMask> m_closedEarly; ///< the lanes that some requests had by then
};

} // namespace coalescope::tracing
