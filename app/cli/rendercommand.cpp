#include "app/cli/commands.h"

#include "model/support/wording.h"
#include "views/export/figureexport.h"
#include "views/scene/sketch.h"

#include <fmt/format.h>

namespace coalescope {
namespace {

/// Ranking a launch's accesses does not need all of it.
constexpr std::uint64_t rankingBlocks = 256;

Selection selectionOfArguments(const Arguments& arguments, const Scenario& scenario, const Workload& workload,
                               std::vector<Warning>& warnings)
{
    constexpr int most = std::numeric_limits<int>::max();
    const bool trace = scenario.input.kind == InputKind::Trace;
    if (arguments.has(trace ? "at" : "request"))
        throw UsageError("--request picks from a trace, and --at from the other inputs");
    if (const auto request = arguments.integer("request", 0, std::numeric_limits<std::int64_t>::max()))
        return {.request = static_cast<std::uint64_t>(*request)};

    Selection selection = scenario.selection;
    const auto access = arguments.integer("access", 0, most);
    const bool launch = scenario.input.kind == InputKind::Kernel;
    if (access || (selection == Selection() && (trace || launch))) {
        const Report report = workload.estimate(rankingBlocks);
        if (access && *access >= std::ssize(report.accesses))
            throw InputError(
                fmt::format("there is no access {}; this input has {}, from 0", *access, report.accesses.size()));
        const auto ranked = report.worstFirst();
        selection = access   ? report.accesses[static_cast<std::size_t>(*access)].worst
            : ranked.empty() ? Selection()
                             : ranked.front()->worst;
        if (trace)
            addWarnings(warnings, report.warnings);
    }
    if (const auto at = arguments.text("at")) {
        try {
            const Dim3 position = parseDim3(*at, 0);
            selection.position = {position.x, static_cast<int>(position.y), position.z};
        } catch (const InputError& error) {
            throw UsageError("--at: " + qt(error.cause()));
        }
    }
    return selection;
}

} // namespace

ExitStatus runRender(const Arguments& arguments)
{
    const QString path = outputPathOf(arguments);
    FigureOptions options = figureOptionsOf(arguments);
    Opened opened = openArguments(arguments, true);
    Scenario& scenario = opened.scenario;
    scenario.title = arguments.text("title").value_or(scenario.title);
    options.parts.titleText = qt(scenario.title);

    Exhibit live{prepareChecked(scenario, arguments)};
    const Selection wanted = selectionOfArguments(arguments, scenario, *live.workload, opened.warnings);
    live.shown = live.workload->show(wanted);
    if (arguments.has("at") && live.shown.selection.position != wanted.position)
        throw InputError("--at names a block, warp or iteration that this access does not have");
    scenario.selection = live.shown.selection;
    addWarnings(opened.warnings, live.shown.warnings);
    printWarnings(opened.warnings);
    const std::vector<Exhibit> exhibits = exhibitsOf(scenario, live);
    for (const Exhibit& exhibit : exhibits) {
        if (exhibit.shown.parts.empty())
            throw InputError("there is nothing to draw: " + exhibit.shown.absence);
    }

    startOffscreen();
    const FigureSource source
        = requestFigure(picturesOf(exhibits, !arguments.has("access"), arguments.has("hex")), scenario);
    if (const auto steps = arguments.text("step"))
        options.steps = parseSteps(qt(*steps), source.lastStep);
    writeFigure(source, options, path);
    return Done;
}

} // namespace coalescope
