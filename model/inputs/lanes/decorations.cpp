#include "model/inputs/lanes/decorations.h"

#include "model/inputs/lanes/table.h"
#include "model/support/error.h"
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

/// The `[2,]` with which R starts a row of a matrix.
std::size_t rowOfR(std::string_view line)
{
    const std::size_t comma = line.find_first_not_of("0123456789", 1);
    return line.starts_with('[') && comma > 1 && comma != std::string_view::npos
            && line.substr(comma).starts_with(",] ")
        ? comma + 2
        : 0;
}

/// What MATLAB, R and pandas print above or below the numbers.
bool isCaption(std::string_view line)
{
    const bool namesSize = holdsText(line, "x") && (line.ends_with(" matrix") || line.ends_with(" vector"));
    const bool isPandasFooter = line.starts_with("dtype: ")
        || (holdsText(line, ", dtype: ") && (line.starts_with("Name: ") || line.starts_with("Length: ")));
    return namesSize || isPandasFooter || line.starts_with("[,")
        || (line.starts_with("Columns ") && holdsAny(line, {" through ", " and "}))
        || (line.starts_with("Column ") && line.find_first_not_of("0123456789", 7) == std::string_view::npos);
}

} // namespace

void blankDecorations(std::string& text)
{
    std::vector<std::string_view> lines = linesOf(text);
    std::transform(lines.begin(), lines.end(), lines.begin(), [](std::string_view line) { return trimmed(line); });
    std::erase_if(lines, [](std::string_view line) { return !tables::hasDigit(line); });
    const auto blank
        = [&](std::string_view part) { std::fill_n(text.begin() + (part.data() - text.data()), part.size(), ' '); };

    const bool isFromR
        = !lines.empty() && lines.front().starts_with("[1] ") && std::all_of(lines.begin(), lines.end(), positionOfR);
    const bool isBulleted = lines.size() > 2 && std::all_of(lines.begin(), lines.end(), dashBullet);
    for (const std::string_view line : lines) {
        if (line.starts_with("1.0e+") && line.ends_with('*')) {
            throw InputError(
                "MATLAB has scaled these numbers, and may have rounded them: print them with disp(int64(a))",
                {.line = std::count(text.begin(), text.begin() + (&line.front() - text.data()), '\n') + 1});
        }
        if (isCaption(line))
            blank(line);
        else if (rowOfR(line))
            blank(line.substr(0, rowOfR(line)));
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
