#pragma once

// The PTX front end. A text goes through the folders here in their order:
//   syntax/      text to a module of functions, with every name resolved
//   semantics/   what each instruction means; CUDA's inline assembly uses these two as well
//   flow/        calls inlined, loops found, and which registers and arguments are what
//   lower/       one kernel to a flat program

#include "model/program/ir/kernel.h"

#include <set>
#include <string>
#include <string_view>

namespace coalescope {

namespace ptx {

/// A first line that starts with one of these says how the PTX was made. The rest of it becomes a warning.
constexpr std::string_view guessMark = "// assumed:";
constexpr std::string_view remarkMark = "// note:";

} // namespace ptx

/// The sources that it names may be among `options.context.headers`, by their file names. Contents must be lists or
/// random. Throws InputError, whose place has no file.
Kernel compilePtx(std::string_view text, const KernelOptions& options, const Architecture& gpu);

/// The paths of the files that its kernels were written in. Empty if it cannot be read.
std::set<std::string> sourcePathsOfPtx(std::string_view text);

} // namespace coalescope
