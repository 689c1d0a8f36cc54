#include "model/program/ir/kernel.h"

#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <cstdint>
#include <memory>
#include <optional>

namespace coalescope {

Kernel kernelWithLaunch(const Architecture& gpu, std::optional<Dim3> grid, std::optional<Dim3> block)
{
    Kernel kernel;
    kernel.grid = grid.value_or(Dim3());
    kernel.block = block.value_or(Dim3{static_cast<std::uint32_t>(gpu.warpSize)});
    kernel.gpu = std::make_shared<const Architecture>(gpu);

    // In floating point, because three sizes can overflow 64 bits.
    const auto volumeOf = [](const Dim3& size) { return static_cast<double>(size.x) * size.y * size.z; };
    if (volumeOf(kernel.grid) == 0)
        throw InputError("the grid is empty: each size must be at least 1");
    if (volumeOf(kernel.block) == 0)
        throw InputError("the block is empty: each size must be at least 1");
    if (volumeOf(kernel.block) > gpu.maxBlockThreads) {
        throw InputError(fmt::format("a block of {} × {} × {} threads is too large: {} allows {}", kernel.block.x,
                                     kernel.block.y, kernel.block.z, gpu.id,
                                     counted(static_cast<std::uint64_t>(gpu.maxBlockThreads), "thread")));
    }
    if (volumeOf(kernel.grid) * volumeOf(kernel.block) > static_cast<double>(ir::limits::launchThreads))
        throw InputError(
            fmt::format("the launch has more than the limit of {} threads", grouped(ir::limits::launchThreads)));
    return kernel;
}

} // namespace coalescope
