#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

/// 1234567 → "1,234,567".
std::string grouped(std::uint64_t number);
/// "1 sector", "5 sectors". `plural` is needed where adding an s is wrong.
std::string counted(std::uint64_t number, std::string_view noun, std::string_view plural = {});
/// "896 B", "4.1 KiB", "2 MiB".
std::string byteSize(std::uint64_t bytes);
/// "80%", "12.5%". Only exactly 1 is "100%".
std::string percent(double fraction);
/// "a", "a and b", "a, b and c".
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "and");
/// The lanes of a mask: "7", "0–15", "0, 4, 8, … 28".
std::string laneNumbers(std::uint64_t mask);
/// The same with "lane" or "lanes" in front.
std::string laneList(std::uint64_t mask);

std::string capitalized(std::string text);
std::string lowered(std::string_view text);
std::string_view trimmed(std::string_view text);
/// At most `limit` bytes of the user's text, in quotes and printable, for a message.
std::string inQuotes(std::string_view text, std::size_t limit = 40);

/// A whole decimal or 0x number with an optional sign, and nothing else.
std::optional<std::int64_t> parseInteger(std::string_view text);
/// The same for a number such as 0.5, 1e-3 or 2.f.
std::optional<double> parseReal(std::string_view text);

} // namespace coalescope
