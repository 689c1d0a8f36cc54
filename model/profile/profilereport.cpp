#include "model/profile/profilereport.h"

#include "model/analysis/reporttext.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace coalescope {

using profiling::ProfileRow;
using profiling::Reason;

namespace {

/// Whole numbers beyond this do not fit an integer.
constexpr double largestWhole = 1e19;

bool isWhole(double value)
{
    return std::abs(value - std::round(value)) < 1e-6 && value < largestWhole;
}

std::string figureText(double value)
{
    return isWhole(value) ? grouped(static_cast<std::uint64_t>(std::round(value))) : fmt::format("{:.2f}", value);
}

Json figureJson(double value)
{
    return isWhole(value) ? Json(static_cast<std::uint64_t>(std::round(value))) : Json(value);
}

/// What to type so that the prediction takes the cause into account; empty if nothing does.
std::string remedyFor(const Reason& cause, const ProfiledLaunch& launch)
{
    if (cause.kind == Reason::Kind::Joined)
        return " Add --merge to count them so.";
    if (cause.kind != Reason::Kind::OtherLaunch || !launch.grid || !launch.block)
        return {};
    const auto listOf = [](const Dim3& size) { return fmt::format("{},{},{}", size.x, size.y, size.z); };
    return fmt::format(" Add --grid {} --block {}, and --set for the sizes that it was given.", listOf(*launch.grid),
                       listOf(*launch.block));
}

Json rowJson(const ProfileRow& row)
{
    Json object{{"metric", row.metric},
                {"measured", figureJson(row.measured.value)},
                {"predicted", figureJson(row.predicted)},
                {"what", row.quantity.title()},
                {"agrees", row.agrees()}};
    if (row.place.line > 0)
        object["line"] = row.place.line;
    if (!row.place.file.empty())
        object["header"] = row.place.file;
    if (row.measured.rounding >= 0.5 || row.quantity.isRatio())
        object["rounding"] = figureJson(row.measured.rounding);
    if (row.cause) {
        object["cause"] = row.cause->id();
        object["certain"] = row.cause->isCertain;
        object["explanation"] = row.cause->text;
    }
    return object;
}

} // namespace

std::string rowTitle(const ProfileRow& row)
{
    if (row.place.line == 0)
        return row.quantity.title();
    const std::string file = inQuotes(row.place.file);
    return Place{file.substr(1, file.size() - 2), row.place.line}.before(row.quantity.title());
}

std::string measuredText(const ProfileRow& row)
{
    return (row.measured.rounding >= 0.5 && row.measured.value > 0 ? "≈ " : "") + figureText(row.measured.value);
}

std::string predictedText(const ProfileRow& row)
{
    return figureText(row.predicted);
}

std::string profileText(const ProfileComparison& comparison, const Profile& profile)
{
    const ProfiledLaunch& launch = profile.launches.at(comparison.launch);
    std::string text = fmt::format("\nProfile of {}\n  {}.\n", launchTitle(launch), comparison.verdict());
    std::vector<std::vector<std::string>> table{{"  Count", "Measured", "Predicted", "Why", "Metric"}};
    std::vector<Reason> causes;
    for (const ProfileRow* row : comparison.shownRows()) {
        table.push_back({"  " + rowTitle(*row), measuredText(*row), predictedText(*row),
                         row->cause ? row->cause->brief() : "agrees", row->metric});
        if (row->cause && std::ranges::find(causes, *row->cause) == causes.end())
            causes.push_back(*row->cause);
    }
    if (table.size() > 1)
        text += textTable(table, "lrrll");
    for (const Reason& cause : causes)
        text.append("\n").append(indentedParagraph(
            fmt::format("{}: {}{}", capitalized(cause.brief()), cause.text, remedyFor(cause, launch))));
    for (const std::string& note : comparison.notes)
        text.append("\n").append(indentedParagraph(note));
    if (!comparison.command.empty())
        text
            += fmt::format("\n  The export lacks metrics for some of the accesses. This command collects them:\n  {}\n",
                           comparison.command);
    return text;
}

void addProfileJson(Json& root, const ProfileComparison& comparison, const Profile& profile)
{
    for (const auto& [key, rows] : {std::pair("profile", &comparison.totals), {"profile_lines", &comparison.lines}}) {
        Json list = Json::array();
        for (const ProfileRow& row : *rows)
            list.push_back(rowJson(row));
        root[key] = std::move(list);
    }
    const ProfiledLaunch& launch = profile.launches.at(comparison.launch);
    Json described{{"number", comparison.launch}, {"kernel", launch.kernel}};
    if (launch.grid && launch.block) {
        described["grid"] = {launch.grid->x, launch.grid->y, launch.grid->z};
        described["block"] = {launch.block->x, launch.block->y, launch.block->z};
    }
    root["profile_launch"] = std::move(described);
    root["profile_notes"] = comparison.notes;
    if (!comparison.command.empty())
        root["profile_command"] = comparison.command;
}

} // namespace coalescope
