#pragma once

#include "model/inputs/tile/tileinput.h"
#include "model/memory/architecture.h"
#include "model/memory/elementtype.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace coalescope {

/// What an access may depend on. A change of padding or swizzle leaves all of it alone.
struct TileFrame {
    const Architecture& gpu;
    ElementType element;
    std::int64_t rows = 1;
    std::int64_t columns = 1;
    bool isColumnMajor = false;

    /// The cell that lies `along` into a row, or into a column if that is what lies together.
    TileCell inMemoryOrder(std::int64_t line, std::int64_t along) const;
    std::int64_t width() const { return isColumnMajor ? rows : columns; }
    std::int64_t elementsIn(int bytes) const { return std::max(bytes / element.bytes, 1); }
};

TileCell cellAt(std::int64_t row, std::int64_t column);

/// The elements that each thread moves.
struct ThreadValues {
    int threads = 0;
    int values = 1;
    std::function<TileCell(int thread, int value)> cellOf;
};

/// A request for each warp and each value.
std::vector<TileRequest> requestsOf(const ThreadValues& moved, const Instruction& instruction, int warpSize);
/// The same with neighbours joined into vectors of up to `widest` bytes, as a compiler joins them. Throws InputError.
std::vector<TileRequest> vectorRequestsOf(const ThreadValues& moved, Operation operation, int widest,
                                          const TileFrame& frame);

} // namespace coalescope
