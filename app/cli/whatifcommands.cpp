#include "app/cli/commands.h"
#include "model/advice/advice.h"
#include "model/analysis/reportjson.h"
#include "model/analysis/sweeptext.h"
#include "model/workloads/inputtypes.h"
#include "views/charts/sweepchart.h"
#include "views/export/figureexport.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>
#include <sstream>

namespace coalescope {
namespace {

Json memoryJson(const Fix& fix)
{
    Json parts = Json::object();
    for (const auto& [unit, bytes] : fix.memory)
        parts[unit.empty() ? "in_all" : "per_" + unit] = bytes;
    return parts;
}

Json fixJson(const Fix& fix)
{
    Json object{{"title", fix.title},
                {"before", totalsJson(fix.costs.front().before)},
                {"after", totalsJson(fix.costs.front().after)},
                {"exact", fix.exact},
                {"memory_bytes", fix.rewrite.memoryBytes},
                {"memory", memoryJson(fix)},
                {"notes", fix.rewrite.notes},
                {"source", fix.source}};
    for (const FixCost& cost : fix.costs.size() > 1 ? fix.costs : std::vector<FixCost>())
        object["gpus"].push_back(
            {{"arch", cost.gpu}, {"before", totalsJson(cost.before)}, {"after", totalsJson(cost.after)}});
    if (fix.proof)
        object["verify"] = {{"same", fix.proof->same ? Json(*fix.proof->same) : Json()}, {"why", fix.proof->why}};
    return object;
}

/// The lines of `after` that `before` does not have.
std::string changedLines(const std::string& before, const std::string& after)
{
    std::multiset<std::string> old;
    std::istringstream oldLines(before);
    for (std::string line; std::getline(oldLines, line);)
        old.insert(line);
    std::string text;
    std::istringstream lines(after);
    int number = 0;
    for (std::string line; ++number, std::getline(lines, line);) {
        if (const auto found = old.find(line); found != old.end())
            old.erase(found);
        else
            text += fmt::format("   {:4} | {}\n", number, line);
    }
    return text;
}

} // namespace

ExitStatus runSweepCommand(const Arguments& arguments)
{
    const std::vector<SweepAxis> axes = axesOf(arguments);
    if (axes.empty())
        throw UsageError("give --vary NAME=FROM..TO once, or twice for two parameters");
    const bool chart = arguments.has("output");
    if (arguments.has("json") + arguments.has("csv") + chart > 1)
        throw UsageError("choose one of --json, --csv and -o");
    if (arguments.has("check") && !chart)
        throw UsageError("--check needs the file of a chart, after -o");
    const QString path = chart ? outputPathOf(arguments) : QString();
    const FigureOptions options = figureOptionsOf(arguments);
    const Metric metric{arguments.choice("count", {metricNames.begin(), metricNames.end()}).value_or(0)};
    const auto sample = arguments.integer("sample", 1, std::numeric_limits<int>::max());
    const Scenario scenario = openArguments(arguments, true).scenario;
    const std::vector<GpuChoice> gpus = gpusOf(scenario);
    if (chart && axes.size() > 1 && gpus.size() > 1)
        throw UsageError("a heat map shows one GPU");

    // The input may be refused at its own value and still be fine within the range.
    Scenario start = scenario;
    for (const SweepAxis& axis : axes) {
        if (start.input.options().values.contains(axis.parameter))
            start.input.options().values[axis.parameter] = std::to_string(axis.from);
    }
    const auto workload = prepareChecked(start, arguments);
    const Sweep sweep = [&] {
        TerminalProgress progress;
        return runSweep(start.input, gpus, axes.front(), axes.size() > 1 ? std::optional(axes.back()) : std::nullopt,
                        sample ? std::optional(static_cast<std::uint64_t>(*sample)) : std::nullopt, progress.job());
    }();
    printWarnings(sweep.warnings);
    if (!chart) {
        if (arguments.has("json"))
            printOut(prettyJson(sweepJson(sweep)));
        else
            printOut(arguments.has("csv") ? sweepCsv(sweep) : sweepTable(sweep));
        return Done;
    }
    startOffscreen();
    SweepChart widget;
    widget.setCurrent(std::numeric_limits<std::int64_t>::min(), 0);
    widget.setSweep(sweep, metric, arguments.has("by-access"));
    return writeFigure(chartFigure(widget, scenario), options, path, arguments);
}

ExitStatus runAdvise(const Arguments& arguments)
{
    const Scenario scenario = openArguments(arguments, true).scenario;
    const auto workload = prepareChecked(scenario, arguments);
    if (!workload->kernel() && !workload->tile())
        throw InputError("advise needs a pattern, a tile or a kernel. On a trace, try a layout with --relayout");
    if (arguments.has("relayout"))
        throw UsageError("advise searches from the layout as it is written; leave out --relayout");
    printWarnings(workload->kernel() ? workload->kernel()->warnings : workload->analyze().warnings);
    std::vector<std::string> declined;
    const std::vector<Fix> fixes = [&] {
        TerminalProgress progress;
        return suggestFixes(scenario.input, arguments.has("arch") ? gpusOf(scenario) : std::vector{scenario.gpu},
                            progress.job(), {}, &declined);
    }();

    Json list = Json::array();
    std::string text = fixes.empty() && declined.empty() ? "No rewrite that was tried does better.\n" : "";
    for (const Fix& fix : fixes) {
        list.push_back(fixJson(fix));
        text += fmt::format("{}{}. {}\n   {}{}\n", list.size() > 1 ? "\n" : "", list.size(), fix.title, fix.gain,
                            fix.exact ? "" : " (not exact)");
        text += changedLines(typeOf(scenario.input).hasSource ? scenario.input.source : "", fix.source);
        for (const std::string& note : fix.rewrite.notes)
            text += fmt::format("   {}\n", note);
        if (fix.proof)
            text += fmt::format("   The result: {}. {}\n", lowered(fix.proof->verdict()), fix.proof->why);
    }
    for (const std::string& sentence : declined)
        text += (text.empty() ? "" : "\n") + sentence + '\n';
    printOut(arguments.has("json") ? prettyJson({{"schema", 1}, {"fixes", list}, {"declined", declined}}) : text);
    return Done;
}

} // namespace coalescope
