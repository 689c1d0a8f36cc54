#include "model/inputs/lanes/decorations.h"

#include "model/inputs/lanes/table.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope::lists {

namespace {

/// The `[19]` with which R starts a line.
std::size_t positionOfR(std::string_view line)
{
    const std::size_t close = line.find_first_not_of("0123456789", 1);
    const bool isMarked
        = line.starts_with('[') && close > 1 && close != std::string_view::npos && line.substr(close).starts_with("] ");
    return isMarked && line.find_first_of(":=,[>", close) == std::string_view::npos ? close + 1 : 0;
}

/// A dash before a single value. Before several it would be an inactive lane.
std::size_t dashBullet(std::string_view line)
{
    return line.starts_with("- ") && tables::hasDigit(line)
            && trimmed(line.substr(2)).find_first_of(" \t,;") == std::string_view::npos
        ? 1
        : 0;
}

bool isMatlabHeading(std::string_view line)
{
    return (line.starts_with("Columns ") && holdsAny(line, {" through ", " and "}))
        || (line.starts_with("Column ") && line.find_first_not_of("0123456789", 7) == std::string_view::npos);
}

} // namespace

void blankDecorations(std::string& text)
{
    std::vector<std::string_view> lines = tables::linesOf(text);
    std::transform(lines.begin(), lines.end(), lines.begin(), [](std::string_view line) { return trimmed(line); });
    std::erase_if(lines, [](std::string_view line) { return !tables::hasDigit(line); });
    const auto blank
        = [&](std::string_view part) { std::fill_n(text.begin() + (part.data() - text.data()), part.size(), ' '); };

    const bool isFromR
        = !lines.empty() && lines.front().starts_with("[1] ") && std::all_of(lines.begin(), lines.end(), positionOfR);
    const bool isBulleted = lines.size() > 2 && std::all_of(lines.begin(), lines.end(), dashBullet);
    for (const std::string_view line : lines) {
        if (isMatlabHeading(line))
            blank(line);
        else if (isFromR || isBulleted)
            blank(line.substr(0, isFromR ? positionOfR(line) : 1));
    }
    // Addresses count from an aligned base anyway. `(nil)` is how printf writes a null pointer.
    for (const auto& [written, plain] : {std::pair<std::string_view, std::string_view>{"base+", "     "},
                                         {"base + ", "       "},
                                         {"(nil)", " nil "}}) {
        for (std::size_t at = 0; (at = text.find(written, at)) != std::string::npos; at += written.size()) {
            if (at == 0 || holdsText(" \t\n,;:=>", text.substr(at - 1, 1)))
                text.replace(at, written.size(), plain);
        }
    }
}

} // namespace coalescope::lists
