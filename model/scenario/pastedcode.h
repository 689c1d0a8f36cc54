#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace coalescope {

/// Throws InputError, with the nearest way in, for a GPU language or notation that is not read here.
void refuseOtherLanguage(std::string_view text);

/// Whether a line ends in a semicolon and has a name in a subscript, as no list of numbers does.
bool holdsStatement(std::string_view text);
/// Whether one line is arithmetic on a name for the thread, such as `tid * 32 + 4`.
bool isIndexExpression(std::string_view text);

/// Code as it was before it was shown with something in front of each line.
struct BareCode {
    std::string text; ///< each line keeps its number
    std::string_view remark; ///< what was taken away
};

/// Nothing unless the text has line numbers, the quote marks of a reply, or the signs of a diff.
std::optional<BareCode> withoutMargin(std::string_view text);

} // namespace coalescope
