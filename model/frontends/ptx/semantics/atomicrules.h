#pragma once

// What the assembler makes of atomics. docs/kernels.md has these rules, which
// were measured on an H100.

#include "model/frontends/ptx/semantics/thread.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace coalescope::ptx {

struct AtomicUse {
    enum class Family : std::uint8_t { Add, Combine, Other }; ///< Combine is min, max, and, or and xor

    Family family = Family::Other;
    int bytes = 4;
    bool isInteger = true;
    Operand value;
    bool isResultUsed = false;
    bool isShared = false;
};

bool isLoopOfSwaps(const AtomicUse& use, const Architecture& gpu);
ActingLanes actingLanesOf(const AtomicUse& use, const Architecture& gpu);
/// The warning for one that `isLoopOfSwaps`.
std::string swapLoopWarning(std::string_view typeName);

} // namespace coalescope::ptx
