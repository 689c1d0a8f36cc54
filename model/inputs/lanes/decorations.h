#pragma once

#include <string>

namespace coalescope::lists {

/// Blanks what a program or a word processor printed around the numbers of a list, so that every line keeps its number.
void blankDecorations(std::string& text);

} // namespace coalescope::lists
