#pragma once

#include <span>
#include <string_view>

namespace coalescope {

/// A file of `resources/` that is compiled into the model.
struct EmbeddedFile {
    std::string_view path; ///< relative to `resources/`
    std::string_view content;
};

/// Sorted by path.
std::span<const EmbeddedFile> embeddedFiles();

} // namespace coalescope
