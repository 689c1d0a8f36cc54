#pragma once

#include "model/frontends/cuda/context/typetable.h"
#include "model/frontends/cuda/preprocess/preprocessor.h"

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace coalescope::cuda {

/// What the passes over one source share. The host code is one pass, and the kernel another.
struct Compilation {
    /// `defaults` are the values that the source's `// launch:` line gives.
    Compilation(const KernelOptions& chosen, const Architecture& target,
                const std::map<std::string, std::string>& defaults)
        : options(chosen)
        , gpu(target)
        , parameters(chosen.values, defaults)
        , preprocessor(*unit, parameters, target, chosen.context, warnings)
    {
    }

    const KernelOptions& options;
    const Architecture& gpu;
    std::shared_ptr<Unit> unit = std::make_shared<Unit>();
    std::vector<Diagnostic> warnings;
    Parameters parameters;
    Preprocessor preprocessor;
    TypeTable types{gpu.cudaArch == 0};
};

/// What a pass lowers.
enum class Mode : std::uint8_t {
    Kernel,
    Pattern, ///< an expression that may not touch memory: a pattern's index, or the formula of an array's contents
    Host ///< only to learn the launch; the program is thrown away
};

/// False if the code that `action` lowers cannot be followed. What it would have told is then left to the user.
template <typename Action>
bool attempt(const Action& action)
{
    try {
        action();
        return true;
    } catch (const LimitError&) {
        throw;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace coalescope::cuda
