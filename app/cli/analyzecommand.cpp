#include "app/cli/commands.h"
#include "model/analysis/reportjson.h"
#include "model/analysis/reporttext.h"
#include "model/analysis/reuse.h"
#include "model/profile/profilereport.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace coalescope {
namespace {

/// What --profile adds to a report.
struct Measurement {
    const Profile& profile;
    ProfileComparison comparison;
};

std::optional<Profile> profileOf(const Arguments& arguments)
{
    const std::optional<std::string> path = arguments.text("profile");
    if (!path && arguments.has("profile-launch"))
        throw UsageError("--profile-launch needs --profile");
    if (path == "-" && arguments.operands().contains("-"))
        throw UsageError("the input and --profile cannot both be standard input");
    return path ? std::optional(openProfile(inputAt(*path))) : std::nullopt;
}

std::size_t profiledLaunchOf(const Arguments& arguments, const Profile& profile, const Workload& workload,
                             const Report& report)
{
    if (const auto number = arguments.integer("profile-launch", 0, std::ssize(profile.launches) - 1))
        return static_cast<std::size_t>(*number);
    try {
        return chooseLaunch(profile, workload, report);
    } catch (const InputError& error) {
        throw InputError(error.cause() + ". Choose one with --profile-launch NUMBER", error.place());
    }
}

/// The requests are streamed, since there may be more of them than fit in memory.
void printJson(const Report& report, const Workload& workload, const std::optional<Measurement>& measured,
               bool perRequest)
{
    Json root = reportJson(report);
    root["arrays"] = arraysJson(workload.arrayShapes());
    if (measured)
        addProfileJson(root, measured->comparison, measured->profile);
    if (measured && !measured->comparison.command.empty())
        printWarnings({{Diagnostic::Kind::Remark,
                        "the export lacks metrics, which this collects: " + measured->comparison.command,
                        {measured->profile.name}}});
    const std::string text = prettyJson(root);
    if (!perRequest) {
        printOut(text);
        return;
    }
    printOut(text.substr(0, text.rfind("\n}")) + ",\n  \"requests\": [");
    const char* separator = "\n    ";
    workload.forEachRequest([&](const StreamedRequest& streamed) {
        printOut(std::exchange(separator, ",\n    ") + requestJson(workload.gpu(), streamed).dump());
        return true;
    });
    printOut("\n  ]\n}\n");
}

void printText(const Report& report, const Workload& workload, const std::optional<Measurement>& measured,
               bool perRequest)
{
    const std::vector<const AccessReport*> ranked = report.worstFirst();
    printOut(reportText(report, workload.gpu(), ranked.empty() ? Shown() : workload.show(ranked.front()->worst)));
    if (measured)
        printOut(profileText(measured->comparison, measured->profile));
    if (!perRequest)
        return;
    printOut("\nRequests\n");
    workload.forEachRequest([&](const StreamedRequest& streamed) {
        printOut("  " + requestText(workload.gpu(), streamed));
        return true;
    });
}

ExitStatus checkEfficiency(const Report& report, double threshold, const std::string& file)
{
    std::vector<Diagnostic> failures;
    for (const AccessReport* access : report.worstFirst()) {
        if (access->counts.efficiency() * 100 < threshold - 1e-9) {
            failures.push_back({Diagnostic::Kind::Remark,
                                fmt::format("{} is {} efficient, below {}%", inQuotes(access->label),
                                            percent(access->counts.efficiency()), threshold),
                                {file, file.empty() ? 0 : access->place.line, access->place.column}});
        }
    }
    printWarnings(failures);
    return failures.empty() ? Done : CheckFailed;
}

} // namespace

ExitStatus runAnalyze(const Arguments& arguments)
{
    const auto threshold = arguments.number("fail-below", 0, 100);
    const auto sample = arguments.integer("sample", 1, std::numeric_limits<int>::max());
    const auto reuse = arguments.choice("reuse", {"off", "on"});
    const Opened opened = openArguments(arguments);
    const auto workload = prepareChecked(opened.scenario, arguments);
    if (sample && (!workload->kernel() || arguments.has("per-request")))
        throw UsageError("--sample applies to patterns and kernels only, and not with --per-request");

    const std::optional<Profile> profile = profileOf(arguments);
    Report report = [&] {
        TerminalProgress progress;
        if (sample)
            return workload->estimate(static_cast<std::uint64_t>(*sample), progress.job());
        return workload->analyze(progress.job());
    }();
    if (reuse.value_or(!sample && report.totals.sum().requests <= mostRequestsForReuse))
        report.reuse = countReuse(*workload);
    addWarnings(report.warnings, opened.warnings);
    std::optional<Measurement> measured;
    if (profile) {
        const std::size_t launch = profiledLaunchOf(arguments, *profile, *workload, report);
        measured.emplace(Measurement{
            *profile, compareProfile(*profile, launch, *workload, report, opened.scenario.input.sourcePath)});
    }
    printWarnings(report.warnings);
    (arguments.has("json") ? printJson : printText)(report, *workload, measured, arguments.has("per-request"));
    return threshold ? checkEfficiency(report, *threshold, opened.scenario.input.sourcePath) : Done;
}

} // namespace coalescope
