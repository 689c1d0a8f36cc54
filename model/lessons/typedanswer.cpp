#include "model/lessons/typedanswer.h"

#include "model/lessons/quantity.h"
#include "model/text/wording.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace coalescope {

namespace {

constexpr std::string_view decimalDigits = "0123456789";

/// Whether `text` starts with a separator and exactly three digits, as the rest of "2,304" does.
bool startsWithThousands(std::string_view text)
{
    return (text.starts_with(',') || text.starts_with(' '))
        && std::min(text.find_first_not_of(decimalDigits, 1), text.size()) == 4;
}

double multiplierOf(std::string_view unit)
{
    const std::string word = lowered(unit.substr(0, unit.find_first_of(" .,")));
    if (word == "k" || word == "kb" || word == "kib")
        return 0x1p10;
    return word == "mb" || word == "mib" ? 0x1p20 : 1;
}

} // namespace

std::optional<double> numberIn(std::string_view typed, std::string_view quantity)
{
    const std::size_t start = typed.find_first_of(decimalDigits);
    if (start == std::string_view::npos)
        return std::nullopt;
    std::string digits = typed.substr(0, start).ends_with('-') ? "-" : "";
    std::string_view rest = typed.substr(start);
    const auto takeDigits = [&] {
        const std::size_t count = std::min(rest.find_first_not_of(decimalDigits), rest.size());
        digits += rest.substr(0, count);
        rest.remove_prefix(count);
    };
    takeDigits();
    // A percentage has no thousands, so its comma is a decimal one.
    const bool isPercentage = toleranceOf(quantity) > 0;
    while (!isPercentage && startsWithThousands(rest)) {
        rest.remove_prefix(1);
        takeDigits();
    }
    if (rest.starts_with('.') || (isPercentage && rest.starts_with(','))) {
        digits += '.';
        rest.remove_prefix(1);
        takeDigits();
    }
    const std::optional<double> number = parseReal(digits);
    if (rest.find_first_of(decimalDigits) != std::string_view::npos || typed.substr(0, start).ends_with('.') || !number)
        return std::nullopt;
    return *number * multiplierOf(trimmed(rest));
}

double toleranceOf(std::string_view quantity)
{
    return quantityText(quantity, 1).ends_with('%') ? 0.5 : 0;
}

bool answerMatches(std::string_view typed, std::string_view quantity, double value)
{
    const std::optional<double> guess = numberIn(typed, quantity);
    return guess && std::abs(*guess - value) <= toleranceOf(quantity);
}

} // namespace coalescope
