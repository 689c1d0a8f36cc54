#include "model/inputs/profile/numbers.h"

#include "model/support/error.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace coalescope::nsight {

namespace {

constexpr std::string_view decimalDigits = "0123456789";
/// Above this, a double no longer holds every whole number.
constexpr double largestReading = 9e15;

[[noreturn]] void refuseNumber(std::string_view text)
{
    throw InputError(fmt::format("{} is not a number as Nsight Compute writes one", inQuotes(text)));
}

/// The length of the mark between groups of digits that `text` starts with; 0 if there is none.
std::size_t groupMarkAt(std::string_view text, char decimalMark)
{
    const std::string_view other = decimalMark == '.' ? "," : ".";
    for (const std::string_view mark :
         std::initializer_list<std::string_view>{other, " ", "'", "’", "\u00A0", "\u202F"}) {
        if (text.starts_with(mark))
            return mark.size();
    }
    return 0;
}

/// Nothing unless the last group has three digits, and those before it two or three, as India has them.
std::optional<std::string> withoutGrouping(std::string_view text, char decimalMark)
{
    std::string digits;
    for (;;) {
        const std::size_t length = std::min(text.find_first_not_of(decimalDigits), text.size());
        const bool isFirst = digits.empty();
        digits += text.substr(0, length);
        text.remove_prefix(length);
        if (text.empty())
            return length == 3 || (isFirst && length > 0) ? std::optional(digits) : std::nullopt;
        const std::size_t mark = groupMarkAt(text, decimalMark);
        if (mark == 0 || length > 3 || length < (isFirst ? 1U : 2U))
            return std::nullopt;
        text.remove_prefix(mark);
    }
}

} // namespace

bool holdsValue(std::string_view text)
{
    const std::string word = lowered(text);
    return !word.empty() && !isOneOf(word, "- nan") && !word.ends_with("n/a") && !word.ends_with("no data");
}

std::optional<char> decimalMarkOf(std::string_view text, bool isWhole)
{
    const std::size_t last = text.find_last_of(".,");
    if (last == std::string_view::npos)
        return std::nullopt;
    const char mark = text[last];
    const char other = mark == '.' ? ',' : '.';
    if (text.find(mark) < last)
        return other;
    const bool couldGroup = text.size() - last == 4 && last <= 3 && !text.starts_with('0');
    if (!couldGroup || text.find(other) < last)
        return mark;
    return isWhole ? std::optional(other) : std::nullopt;
}

double scaleOf(std::string_view unit)
{
    const auto isBase = [](std::string_view word) {
        const std::string base = lowered(word.substr(0, word.find('/')));
        return base.empty()
            || isOneOf(base, "% b byte bytes sector sectors inst request requests wavefront wavefronts warp cycle");
    };
    if (isBase(unit))
        return 1;
    const std::size_t power = std::string_view("KMGTP").find(unit.front() == 'k' ? 'K' : unit.front());
    if (power == std::string_view::npos || !isBase(unit.substr(1)))
        throw InputError(fmt::format("the unit {} is not known: export again with --print-units base", inQuotes(unit)));
    return std::pow(1000.0, static_cast<double>(power + 1));
}

MetricValue readNumber(std::string_view text, char decimalMark, double scale)
{
    // A spreadsheet writes a large number as 1.68E+07.
    const std::size_t exponentAt = std::min(text.find_first_of("eE"), text.size());
    const std::size_t markAt = std::min(text.find(decimalMark), exponentAt);
    const std::string_view fraction = text.substr(markAt, exponentAt - markAt).substr(markAt < exponentAt ? 1 : 0);
    const std::optional<std::string> whole = withoutGrouping(text.substr(0, markAt), decimalMark);
    const std::optional<std::int64_t> exponent
        = exponentAt < text.size() ? parseInteger(text.substr(exponentAt + 1)) : 0;
    if (!whole || !exponent || fraction.find_first_not_of(decimalDigits) != std::string_view::npos)
        refuseNumber(text);
    const std::optional<double> digits = parseReal(*whole + std::string(fraction));
    if (!digits)
        refuseNumber(text);

    // Nsight Compute rounds to two decimals or more, and leaves out those that are 0.
    const auto decimals = static_cast<double>(fraction.size());
    const double exactDecimals = exponentAt < text.size() ? decimals : std::max(decimals, 2.0);
    const double factor = scale * std::pow(10.0, static_cast<double>(*exponent));
    const MetricValue reading{*digits * factor / std::pow(10.0, decimals), factor / std::pow(10.0, exactDecimals) / 2};
    if (!(reading.value <= largestReading && reading.rounding <= largestReading))
        throw InputError(fmt::format("{} is too large for a count", inQuotes(text)));
    return reading;
}

std::uint64_t readCount(std::string_view text)
{
    if (!holdsValue(text))
        return 0;
    const MetricValue count = readNumber(text, decimalMarkOf(text, true).value_or('.'));
    if (count.value != std::round(count.value) || count.rounding > 1)
        throw InputError(fmt::format("{} is not an exact count", inQuotes(text)));
    return static_cast<std::uint64_t>(count.value);
}

} // namespace coalescope::nsight
