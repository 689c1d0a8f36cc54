#include "app/cli/commands.h"
#include "app/session/document/safefile.h"
#include "model/text/dim3text.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/charts/generationchart.h"
#include "views/charts/tracechart.h"
#include "views/export/exporters.h"
#include "views/export/figureexport.h"
#include "views/scene/qttext.h"

#include <QFileInfo>

#include <fmt/format.h>

namespace coalescope {
namespace {

/// Ranking a launch's accesses does not need all of it.
constexpr std::uint64_t rankingBlocks = 256;

Selection selectionOfArguments(const Arguments& arguments, const Scenario& scenario, const Workload& workload,
                               std::vector<Diagnostic>& warnings)
{
    constexpr int most = std::numeric_limits<int>::max();
    const bool trace = typeOf(scenario.input).isRecorded;
    if (arguments.has(trace ? "at" : "request"))
        throw UsageError("--request picks from a trace, and --at from the other inputs");
    if (const auto request = arguments.integer("request", 0, std::numeric_limits<std::int64_t>::max()))
        return {.request = static_cast<std::uint64_t>(*request)};

    Selection selection = scenario.selection;
    const auto access = arguments.integer("access", 0, most);
    if (access || (selection == Selection() && !typeOf(scenario.input).isOneAccess)) {
        const Report report = workload.estimate(rankingBlocks);
        if (access && *access >= std::ssize(report.accesses))
            throw InputError(
                fmt::format("there is no access {}; this input has {}, from 0", *access, report.accesses.size()));
        const auto ranked = report.worstFirst();
        if (access)
            selection = report.accesses[static_cast<std::size_t>(*access)].worst;
        else if (!ranked.empty())
            selection = ranked.front()->worst;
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

/// A figure of several inputs is about the first one's worst access, which the later ones usually mend.
Selection selectionAfterFirstPane(const Pane& first, const Workload& live)
{
    const auto workload = prepareWorkload(*first.pinned, first.gpu);
    const Report report = workload->estimate(rankingBlocks);
    const auto ranked = report.worstFirst();
    if (ranked.empty())
        return {};
    const bool isNamed = first.access && *first.access < std::ssize(report.accesses);
    const AccessReport& access = isNamed ? report.accesses[static_cast<std::size_t>(*first.access)] : *ranked.front();
    return live.counterpart(*workload, workload->show(access.worst));
}

std::unique_ptr<Chart> generationChartOf(const Scenario& scenario, const Exhibit& live)
{
    auto chart = std::make_unique<GenerationChart>();
    chart->setCosts(costOnEveryGeneration(scenario, live));
    return chart;
}

template <TraceChart::Kind Kind>
std::unique_ptr<Chart> traceChartOf(const Scenario& scenario, const Exhibit& live)
{
    if (!typeOf(scenario.input).isRecorded)
        throw UsageError("that --view applies to traces only");
    live.workload->analyze();
    auto chart = std::make_unique<TraceChart>();
    chart->setData(live.workload->traceSummary(), Kind, live.shown.request().instruction.space, {});
    return chart;
}

/// `--view` also names the charts that stand beside the picture in the window.
struct ChartView {
    const char* name;
    std::unique_ptr<Chart> (*make)(const Scenario& scenario, const Exhibit& live);
};

constexpr std::array chartViews{
    ChartView{"generations", generationChartOf},
    ChartView{"cost", traceChartOf<TraceChart::Kind::Cost>},
    ChartView{"addresses", traceChartOf<TraceChart::Kind::Addresses>},
    ChartView{"histogram", traceChartOf<TraceChart::Kind::Histogram>},
};

/// At most one of the two is set.
struct ViewChoice {
    std::optional<View> view;
    const ChartView* chart = nullptr;
};

ViewChoice viewChoiceOf(const Arguments& arguments)
{
    if (qt(arguments.text("view").value_or("")).toLower() == formerLaunchViewName)
        return {View::Launch};
    QStringList names(viewNames.begin(), viewNames.end());
    for (const ChartView& chart : chartViews)
        names << chart.name;
    const std::optional<int> index = arguments.choice("view", names);
    if (!index)
        return {};
    if (*index < std::ssize(viewNames))
        return {View{*index}};
    return {.chart = &chartViews.at(static_cast<std::size_t>(*index) - viewNames.size())};
}

/// On a page, a list of GPUs is a switch and not a row of panes.
void takeControls(FigureOptions& options, Scenario& scenario, const Arguments& arguments)
{
    options.sliders = axesOf(arguments);
    if (arguments.has("arch") && gpusOf(scenario).size() > 1
        && arguments.text("arch")->find(',') != std::string::npos) {
        options.gpus = gpusOf(scenario);
        scenario.comparison.clear();
    }
    // A slider's name may be one that the input leaves open, and then no value is invented for it.
    for (const SweepAxis& slider : scenario.input.hasLaunch() ? options.sliders : std::vector<SweepAxis>()) {
        const auto workload = prepareWorkload(scenario.input, scenario.gpu);
        const std::int64_t value = sweptValue(scenario.input, *workload, slider.parameter);
        const std::int64_t steps = (std::clamp(value, slider.from, slider.to) - slider.from) / slider.step;
        setSweptValue(scenario.input, *workload, slider.parameter, slider.from + steps * slider.step);
    }
}

/// What was asked for just now must be shown. What a saved scenario asks for may have gone with a parameter.
void checkFraming(const FigureSource& source, const FigureOptions& options, const Arguments& arguments)
{
    const bool isAskedNow
        = arguments.has("note") || arguments.has("lanes") || arguments.has("addresses") || arguments.has("axis");
    if (isAskedNow && !source.subject)
        throw UsageError("a chart takes no --note, --lanes, --addresses or --axis");
    for (const std::string& fault : framingFaults(source, options)) {
        if (isAskedNow && options.sliders.empty() && options.gpus.empty())
            throw InputError(fault);
        printWarnings({{Diagnostic::Kind::Remark, fault}});
    }
}

} // namespace

ExitStatus runRender(const Arguments& arguments)
{
    if (arguments.has("key-only") + arguments.has("no-key") > arguments.has("worksheet"))
        throw UsageError("give one of --no-key and --key-only, with --worksheet");
    if (arguments.has("worksheet"))
        return renderWorksheet(arguments);
    if (arguments.has("course"))
        return renderCourse(arguments);

    const QString path = outputPathOf(arguments);
    FigureOptions options = figureOptionsOf(arguments);
    if (const QFileInfo input(arguments.operands().value(0));
        !arguments.has("check") && input.isFile() && input == QFileInfo(path))
        printWarnings({{Diagnostic::Kind::Remark, "the figure replaces its own input", {path.toStdString()}}});
    const bool isPage = figureFormatOf(path)->isInteractive;
    if (arguments.has("vary") && !isPage)
        throw UsageError("--vary makes a slider, which needs an .html file. For a chart, use sweep");
    if (const auto lesson = isPage && !arguments.has("page") ? lessonOf(arguments) : std::nullopt)
        return renderLessonPage(*lesson, arguments);

    const ViewChoice choice = viewChoiceOf(arguments);
    Opened opened = openFigure(arguments);
    Scenario& scenario = opened.scenario;
    scenario.view = choice.view.value_or(scenario.view);
    if (const auto follow = arguments.choice("follow", {followNames.begin(), followNames.end()}))
        scenario.follow = Follow{*follow};
    scenario.title = arguments.text("title").value_or(scenario.title);
    options.parts.titleText = qt(scenario.title);

    if (isPage)
        takeControls(options, scenario, arguments);

    const Arguments lastPane = arguments.panes().back();
    Exhibit live{prepareChecked(scenario, lastPane.own())};
    if (arguments.panes().size() > 1 && !lastPane.has("access") && !typeOf(scenario.input).isOneAccess)
        scenario.selection = selectionAfterFirstPane(scenario.comparison.front(), *live.workload);
    const Selection wanted = selectionOfArguments(lastPane, scenario, *live.workload, opened.warnings);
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
    const std::unique_ptr<Chart> chart = choice.chart ? choice.chart->make(scenario, live) : nullptr;
    const FigureSource source = chart
        ? chartFigure(*chart, scenario)
        : figureOf(scenario,
                   ViewSubject{live, exhibits, {arguments.has("hex"), !arguments.has("access"), scenario.follow}});
    if (const auto steps = arguments.text("step"))
        options.steps = parseSteps(qt(*steps), source.lastStep);
    checkFraming(source, options, arguments);
    return writeFigure(source, options, path, arguments);
}

} // namespace coalescope
