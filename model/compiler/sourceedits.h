// Changes to a source before it is compiled. Every line keeps its number, so the compiler's places fit the original.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace coalescope::compiler {

/// With another value for a macro or a constant. Nothing if the source defines none of this name.
std::optional<std::string> withValue(std::string_view source, std::string_view name, std::string_view value);

/// Without the functions that only the host runs, or just the one of them at a line. Directives stay.
std::string withoutHostCode(std::string_view source, std::optional<std::int64_t> line = {});

} // namespace coalescope::compiler
