#pragma once

#include "model/advice/tiles/derive.h"
#include "model/support/job.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace coalescope {

/// The cost of a tile's accesses for each padding and each swizzle.
struct LayoutGrid {
    std::vector<std::string> gpus; ///< their ids
    std::string unit; ///< "wavefront"
    std::vector<std::int64_t> paddings;
    std::vector<std::vector<Swizzle>> swizzles;
    std::vector<LayoutCost> cells; ///< a row for each swizzle
    std::size_t best = 0;
    std::optional<std::size_t> current; ///< nothing for a nested layout
    std::string derivation;
};

/// Throws InputError and Cancelled.
LayoutGrid layoutGridOf(const TileInput& input, const std::vector<GpuChoice>& gpus, const Job& job = {});

/// The best layout of each kind, if it costs less than the given one and on no GPU more. The best is first.
std::vector<LayoutCost> betterLayouts(const LayoutCosts& costs, const Job& job = {});

} // namespace coalescope
