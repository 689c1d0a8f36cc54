#pragma once

#include "model/inputs/profile/profile.h"

#include <optional>
#include <string_view>

// Nsight Compute writes numbers in the user's locale, and scales them by their unit.
namespace coalescope::nsight {

/// False for an empty cell, "-", "n/a" and "no data".
bool holdsValue(std::string_view text);
/// '.' or ',', where the number shows which its locale uses. "12.288" shows that only if it is known to be whole.
std::optional<char> decimalMarkOf(std::string_view text, bool isWhole);
/// 1,000 for "Kbyte", and 1 for "byte". Throws InputError.
double scaleOf(std::string_view unit);
/// Throws InputError.
MetricValue readNumber(std::string_view text, char decimalMark, double scale = 1);
/// A count in any locale; 0 if the cell holds no value. Throws InputError.
std::uint64_t readCount(std::string_view text);

} // namespace coalescope::nsight
