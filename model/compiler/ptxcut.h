// A library's PTX can have hundreds of kernels and be past the reader's limit, so it is cut before it is read.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace coalescope::compiler {

/// Only the kernels whose mangled names are wanted, and no debugging sections. Empty if that leaves no kernel.
std::string withKernels(std::string_view ptx, const std::function<bool(std::string_view)>& isWanted);

/// Removes the declaration of a global variable, and returns what it was set to. Empty if there is none.
std::string takeVariable(std::string& ptx, std::string_view name);

} // namespace coalescope::compiler
