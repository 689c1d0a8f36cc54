#pragma once

#include "model/program/ir/kernel.h"

#include <string_view>

namespace coalescope {

/// Compiles CUDA, HIP, OpenCL C or PTX, whichever the text is, and applies its relayouts. Throws InputError.
Kernel compileText(std::string_view text, const KernelOptions& options, const Architecture& gpu);

} // namespace coalescope
