#include "model/program/ir/kernel.h"

#include "model/program/ir/limits.h"
#include "model/program/ir/program.h"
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

void noteInventedLaunch(Kernel& kernel, bool hasGrid, bool hasBlock, const Place& place)
{
    // A block size alone is a whole launch for a kernel that never asks which block it is.
    const auto& uses = kernel.program->usesBlockIndex;
    kernel.launchInvented = !hasBlock || (!hasGrid && (uses[0] || uses[1] || uses[2]));
    if (!kernel.launchInvented)
        return;
    std::string_view missing = "launch";
    if (hasGrid)
        missing = "block size";
    else if (hasBlock)
        missing = "grid";
    addWarning(kernel.warnings,
               {Diagnostic::Kind::Invented,
                fmt::format("the {} is not given, so {} of {} is assumed", missing, hasGrid ? "a block" : "1 block",
                            counted(kernel.block.volume(), "thread")),
                place});
}

void noteArraysAndAtomics(Kernel& kernel, const KernelOptions& options)
{
    for (const auto& given : options.contents) {
        const auto isIt = [&](const ArrayInfo& array) { return array.name == given.first; };
        if (std::none_of(kernel.arrays.begin(), kernel.arrays.end(), isIt))
            addWarning(kernel.warnings,
                       {Diagnostic::Kind::Remark,
                        fmt::format("contents were given for {}, which is not an array here", inQuotes(given.first))});
    }
    for (const AccessSite& site : kernel.sites) {
        if (site.acting != ActingLanes::All) {
            const char* others = site.acting == ActingLanes::First ? "the whole warp" : "all that have its address";
            addWarning(
                kernel.warnings,
                {Diagnostic::Kind::Remark,
                 fmt::format("the compiler lets one lane update {} for {}, so only those lanes are shown and counted",
                             site.label, others),
                 site.place});
        }
    }
}

} // namespace coalescope
