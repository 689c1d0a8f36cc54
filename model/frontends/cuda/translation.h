#pragma once

#include "model/frontends/cuda/pattern.h"
#include "model/frontends/cuda/syntax/unit.h"
#include "model/program/ir/kernel.h"

#include <memory>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

/// A kernel with the syntax that it came from, for those who rewrite the source.
struct Translation {
    Kernel kernel;
    std::shared_ptr<const Unit> unit; ///< owns the nodes
    const Node* root = nullptr; ///< the file, or a pattern's index
    const Node* function = nullptr; ///< null for a fragment or a pattern
    std::vector<const Node*> arrayDeclarations; ///< as `Kernel::arrays`; null for one that was never declared
    bool hasHeaders = false; ///< some nodes may lie in them
};

/// As `compileKernel` and `compilePattern`.
Translation translateKernel(std::string_view source, const KernelOptions& options, const Architecture& gpu);
Translation translatePattern(const Pattern& pattern, const KernelOptions& options, const Architecture& gpu);

} // namespace coalescope::cuda
