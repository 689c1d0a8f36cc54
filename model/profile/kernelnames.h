#pragma once

#include <string>
#include <string_view>

// One kernel has several names: "gemm", "void gemm<32>(float *)", "void gemm<(int)32>(float *)" and the mangled one.
namespace coalescope::profiling {

/// "gemm".
std::string bareKernelName(std::string_view name);
/// "ns::gemm<(int)32>".
std::string shortKernelName(std::string_view name);
/// Whether both names have template arguments, and these differ.
bool areOtherInstances(std::string_view name, std::string_view other);

} // namespace coalescope::profiling
