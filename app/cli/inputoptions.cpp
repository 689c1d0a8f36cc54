#include "app/cli/commands.h"
#include "app/session/compiler/installedcompiler.h"
#include "model/compiler/messages.h"
#include "model/frontends/layout/readlayout.h"
#include "model/inputs/tile/tileedits.h"
#include "model/lessons/course.h"
#include "model/memory/elementtype.h"
#include "model/scenario/arraycontents.h"
#include "model/scenario/headers.h"
#include "model/text/dim3text.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"
#include "model/text/words.h"
#include "model/workloads/findshapes.h"
#include "model/workloads/inputtypes.h"
#include "views/scene/qttext.h"

#include <QFileInfo>
#include <QRegularExpression>

#include <fmt/format.h>

#include <algorithm>
#include <cassert>

namespace coalescope {
namespace {

GpuChoice gpuNamed(const QString& name)
{
    if (!findArchitecture(name.toStdString())
        && (QFileInfo(name).isFile() || name.endsWith(".json", Qt::CaseInsensitive))) {
        try {
            GpuChoice gpu{.custom = readTextFile(name.toStdString(), largestDocument)};
            architectureFromJson(gpu.custom);
            return gpu;
        } catch (const InputError& error) {
            throw error.inFile(name.toStdString());
        }
    }
    return {optionValue("arch", [&] { return architectureNamed(name.toStdString()).id; })};
}

void applyGpus(Scenario& scenario, const Arguments& arguments, bool mayCompare)
{
    std::vector<GpuChoice> gpus;
    if (const auto list = arguments.text("arch")) {
        for (const QString& name : QFileInfo(qt(*list)).isFile() ? QStringList{qt(*list)} : qt(*list).split(','))
            gpus.push_back(gpuNamed(name.trimmed()));
        if (gpus.size() > (mayCompare ? mostPanes : 1))
            throw UsageError(mayCompare ? QString("--arch compares at most %1 GPUs").arg(mostPanes)
                                        : "this command takes one --arch");
    } else {
        gpus.push_back(scenario.gpu);
    }
    Modes modes = scenario.gpu.modes;
    if (const auto l1 = arguments.choice("l1", {"off", "on"}))
        modes.l1 = *l1 == 1;
    if (const auto banks = arguments.choice("bank-bytes", {"4", "8"}))
        modes.bankBytes = 4 << *banks;
    for (GpuChoice& gpu : gpus) {
        const Architecture architecture = gpu.resolve();
        gpu.modes = architecture.applicable(modes);
        if (gpus.size() == 1)
            architecture.withModes({arguments.has("l1") ? modes.l1 : std::nullopt,
                                    arguments.has("bank-bytes") ? modes.bankBytes : std::nullopt});
    }
    scenario.gpu = gpus.front();
    if (gpus.size() > 1)
        scenario.comparison.clear();
    for (std::size_t i = 1; i < gpus.size(); ++i)
        scenario.comparison.push_back({.gpu = gpus[i]});
}

void refuseUnless(bool applies, const Arguments& arguments, std::initializer_list<const char*> names,
                  const char* inputs)
{
    for (const char* name : names) {
        if (!applies && arguments.has(name))
            throw UsageError(QString("--%1 applies to %2 only").arg(name, inputs));
    }
}

std::optional<Space> spaceOption(const Arguments& arguments)
{
    const auto index = arguments.choice("space", {"global", "shared", "constant", "local"});
    return index ? std::optional(allSpaces.at(static_cast<std::size_t>(*index))) : std::nullopt;
}

template <typename Access>
void applyAccessKind(Access& access, const Arguments& arguments)
{
    if (const auto op = arguments.choice("op", {"load", "store", "atomic", "ldmatrix", "stmatrix"})) {
        access.operation = allOperations.at(static_cast<std::size_t>(*op % 3));
        access.matrices = *op < 3 ? 0 : 4;
        access.space = access.matrices ? Space::Shared : access.space;
    }
    refuseUnless(access.matrices, arguments, {"matrices"}, "ldmatrix and stmatrix");
    if (const auto matrices = arguments.choice("matrices", {"1", "2", "4"}))
        access.matrices = 1 << *matrices;
    access.space = spaceOption(arguments).value_or(access.space);
    if (const auto type = arguments.text("type"))
        access.type = optionValue("type", [&] { return elementTypeNamed(*type).name; });
}

std::pair<std::string, std::string> assignment(const char* option, const QString& text)
{
    const qsizetype equals = text.indexOf('=');
    if (equals <= 0 || equals + 1 == text.size())
        throw UsageError(QString("--%1 takes NAME=VALUE, not '%2'").arg(option, text));
    return {text.left(equals).trimmed().toStdString(), text.mid(equals + 1).trimmed().toStdString()};
}

void applyLaunch(KernelOptions& options, const Arguments& arguments)
{
    if (const auto grid = arguments.text("grid"))
        options.grid = optionValue("grid", [&] { return parseDim3(*grid); });
    if (const auto block = arguments.text("block"))
        options.block = optionValue("block", [&] { return parseDim3(*block); });
    for (const QString& text : arguments.texts("set")) {
        const auto [name, value] = assignment("set", text);
        options.values[name] = value;
    }
    for (const QString& text : arguments.texts("contents")) {
        const auto pair = assignment("contents", text);
        options.contents[pair.first] = optionValue("contents", [&] { return parseArrayContents(pair.second); });
    }
    for (const QString& text : arguments.texts("shape")) {
        const auto pair = assignment("shape", text);
        optionValue("shape", [&] { checkShapeText(pair.second); });
        options.shapes[pair.first] = pair.second;
    }
    options.kernelName = arguments.text("kernel").value_or(options.kernelName);
    options.merge = options.merge || arguments.has("merge");
}

void applyToPattern(UserInput& input, const Arguments& arguments)
{
    constexpr std::int64_t farthest = std::int64_t{1} << 40;
    Pattern& pattern = input.pattern;
    applyAccessKind(pattern, arguments);
    pattern.index = arguments.text("index").value_or(pattern.index);
    pattern.when = arguments.text("when").value_or(pattern.when);
    pattern.base = arguments.integer("base", -farthest, farthest).value_or(pattern.base);
    applyLaunch(input.patternOptions, arguments);
}

void applyToLanes(UserInput& input, const Arguments& arguments)
{
    applyAccessKind(input.lanes, arguments);
}

void applyToTile(UserInput& input, const Arguments& arguments)
{
    TileInput& tile = input.tile;
    tile.layout = arguments.text("tile").value_or(tile.layout);
    tile.space = spaceOption(arguments).value_or(tile.space);
    tile.showsBits |= arguments.has("bits");
    applyTileOptions(tile, arguments);
    if (const auto layout = layoutOf(tile); layout && arguments.has("shape") && layout->shape() != tile.shape)
        throw UsageError(qt(fmt::format("the layout is {}, and --shape says {}", extentsText(layout->shape()),
                                        extentsText(tile.shape))));
    if (arguments.has("use"))
        tile.uses.clear();
    for (const QString& text : arguments.texts("use"))
        tile.uses.push_back({text.toStdString()});
    if (tile.uses.empty() && arguments.has("tile"))
        throw UsageError("say how the tile is used, as in --use 'store row' --use 'load(lane, 0)'");
}

void applyRelayouts(Scenario& scenario, const Arguments& arguments)
{
    std::map<std::string, std::string> relayouts;
    for (const QString& text : arguments.texts("relayout")) {
        const auto [array, how] = assignment("relayout", text);
        relayouts[array] += relayouts[array].empty() ? how : '+' + how;
    }
    for (const auto& relayout : relayouts) {
        optionValue("relayout", [&] {
            parseRelayout(relayout.second);
            typeOf(scenario.input).setRelayout(scenario.input, relayout.first, relayout.second);
        });
        scenario.selection.kept.reset();
    }
}

void applyToKernel(UserInput& input, const Arguments& arguments)
{
    applyLaunch(input.kernelOptions, arguments);
    if (const auto bytes = arguments.integer("shared-bytes", 0, std::numeric_limits<int>::max()))
        input.kernelOptions.dynamicSharedBytes = static_cast<std::uint64_t>(*bytes);
    SourceContext& context = input.kernelOptions.context;
    for (const QString& definition : arguments.texts("define")) {
        const QString name = definition.section('=', 0, 0);
        if (!QRegularExpression("^[A-Za-z_]\\w*$").match(name).hasMatch())
            throw UsageError(QString("-D takes NAME or NAME=TEXT, not '%1'").arg(definition));
        context.defines[name.toStdString()] = definition.contains('=') ? definition.section('=', 1).toStdString() : "1";
    }
    std::vector<std::string> folders;
    for (const QString& folder : arguments.texts("include")) {
        if (!QFileInfo(folder).isDir())
            throw UsageError(QString("-I: '%1' is no folder").arg(folder));
        folders.push_back(folder.toStdString());
    }
    // A saved scenario names its source file too, but only the folders that the user gives are searched for it.
    const bool isSourceFile = arguments.operands().value(0).toStdString() == input.sourcePath;
    if (!folders.empty())
        context.headers
            = readHeaders(input.source, isSourceFile ? input.sourcePath : std::string(), folders, context.headers);
}

void applyToTrace(UserInput& input, const Arguments& arguments)
{
    TraceFilter& filter = input.trace.filter;
    filter.kernel = arguments.text("kernel").value_or(filter.kernel);
    if (arguments.has("space"))
        filter.space = spaceOption(arguments);
    if (const auto op = arguments.choice("op", {"load", "store", "atomic"}))
        filter.operation = allOperations.at(static_cast<std::size_t>(*op));
}

/// The options that one kind of input takes, and that some other kind does not.
struct InputOptionsRow {
    InputKind kind;
    const char* plural;
    std::string_view names;
    void (*apply)(UserInput& input, const Arguments& arguments);
};

constexpr std::array inputOptionsTable{
    InputOptionsRow{InputKind::Pattern, "patterns",
                    "index when base space op type matrices grid block set contents shape relayout merge",
                    applyToPattern},
    InputOptionsRow{InputKind::Lanes, "address lists", "space op type matrices", applyToLanes},
    InputOptionsRow{InputKind::Tile, "tiles", "tile use bits layout space type shape base", applyToTile},
    InputOptionsRow{InputKind::Kernel, "kernels",
                    "grid block set contents shape relayout merge kernel include define shared-bytes compile",
                    applyToKernel},
    InputOptionsRow{InputKind::Trace, "traces", "space op kernel relayout", applyToTrace},
};

void refuseForeignOptions(const InputOptionsRow& own, const Arguments& arguments)
{
    for (const QString& option : Arguments::allNames()) {
        const std::string name = option.toStdString();
        std::vector<std::string> takers;
        for (const InputOptionsRow& row : inputOptionsTable) {
            if (isOneOf(name, row.names))
                takers.emplace_back(row.plural);
        }
        refuseUnless(takers.empty() || isOneOf(name, own.names), arguments, {name.c_str()}, listed(takers).c_str());
    }
}

void compileSource(Scenario& scenario, const Arguments& arguments)
{
    std::vector<std::string> folders;
    for (const QString& folder : arguments.texts("include"))
        folders.push_back(folder.toStdString());
    try {
        scenario.input = compiledInput(scenario.input, scenario.gpu, std::move(folders));
        scenario.selection = {};
    } catch (const compiler::CompilerErrors& failure) {
        std::string all = failure.cause();
        for (const Diagnostic& error : std::span(failure.errors()).subspan(1))
            all += '\n' + error.text();
        throw InputError(all, failure.place());
    }
}

void applyInputOptions(Scenario& scenario, const Arguments& arguments)
{
    const InputOptionsRow& row = inputOptionsTable.at(static_cast<std::size_t>(scenario.input.kind));
    assert(row.kind == scenario.input.kind);
    refuseForeignOptions(row, arguments);
    row.apply(scenario.input, arguments);
    applyRelayouts(scenario, arguments);
    if (arguments.has("kernel"))
        scenario.selection = {};
}

} // namespace

void applyTileOptions(TileInput& tile, const Arguments& arguments)
{
    if (const auto type = arguments.text("type"))
        tile.type = optionValue("type", [&] { return elementTypeNamed(*type).name; });
    if (const auto shape = arguments.text("shape"))
        tile.shape = optionValue("shape", [&] { return parseExtents(*shape); });
    tile.base = arguments.integer("base", 0, 1 << 30).value_or(tile.base);
}

bool namesAnInput(const Arguments& arguments)
{
    return arguments.has("tile") || !arguments.operands().isEmpty() || arguments.has("index")
        || arguments.has("example");
}

std::optional<Lesson> lessonOf(const Arguments& arguments)
{
    if (const auto name = arguments.text("example")) {
        if (!arguments.operands().isEmpty())
            throw UsageError("give a file or --example, not both");
        const Lesson* lesson = findLesson(*name);
        return lesson ? std::optional(*lesson) : std::nullopt;
    }
    if (arguments.operands().isEmpty())
        return std::nullopt;
    return openLesson(inputAt(arguments.operands().front().toStdString()));
}

int pageOf(const Arguments& arguments, const Lesson& lesson)
{
    return static_cast<int>(arguments.integer("page", 1, std::ssize(lesson.pages)).value_or(1)) - 1;
}

Opened openArguments(const Arguments& arguments, bool mayCompare)
{
    if (!namesAnInput(arguments))
        throw UsageError("name an input: a file, - for standard input, --example NAME, --index EXPR or --tile LAYOUT");
    Opened opened{Opened::Kind::Pattern};
    const std::optional<Lesson> lesson = lessonOf(arguments);
    refuseUnless(lesson.has_value(), arguments, {"page"}, "lessons");
    if (lesson)
        opened.scenario = lesson->pages.at(static_cast<std::size_t>(pageOf(arguments, *lesson))).scenario;
    else if (const auto name = arguments.text("example"))
        opened.scenario = exampleNamed(*name);
    else if (!arguments.operands().isEmpty())
        opened = openInput(inputAt(arguments.operands().front().toStdString()), {},
                           arguments.text("layout").value_or(arguments.text("kernel").value_or("")));
    else if (arguments.has("tile"))
        opened.scenario.input.kind = InputKind::Tile;
    if (opened.kind == Opened::Kind::Architecture)
        throw UsageError("that file describes a GPU; give it with --arch");
    refuseUnless(opened.kind == Opened::Kind::ListedLayout, arguments, {"layout"}, ".ttgir files");
    applyInputOptions(opened.scenario, arguments);
    applyGpus(opened.scenario, arguments, mayCompare);
    // There --kernel has chosen the file.
    if (opened.kind == Opened::Kind::CachedKernel)
        opened.scenario.input.kernelOptions.kernelName.clear();
    if (arguments.has("compile"))
        compileSource(opened.scenario, arguments);
    return opened;
}

std::shared_ptr<const Workload> prepareChecked(const Scenario& scenario, const Arguments& arguments)
{
    auto workload = prepareWorkload(scenario.input, scenario.gpu);
    if (arguments.has("set") && !workload->kernel()->unusedValue.empty())
        throw InputError(workload->kernel()->unusedValue, {scenario.input.sourcePath});
    for (const QString& text : workload->tile() ? QStringList() : arguments.texts("shape")) {
        std::vector<std::string> names;
        for (const ArrayShape& array : workload->arrayShapes())
            names.push_back(array.name);
        if (const std::string name = assignment("shape", text).first;
            std::find(names.begin(), names.end(), name) == names.end())
            throw InputError(fmt::format("{} is not an array here: {}", inQuotes(name),
                                         names.empty() ? "there are none" : "the arrays are " + listed(names)),
                             {scenario.input.sourcePath});
    }
    return workload;
}

} // namespace coalescope
