#include "model/memory/launchlimits.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <vector>

namespace coalescope {

std::vector<Diagnostic> brokenLaunchLimits(const Architecture& gpu, const LaunchNeeds& needs)
{
    std::vector<Diagnostic> broken;
    const auto report = [&](std::string cause) { broken.push_back({Diagnostic::Kind::CannotRun, std::move(cause)}); };

    const std::uint64_t shared = needs.staticSharedBytes + needs.dynamicSharedBytes;
    if (shared > gpu.sharedBytes)
        report(fmt::format("the kernel {} {} of shared memory, and a block of {} can have {}",
                           needs.dynamicSharedBytes ? "asks for" : "declares", byteSize(shared), gpu.id,
                           byteSize(gpu.sharedBytes)));
    if (needs.boundThreads && needs.block.volume() > needs.boundThreads)
        report(fmt::format("a block of {} threads would not launch: __launch_bounds__ allows {}", needs.block.volume(),
                           needs.boundThreads));
    // The rest are NVIDIA's limits. Those of other makers are not known here.
    if (!gpu.cudaArch)
        return broken;

    constexpr std::uint64_t mostStaticShared = 48 << 10;
    if (shared <= gpu.sharedBytes && needs.staticSharedBytes > mostStaticShared)
        report(fmt::format("the kernel declares {} of shared memory, and would not compile: more than {} must be "
                           "dynamic, and asked for with cudaFuncSetAttribute",
                           byteSize(needs.staticSharedBytes), byteSize(mostStaticShared)));
    if (gpu.constantBytes && needs.constantBytes > gpu.constantBytes)
        report(fmt::format("the kernel has {} of constant data, and would not compile: {} holds {}",
                           byteSize(needs.constantBytes), gpu.id, byteSize(gpu.constantBytes)));

    const auto checkSide = [&](const char* what, std::uint64_t size, std::uint64_t most) {
        if (size > most)
            report(fmt::format("this would not launch: {} is {}, and {} allows {}", what, grouped(size), gpu.id,
                               grouped(most)));
    };
    constexpr std::uint64_t shortSide = 65'535;
    checkSide("blockDim.z", needs.block.z, 64);
    checkSide("gridDim.x", needs.grid.x, gpu.cudaArch < 300 ? shortSide : INT32_MAX);
    checkSide("gridDim.y", needs.grid.y, shortSide);
    checkSide("gridDim.z", needs.grid.z, gpu.cudaArch < 200 ? 1 : shortSide);
    return broken;
}

} // namespace coalescope
