#include "app/cli/commands.h"

#include "app/files.h"
#include "model/support/wording.h"
#include "views/charts/generationchart.h"
#include "views/charts/tracechart.h"
#include "views/export/exporters.h"
#include "views/export/figureexport.h"
#include "views/scene/sketch.h"
#include "views/scene/worksheet.h"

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

/// Chart 0 is that of the generations; the others are a trace's.
std::unique_ptr<Chart> chartOf(int which, const Scenario& scenario, const Exhibit& live)
{
    if (which == 0) {
        auto chart = std::make_unique<GenerationChart>();
        chart->setCosts(costOnEveryGeneration(scenario, live));
        return chart;
    }
    if (scenario.input.kind != InputKind::Trace)
        throw UsageError("that --view applies to traces only");
    live.workload->analyze();
    auto chart = std::make_unique<TraceChart>();
    chart->setData(live.workload->traceSummary(), TraceChart::Kind{which - 1}, live.shown.request().instruction.space,
                   {});
    return chart;
}

} // namespace

ExitStatus runRender(const Arguments& arguments)
{
    const QString path = outputPathOf(arguments);
    FigureOptions options = figureOptionsOf(arguments);
    if (arguments.has("worksheet")) {
        const std::optional<Lesson> lesson = lessonOf(arguments);
        if (!lesson)
            throw UsageError("--worksheet applies to lessons only");
        startOffscreen();
        writeFileSafely(path, toPdf(composeWorksheet(*lesson, Theme::of(options.theme)), {}));
        return Done;
    }
    const auto view
        = arguments.choice("view", {"request", "array", "caches", "generations", "cost", "addresses", "histogram"});
    Opened opened = openArguments(arguments, true);
    Scenario& scenario = opened.scenario;
    scenario.view = view < std::ssize(viewNames) && view ? View{*view} : scenario.view;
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
    const std::unique_ptr<Chart> chart
        = view >= std::ssize(viewNames) ? chartOf(*view - static_cast<int>(viewNames.size()), scenario, live) : nullptr;
    const FigureSource source = chart
        ? chartFigure(*chart, scenario)
        : figureOf(scenario, exhibits, live, {arguments.has("hex"), !arguments.has("access")});
    if (const auto steps = arguments.text("step"))
        options.steps = parseSteps(qt(*steps), source.lastStep);
    writeFigure(source, options, path);
    return Done;
}

} // namespace coalescope
