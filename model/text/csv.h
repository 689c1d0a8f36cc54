#pragma once

#include <string>

namespace coalescope {

/// One field. A spreadsheet takes it as text, never as a formula.
std::string csvText(const std::string& text);

} // namespace coalescope
