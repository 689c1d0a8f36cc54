#pragma once

#include "model/frontends/ptx/syntax/module.h"

#include <cstdint>
#include <optional>

namespace coalescope::ptx {

/// A place in a parameter.
struct ParameterPlace {
    int variable = 0;
    std::int64_t offset = 0;

    auto operator<=>(const ParameterPlace&) const = default;
};

/// The entry with a copy of each function in place of its call. Their parameters become registers, and `ret` and `exit`
/// become branches. A call stays only if its function has no body, or calls itself. Throws InputError.
Body inlineCalls(const Module& module, const Function& entry);

/// For a statement of such a body that loads an argument of the kernel.
std::optional<ParameterPlace> loadedArgument(const Statement& statement);

} // namespace coalescope::ptx
