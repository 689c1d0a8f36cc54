#include "model/scenario/arraycontents.h"

#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace coalescope {
namespace {

std::vector<std::int64_t> numbersIn(std::string text, std::string_view separators)
{
    std::replace_if(
        text.begin(), text.end(), [&](char c) { return separators.find(c) != std::string_view::npos; }, ' ');
    std::vector<std::int64_t> numbers;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        const auto number = parseInteger(word);
        if (!number)
            throw InputError(inQuotes(word) + " is not a whole number");
        numbers.push_back(*number);
    }
    return numbers;
}

} // namespace

ArrayContents parseArrayContents(std::string_view text)
{
    text = trimmed(text);
    if (text.starts_with("list:"))
        return {.kind = ArrayContents::Kind::List, .values = numbersIn(std::string(text.substr(5)), ",;[]{}")};
    if (text == "random")
        return {.kind = ArrayContents::Kind::Random};
    if (!text.starts_with("random:"))
        return {.formula = std::string(text)};

    std::string range(text.substr(7));
    const std::size_t dots = range.find("..");
    const std::vector<std::int64_t> numbers
        = numbersIn(dots == std::string::npos ? "" : range.replace(dots, 2, ":"), ":");
    if (numbers.size() < 2 || numbers.size() > 3 || numbers[0] > numbers[1] || (numbers.size() == 3 && numbers[2] < 0))
        throw InputError("random values need LOW..HIGH, and may have :SEED after it");
    return {.kind = ArrayContents::Kind::Random,
            .seed = numbers.size() == 3 ? static_cast<std::uint64_t>(numbers[2]) : 1,
            .low = numbers[0],
            .high = numbers[1]};
}

std::string arrayContentsText(const ArrayContents& contents)
{
    switch (contents.kind) {
    case ArrayContents::Kind::Random:
        return fmt::format("random:{}..{}:{}", contents.low, contents.high, contents.seed);
    case ArrayContents::Kind::List: return fmt::format("list:{}", fmt::join(contents.values, ", "));
    case ArrayContents::Kind::Formula: break;
    }
    return contents.formula;
}

} // namespace coalescope
