#pragma once

#include "model/frontends/ptx/syntax/module.h"
#include "model/support/diagnostic.h"

#include <string>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

struct KernelChoice {
    const Function* entry = nullptr;
    std::string name;
    std::vector<std::string> names; ///< of every entry, each as short as tells it from the others
    std::vector<Diagnostic> warnings;
};

/// The entry with this name, mangled or not, or else the first. Throws InputError.
KernelChoice chooseKernel(const Module& module, const std::string& wanted);
/// Whether a name that a person or a profiler wrote stands for a function with this demangled name.
bool namesKernel(std::string_view written, std::string_view demangledName);

} // namespace coalescope::ptx
