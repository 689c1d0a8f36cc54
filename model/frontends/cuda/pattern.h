#pragma once

#include "model/memory/request.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace coalescope {

/// A one-statement kernel: `if (when) a[index]`, with `a` an array of `type` that starts at byte `base`.
struct Pattern {
    Space space = Space::Global;
    Operation operation = Operation::Load;
    int matrices = 0; ///< as in Instruction
    std::string type = "float";
    std::string index = "threadIdx.x";
    std::string when; ///< empty: always
    std::int64_t base = 0;

    bool operator==(const Pattern&) const = default;
};

/// The `Place::file` of an error in one of a pattern's two expressions.
constexpr std::string_view indexField = "index";
constexpr std::string_view whenField = "when";

} // namespace coalescope
