#include "model/frontends/ptx/semantics/atomicrules.h"

#include <fmt/format.h>

namespace coalescope::ptx {

bool isLoopOfSwaps(const AtomicUse& use, const Architecture& gpu)
{
    if (use.family == AtomicUse::Family::Other || !gpu.cudaArch)
        return false;
    if (use.family == AtomicUse::Family::Combine)
        return use.isShared && use.bytes == 8;
    const bool isHalf = !use.isInteger && use.bytes == 2;
    return isHalf || (use.isShared && !(use.isInteger && use.bytes == 4));
}

ActingLanes actingLanesOf(const AtomicUse& use, const Architecture& gpu)
{
    // Compilers for older GPUs were not looked at.
    if (!use.isInteger || (gpu.cudaArch && gpu.cudaArch < 700) || isLoopOfSwaps(use, gpu))
        return ActingLanes::All;
    const bool isNarrow = use.bytes == 4;
    if (use.family == AtomicUse::Family::Add) {
        if (use.isShared && isNarrow && use.value.is(1) && !use.isResultUsed && gpu.cudaArch >= 800)
            return ActingLanes::FirstOfEachAddress;
        return isNarrow || use.value.isConstant() ? ActingLanes::FirstIfUniform : ActingLanes::All;
    }
    const bool isJoined = use.family == AtomicUse::Family::Combine && !use.isResultUsed && isNarrow;
    return isJoined ? ActingLanes::FirstIfUniform : ActingLanes::All;
}

std::string swapLoopWarning(std::string_view typeName)
{
    return fmt::format("this atomic on a {} becomes a compare-and-swap loop, and its count is a lower bound: the "
                       "loop's loads are left out, and other warps can make it repeat",
                       typeName);
}

} // namespace coalescope::ptx
