#include "model/scenario/framing.h"

#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace coalescope {

namespace {

constexpr std::array calloutKindNames{"lane", "bank", "transaction", "element"};

/// Takes the number after the last `mark` off the text.
std::optional<std::int64_t> takeLastNumber(std::string_view& text, char mark)
{
    const std::size_t at = text.rfind(mark);
    const auto number = at == std::string_view::npos ? std::nullopt : parseInteger(trimmed(text.substr(at + 1)));
    if (!number || *number < 0 || *number > INT32_MAX)
        return std::nullopt;
    text = trimmed(text.substr(0, at));
    return number;
}

std::optional<CalloutTarget> readCalloutTarget(std::string_view text)
{
    CalloutTarget target;
    if (const auto pane = takeLastNumber(text, '@'))
        target.pane = static_cast<int>(*pane) - 1;
    const std::size_t colon = text.find(':');
    const auto* const name
        = std::find(calloutKindNames.begin(), calloutKindNames.end(), lowered(trimmed(text.substr(0, colon))));
    if (colon == std::string_view::npos || name == calloutKindNames.end() || target.pane == -1)
        return std::nullopt;
    target.kind = static_cast<CalloutTarget::Kind>(name - calloutKindNames.begin());

    if (target.kind != CalloutTarget::Kind::Element) {
        const auto index = takeLastNumber(text, ':');
        target.index = static_cast<int>(index.value_or(0));
        return index && text.size() <= colon ? std::optional(target) : std::nullopt;
    }
    text = text.substr(colon + 1);
    const auto column = takeLastNumber(text, ',');
    const auto row = takeLastNumber(text, ',');
    if (!column || !row || trimmed(text).empty())
        return std::nullopt;
    target.array = trimmed(text);
    target.row = *row;
    target.column = *column;
    return target;
}

} // namespace

std::string CalloutTarget::text() const
{
    const std::string which
        = kind == Kind::Element ? fmt::format("{},{},{}", array, row, column) : std::to_string(index);
    return fmt::format("{}:{}{}", calloutKindNames.at(static_cast<std::size_t>(kind)), which,
                       pane ? fmt::format("@{}", *pane + 1) : "");
}

CalloutTarget parseCalloutTarget(std::string_view text)
{
    if (const auto target = readCalloutTarget(text))
        return *target;
    throw InputError(inQuotes(text)
                     + " is nothing to point at. Write lane:3, bank:0, transaction:1 or element:ARRAY,ROW,COLUMN, and "
                       "@2 after it for the second pane");
}

std::string NumberRange::text() const
{
    return fmt::format("{}..{}", first, last);
}

NumberRange parseNumberRange(std::string_view text)
{
    constexpr std::int64_t farthest = std::int64_t{1} << 60;
    if (const std::size_t dots = text.find(".."); dots != std::string_view::npos) {
        const auto first = parseInteger(trimmed(text.substr(0, dots)));
        const auto last = parseInteger(trimmed(text.substr(dots + 2)));
        if (first && last && *first <= *last && *first > -farthest && *last < farthest)
            return {*first, *last};
    }
    throw InputError(inQuotes(text) + " is no range. Write the first number and then the last, as in 0..7");
}

void Framing::add(Callout callout)
{
    if (callouts.size() == mostCallouts)
        throw LimitError(fmt::format("a figure takes at most {} notes", mostCallouts));
    if (trimmed(callout.text).empty() || callout.text.size() > longestCallout)
        throw LimitError(fmt::format("a note takes a text of 1 to {} bytes", longestCallout));
    callouts.push_back(std::move(callout));
}

} // namespace coalescope
