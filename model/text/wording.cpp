#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <locale>
#include <sstream>

namespace coalescope {
namespace {

std::string withoutZeroTenth(double value)
{
    std::string text = fmt::format("{:.1f}", value);
    if (text.ends_with(".0"))
        text.resize(text.size() - 2);
    return text;
}

} // namespace

std::string grouped(std::uint64_t number)
{
    std::string digits = std::to_string(number);
    for (auto at = static_cast<std::ptrdiff_t>(digits.size()) - 3; at > 0; at -= 3)
        digits.insert(static_cast<std::size_t>(at), 1, ',');
    return digits;
}

std::string counted(std::uint64_t number, std::string_view noun, std::string_view plural)
{
    if (number == 1)
        return fmt::format("1 {}", noun);
    if (plural.empty())
        return fmt::format("{} {}s", grouped(number), noun);
    return fmt::format("{} {}", grouped(number), plural);
}

std::string byteSize(std::uint64_t bytes)
{
    if (bytes < 1024)
        return fmt::format("{} B", bytes);
    constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; value >= 1024; ++unit)
        value /= 1024;
    return fmt::format("{} {}", withoutZeroTenth(value), units.at(unit));
}

std::string percent(double fraction)
{
    const double value = fraction * 100;
    if (value < 100 && value > 99)
        return withoutZeroTenth(std::min(value, 99.9)) + "%";
    return (value < 20 ? withoutZeroTenth(value) : std::to_string(std::llround(value))) + "%";
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction)
{
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i > 0)
            text += i + 1 == items.size() ? fmt::format(" {} ", conjunction) : ", ";
        text += items[i];
    }
    return text;
}

std::string laneNumbers(std::uint64_t mask)
{
    std::vector<int> lanes;
    for (; mask; mask &= mask - 1)
        lanes.push_back(std::countr_zero(mask));
    if (lanes.size() > 4 && lanes[1] - lanes[0] > 1) {
        const int step = lanes[1] - lanes[0];
        if (std::adjacent_find(lanes.begin(), lanes.end(), [&](int a, int b) { return b - a != step; }) == lanes.end())
            return fmt::format("{}, {}, {}, … {}", lanes[0], lanes[1], lanes[2], lanes.back());
    }
    constexpr int mostRuns = 5;
    std::string text;
    int runs = 0;
    for (std::size_t first = 0; first < lanes.size(); ++runs) {
        if (runs == mostRuns && lanes.size() - first > 1)
            return fmt::format("{} and {} more", text, lanes.size() - first);
        std::size_t last = first;
        while (last + 1 < lanes.size() && lanes[last + 1] == lanes[last] + 1)
            ++last;
        text += (first ? ", " : "") + std::to_string(lanes[first]);
        if (last > first)
            text += "–" + std::to_string(lanes[last]);
        first = last + 1;
    }
    return text;
}

std::string laneList(std::uint64_t mask)
{
    if (!mask)
        return "no lane";
    return (std::has_single_bit(mask) ? "lane " : "lanes ") + laneNumbers(mask);
}

std::string capitalized(std::string text)
{
    // A sentence may begin with code or an id, such as a[i] or sm_90.
    const std::size_t space = text.find(' ');
    const bool code = space != std::string::npos && text.find_first_of("[(_0123456789") < space;
    if (!code && !text.empty() && text[0] >= 'a' && text[0] <= 'z')
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text;
}

std::string lowered(std::string_view text)
{
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    }
    return result;
}

std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n\f\v";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string inQuotes(std::string_view text, std::size_t limit)
{
    std::size_t end = std::min(text.size(), limit);
    while (end > 0 && end < text.size() && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80)
        --end;
    std::string shown(text.substr(0, end));
    std::replace_if(shown.begin(), shown.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
    return fmt::format("'{}{}'", shown, end < text.size() ? "…" : "");
}

std::optional<double> parseReal(std::string_view text)
{
    std::istringstream stream(std::string(text.substr(0, text.size() - text.ends_with('f'))));
    stream.imbue(std::locale::classic());
    double value = 0;
    return stream >> value && stream.eof() ? std::optional(value) : std::nullopt;
}

std::optional<std::int64_t> parseInteger(std::string_view text)
{
    text = trimmed(text);
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+'))
        text.remove_prefix(1);
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    if (hex)
        text.remove_prefix(2);
    std::uint64_t magnitude = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), magnitude, hex ? 16 : 10);
    const std::uint64_t limit = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0);
    if (status != std::errc() || end != text.data() + text.size() || magnitude > limit)
        return std::nullopt;
    return static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude);
}

} // namespace coalescope
