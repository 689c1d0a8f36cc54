#include "model/program/ir/launchline.h"

#include "model/support/error.h"
#include "model/text/dim3text.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <string>
#include <string_view>

namespace coalescope::ir {

namespace {

Dim3 launchLineSize(std::string_view text, const Place& place)
{
    // A comma at the end is only punctuation.
    if (const auto size = readDim3(text.substr(0, text.size() - text.ends_with(',')), 1))
        return *size;
    throw InputError(fmt::format("{} is not a size such as 256 or 32,8", inQuotes(text)), place);
}

} // namespace

LaunchLine launchLineOf(std::string_view source)
{
    constexpr std::string_view marker = "launch:";
    constexpr std::size_t farthest = 400;
    const std::size_t at = source.substr(0, farthest).find(marker);
    if (at == std::string_view::npos || !trimmed(source.substr(0, at)).ends_with("//"))
        return {};

    std::string text(source.substr(at + marker.size(), source.find_first_of("\r\n", at) - at - marker.size()));
    // Without any `=` it is an ordinary comment.
    if (!holdsText(text, "="))
        return {};
    for (std::size_t comma = 0; (comma = text.find(", ", comma)) != std::string::npos;)
        text.erase(comma + 1, 1);

    const std::string_view above = source.substr(0, at);
    const Place place{.line = std::count(above.begin(), above.end(), '\n') + 1};
    LaunchLine line;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        const std::size_t equals = word.find('=');
        if (equals == std::string::npos || equals == 0 || equals + 1 == word.size())
            throw InputError(fmt::format("{} in the launch line is not NAME=VALUE", inQuotes(word)), place);
        const std::string name = word.substr(0, equals);
        const std::string value = word.substr(equals + 1);
        if (name == "grid")
            line.grid = launchLineSize(value, place);
        else if (name == "block")
            line.block = launchLineSize(value, place);
        else
            line.values[name] = value;
    }
    return line;
}

} // namespace coalescope::ir
