#pragma once

#include "model/frontends/ptx/syntax/module.h"
#include "model/program/ir/kernel.h"

#include <cstdint>
#include <map>
#include <string>

namespace coalescope::ptx {

/// What lowering learns besides the kernel.
struct Lowered {
    std::uint64_t localBytes = 0;
    std::uint64_t constantBytes = 0;
    int registers = 0; ///< roughly, in use at once
    bool usesLanes = false;
};

/// Fills in a kernel that has its GPU and its launch. `defaults` are values that the text gives. Throws InputError.
Lowered lowerEntry(const Module& module, const Function& entry, const KernelOptions& options,
                   const std::map<std::string, std::string>& defaults, Kernel& kernel);

} // namespace coalescope::ptx
