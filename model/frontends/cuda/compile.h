// The CUDA front end, which also reads HIP. A source goes through the folders here in their order:
//   syntax/   text to tokens, through the preprocessor, to a tree
//   host/     the host code, as far as the launch
//   lower/    the kernel to a flat program, with context/, sema/, storage/ and library/
// The parser is our own because it must answer within a frame, and take fragments with undeclared names.

#pragma once

#include "model/frontends/cuda/pattern.h"
#include "model/program/ir/kernel.h"

#include <string_view>

namespace coalescope {

/// Compiles a fragment, a kernel or a whole .cu file. Throws InputError, whose place has no file unless it is in a
/// formula of `options.contents`. Input at the limits needs a stack of 1 MiB.
Kernel compileKernel(std::string_view source, const KernelOptions& options, const Architecture& gpu);
/// Throws InputError. `options.kernelName` and `options.merge` are ignored.
Kernel compilePattern(const Pattern& pattern, const KernelOptions& options, const Architecture& gpu);

} // namespace coalescope
