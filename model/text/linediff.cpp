#include "model/text/linediff.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

struct DiffLine {
    char sign;
    std::string_view text;
};

std::vector<std::string_view> linesOfText(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
        text.remove_prefix(lines.back().size());
    }
    return lines;
}

/// After a difference, it goes on at the nearest pair of equal lines. That suits the few edits of a rewrite.
std::vector<DiffLine> aligned(std::span<const std::string_view> before, std::span<const std::string_view> after)
{
    constexpr std::size_t farthest = 200;
    std::vector<DiffLine> lines;
    const auto take = [&](std::span<const std::string_view>& side, std::size_t count, char sign) {
        for (const std::string_view line : side.first(count))
            lines.push_back({sign, line});
        side = side.subspan(count);
    };
    const auto nearestMatch = [&] {
        for (std::size_t distance = 0; distance < farthest; ++distance) {
            for (std::size_t removed = 0; removed <= distance && removed < before.size(); ++removed) {
                if (distance - removed < after.size() && before[removed] == after[distance - removed])
                    return std::pair(removed, distance - removed);
            }
        }
        return std::pair(before.size(), after.size());
    };
    while (!before.empty() || !after.empty()) {
        const auto [removed, added] = nearestMatch();
        take(before, removed, '-');
        take(after, added, '+');
        if (!before.empty()) {
            take(before, 1, ' ');
            after = after.subspan(1);
        }
    }
    return lines;
}

} // namespace

std::string unifiedDiff(std::string_view before, std::string_view after, const std::string& file)
{
    constexpr std::ptrdiff_t context = 2;
    const std::vector<DiffLine> lines = aligned(linesOfText(before), linesOfText(after));
    const auto isChanged = [](const DiffLine& line) { return line.sign != ' '; };
    std::string hunks;
    for (auto change = std::find_if(lines.begin(), lines.end(), isChanged); change != lines.end();) {
        const auto first = change - std::min(change - lines.begin(), context);
        auto last = change;
        while (change != lines.end() && change - last <= 2 * context + 1) {
            last = change;
            change = std::find_if(change + 1, lines.end(), isChanged);
        }
        last += std::min(lines.end() - last, context + 1);
        const auto range = [&](char other) {
            const auto isOwn = [&](const DiffLine& line) { return line.sign != other; };
            return fmt::format("{},{}", std::count_if(lines.begin(), first, isOwn) + 1,
                               std::count_if(first, last, isOwn));
        };
        hunks += fmt::format("@@ -{} +{} @@\n", range('+'), range('-'));
        for (const DiffLine& line : std::span(first, last))
            hunks += fmt::format("{}{}{}", line.sign, line.text,
                                 line.text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    return hunks.empty() ? "" : fmt::format("--- {0}\n+++ {0}\n{1}", file, hunks);
}

} // namespace coalescope
