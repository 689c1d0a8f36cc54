#pragma once

#include "model/frontends/cuda/syntax/literal.h"

#include <optional>
#include <string_view>

namespace coalescope::cuda {

/// `true`, `INT_MAX`, `M_PI` and the like. Nothing for any other name.
std::optional<Literal> constantNamed(std::string_view name);

} // namespace coalescope::cuda
