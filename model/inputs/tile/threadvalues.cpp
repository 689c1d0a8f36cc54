#include "model/inputs/tile/threadvalues.h"

#include "model/support/error.h"
#include "model/text/wording.h"

#include <bit>
#include <map>
#include <utility>

namespace coalescope {

namespace {

/// (line, along).
std::pair<int, int> memoryOrderOf(TileCell cell, const TileFrame& frame)
{
    return frame.isColumnMajor ? std::pair(cell.column, cell.row) : std::pair(cell.row, cell.column);
}

/// The distinct values, in the order in which those of thread 0 lie in memory.
std::vector<int> sortedValues(const ThreadValues& moved, const TileFrame& frame)
{
    std::map<std::pair<int, int>, int> byPlace;
    for (int value = 0; value < moved.values; ++value)
        byPlace.emplace(memoryOrderOf(moved.cellOf(0, value), frame), value);
    std::vector<int> values;
    values.reserve(byPlace.size());
    for (const auto& [place, value] : byPlace)
        values.push_back(value);
    return values;
}

bool formsVectors(const ThreadValues& moved, const std::vector<int>& values, int length, const TileFrame& frame)
{
    if (std::ssize(values) % length)
        return false;
    for (int thread = 0; thread < moved.threads; ++thread) {
        for (int i = 0; i < std::ssize(values); ++i) {
            const auto [line, along] = memoryOrderOf(moved.cellOf(thread, values[i - i % length]), frame);
            if (along % length
                || memoryOrderOf(moved.cellOf(thread, values[i]), frame) != std::pair(line, along + i % length))
                return false;
        }
    }
    return true;
}

} // namespace

TileCell cellAt(std::int64_t row, std::int64_t column)
{
    // Whatever is cut off here lies outside any tile.
    const auto narrowed = [](std::int64_t value) {
        return static_cast<std::int32_t>(std::clamp<std::int64_t>(value, -(1 << 30), 1 << 30));
    };
    return {narrowed(row), narrowed(column)};
}

TileCell TileFrame::inMemoryOrder(std::int64_t line, std::int64_t along) const
{
    return isColumnMajor ? cellAt(along, line) : cellAt(line, along);
}

std::vector<TileRequest> requestsOf(const ThreadValues& moved, const Instruction& instruction, int warpSize)
{
    std::vector<TileRequest> requests;
    for (int first = 0; first < moved.threads; first += warpSize) {
        for (int value = 0; value < moved.values; ++value) {
            if (requests.size() == mostRequestsOfUse)
                throw LimitError("an access may make at most " + counted(mostRequestsOfUse, "request"));
            TileRequest& request = requests.emplace_back(
                TileRequest{instruction, laneRun(0, std::min(warpSize, moved.threads - first))});
            for (int lane : Lanes(request.mask))
                request.cells[lane] = moved.cellOf(first + lane, value);
        }
    }
    return requests;
}

std::vector<TileRequest> vectorRequestsOf(const ThreadValues& moved, Operation operation, int widest,
                                          const TileFrame& frame)
{
    const std::vector<int> values = sortedValues(moved, frame);
    auto length = static_cast<int>(std::bit_floor(static_cast<std::uint64_t>(frame.elementsIn(widest))));
    while (length > 1 && !formsVectors(moved, values, length, frame))
        length /= 2;
    const ThreadValues vectors{moved.threads, static_cast<int>(values.size()) / length, [&](int thread, int vector) {
                                   return moved.cellOf(thread, values[static_cast<std::size_t>(vector) * length]);
                               }};
    return requestsOf(vectors, {Space::Shared, operation, length * frame.element.bytes}, frame.gpu.warpSize);
}

} // namespace coalescope
