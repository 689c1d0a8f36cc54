#pragma once

#include <span>
#include <string_view>

namespace coalescope {

struct GlossaryEntry {
    std::string_view term;
    std::string_view meaning;
};

/// In alphabetical order.
std::span<const GlossaryEntry> glossary();

} // namespace coalescope
