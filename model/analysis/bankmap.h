#pragma once

#include "model/analysis/comparison.h"
#include "model/memory/rules.h"

#include <cstdint>
#include <string>
#include <vector>

namespace coalescope {

/// A shared array as it lies in memory, with the bank of each cell and the lanes of one request on it.
struct BankMap {
    struct Cell {
        Address address = 0;
        int bank = 0;
        LaneMask lanes = 0;
        bool isPadding = false;
    };

    /// The banks that one cell spans.
    struct Load {
        int bank = 0;
        int words = 0; ///< that `group` wants from the busiest of them
        LaneMask lanes = 0;
    };

    std::string role;
    std::string gpu;
    std::string code; ///< the layout or the access, with the values of its parameters
    Service service;
    std::uint64_t bytes = 0; ///< of the array; 0 if that is not known
    int cellBytes = 4;
    std::vector<std::int64_t> rows; ///< those that are drawn
    std::vector<std::int64_t> columns; ///< the first element of each cell
    bool isWhole = true;
    std::vector<Cell> cells; ///< row by row
    LaneMask group = 0; ///< the lanes that are served together and take longest
    std::vector<Load> loads;
};

/// Throws InputError unless the exhibit's request goes to shared memory, and Cancelled.
BankMap bankMapOf(const Exhibit& exhibit, const Job& job = {});

} // namespace coalescope
