#pragma once

#include "model/inputs/lanes/addresslist.h"

#include <span>

namespace coalescope::lists {

/// An address as it is written.
struct Written {
    std::string text;
    std::int64_t line = 0;
};

/// Whether a cell begins with a digit, perhaps after a sign.
bool startsLikeNumber(std::string_view text);
/// The same, or hex digits alone, such as "a8".
bool looksLikeNumber(std::string_view text);
/// For a header or a title.
bool saysHex(std::string_view text);
/// "1,024" or "1.234.567", with `separator` between the groups.
bool isGrouped(std::string_view text, char separator);

/// A number that can be read in one way only: "140", "0x8C", "8Ch", "140u", "140.0", "1,024" or "1.28e+02".
std::optional<std::uint64_t> plainNumber(std::string_view text);
/// Hex digits, with or without 0x.
std::optional<std::uint64_t> hexNumber(std::string_view text);

/// Reads the addresses of one list together, since one value can show how the others are meant: "8C" makes "80" hex.
/// `hex` is for a list that says so. Throws InputError.
ThreadAddresses readAddresses(std::span<const Written> values, bool hex, std::vector<Diagnostic>& warnings);

} // namespace coalescope::lists
