#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

struct Include {
    std::string name;
    bool isQuoted = false; ///< and not in angle brackets
};

/// For the text after the word `include`. Nothing if a macro gives the name.
std::optional<Include> includeNamedBy(std::string_view text);
/// Every `#include` that starts a line, whatever conditions it is under.
std::vector<Include> includesOf(std::string_view source);
/// Whether it is a header of CUDA, HIP or one of their libraries, which are built in or too much to follow.
bool isOfToolkit(std::string_view name);
/// The key in `Headers` of a header that lies beside the one with this key. The source itself has an empty key.
std::string keyBeside(std::string_view includer, std::string_view name);

} // namespace coalescope::cuda
