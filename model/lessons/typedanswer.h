#pragma once

#include <optional>
#include <string_view>

namespace coalescope {

/// The one number in a student's answer, with any words around it: "about 33%", "2,304 sectors", "1 KiB". Nothing if it
/// has none or several, as "8 or 4" has. resources/web/lesson.js reads answers in the same way.
std::optional<double> numberIn(std::string_view typed, std::string_view quantity);
/// How far a typed answer may be from the value. Only a percentage may be rounded.
double toleranceOf(std::string_view quantity);
bool answerMatches(std::string_view typed, std::string_view quantity, double value);

} // namespace coalescope
