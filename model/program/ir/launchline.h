#pragma once

#include "model/support/dim3.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace coalescope::ir {

/// A comment near the top of a source, such as `// launch: grid=8,8 block=32,8 n=256`.
struct LaunchLine {
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
    std::map<std::string, std::string> values;
};

/// Empty if the source has none. Throws InputError.
LaunchLine launchLineOf(std::string_view source);

} // namespace coalescope::ir
