#include "model/scenario/scenariofile.h"

#include "model/scenario/inputforms.h"
#include "model/scenario/inputjson.h"
#include "model/scenario/storedpaths.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <limits>

namespace coalescope {
namespace {

void writeGpu(Json& object, const GpuChoice& gpu)
{
    object["arch"] = gpu.custom.empty() ? Json(gpu.id) : parseJson(gpu.custom);
    if (gpu.modes.l1)
        object["l1"] = *gpu.modes.l1;
    if (gpu.modes.bankBytes)
        object["bank_bytes"] = *gpu.modes.bankBytes;
}

GpuChoice readGpu(const JsonField& object)
{
    GpuChoice gpu;
    if (const auto l1 = object.find("l1"))
        gpu.modes.l1 = l1->boolean();
    if (object.find("bank_bytes"))
        gpu.modes.bankBytes = object.intOr("bank_bytes", 4, 4, 16);
    if (const auto arch = object.find("arch"); arch && arch->isText())
        gpu.id = architectureNamed(arch->text()).id;
    else if (arch)
        gpu.custom = prettyJson(arch->value());
    gpu.resolve();
    return gpu;
}

Json selectionJson(const Selection& selection)
{
    Json object = Json::object();
    if (selection.access)
        object["access"] = *selection.access;
    if (selection.position) {
        object["block"] = selection.position->block;
        object["warp"] = selection.position->warp;
        object["occurrence"] = selection.position->occurrence;
    }
    if (selection.request)
        object["request"] = *selection.request;
    if (const auto& kept = selection.kept) {
        object["kept"] = {{"label", kept->label}, {"where", kept->where}, {"guessed", kept->guessed}};
        writeRequest(object["kept"], kept->request);
    }
    return object;
}

Selection readSelection(const JsonField& object)
{
    object.allowOnly({"access", "block", "warp", "occurrence", "request", "kept"});
    const auto number = [&](std::string_view key) {
        const auto field = object.find(key);
        return field ? static_cast<std::uint64_t>(field->integer(0, std::numeric_limits<std::int64_t>::max())) : 0;
    };
    constexpr int mostInt = std::numeric_limits<int>::max();
    Selection selection;
    if (object.find("access"))
        selection.access = object.intOr("access", 0, 0, mostInt);
    if (object.find("block") || object.find("warp") || object.find("occurrence"))
        selection.position = {number("block"), object.intOr("warp", 0, 0, mostInt), number("occurrence")};
    if (object.find("request"))
        selection.request = number("request");
    if (const auto kept = object.find("kept"))
        selection.kept
            = {readRequest(*kept), kept->textOr("label"), kept->textOr("where"), kept->booleanOr("guessed", false)};
    return selection;
}

Json framingJson(const Framing& framing)
{
    Json object = Json::object();
    for (const Callout& callout : framing.callouts)
        object["notes"].push_back({{"at", callout.target.text()}, {"text", callout.text}});
    if (framing.lanes)
        object["lanes"] = framing.lanes->text();
    if (framing.addresses)
        object["addresses"] = framing.addresses->text();
    if (framing.countsElements)
        object["axis"] = "elements";
    return object;
}

/// Gives an error in the field's text the field's name.
template <typename Read>
auto readTextOf(const JsonField& field, Read read)
{
    const std::string text = field.text();
    try {
        return read(text);
    } catch (const InputError& error) {
        field.refuse("is refused: " + error.cause());
    }
}

Framing readFraming(const JsonField& object)
{
    object.allowOnly({"notes", "lanes", "addresses", "axis"});
    Framing framing;
    for (const JsonField& note : object.find("notes") ? object["notes"].items() : std::vector<JsonField>()) {
        note.allowOnly({"at", "text"});
        const CalloutTarget target = readTextOf(note["at"], parseCalloutTarget);
        readTextOf(note["text"], [&](const std::string& text) { framing.add({target, text}); });
    }
    if (const auto lanes = object.find("lanes"))
        framing.lanes = readTextOf(*lanes, parseNumberRange);
    if (const auto addresses = object.find("addresses"))
        framing.addresses = readTextOf(*addresses, parseNumberRange);
    if (const auto axis = object.find("axis"))
        framing.countsElements = axis->choice({"bytes", "elements"}) == 1;
    return framing;
}

Pane readPane(const JsonField& object)
{
    object.allowOnly(
        {"label", "access", "arch", "l1", "bank_bytes", "input", "pattern", "lanes", "tile", "kernel", "trace"});
    Pane pane{object.textOr("label"), readGpu(object)};
    if (object.find("input"))
        pane.pinned = readInput(object);
    if (object.find("access"))
        pane.access = object.intOr("access", 0, 0, std::numeric_limits<int>::max());
    return pane;
}

} // namespace

Json scenarioToJson(const Scenario& scenario, const std::string& folder)
{
    Json root = Json::object();
    if (!scenario.title.empty())
        root["title"] = scenario.title;
    writeGpu(root, scenario.gpu);
    writeInput(root, scenario.input, folder);
    if (scenario.selection != Selection())
        root["show"] = selectionJson(scenario.selection);
    if (scenario.view != View::Request)
        root["view"] = viewNames.at(static_cast<std::size_t>(scenario.view));
    if (scenario.follow)
        root["follow"] = followNames.at(static_cast<std::size_t>(*scenario.follow));
    if (!scenario.label.empty())
        root["label"] = scenario.label;
    if (scenario.framing != Framing())
        root["figure"] = framingJson(scenario.framing);
    for (const Pane& pane : scenario.comparison) {
        Json object = Json::object();
        if (!pane.label.empty())
            object["label"] = pane.label;
        if (pane.access)
            object["access"] = *pane.access;
        writeGpu(object, pane.gpu);
        if (pane.pinned)
            writeInput(object, *pane.pinned, folder);
        root["compare"].push_back(std::move(object));
    }
    return root;
}

Scenario scenarioFromJson(const JsonField& root)
{
    root.allowOnly({"format", "version", "title", "arch", "l1", "bank_bytes", "input", "pattern", "lanes", "tile",
                    "kernel", "trace", "show", "view", "follow", "compare", "label", "figure"});
    Scenario scenario{root.textOr("title"), readGpu(root), readInput(root)};
    if (const auto show = root.find("show"))
        scenario.selection = readSelection(*show);
    if (const auto view = root.find("view"))
        scenario.view = view->text() == formerLaunchViewName ? View::Launch
                                                             : View{view->choice({viewNames.begin(), viewNames.end()})};
    if (const auto follow = root.find("follow"))
        scenario.follow = Follow{follow->choice({followNames.begin(), followNames.end()})};
    scenario.label = root.textOr("label");
    if (const auto figure = root.find("figure"))
        scenario.framing = readFraming(*figure);
    if (const auto panes = root.find("compare")) {
        const std::vector<JsonField> items = panes->items();
        if (items.size() >= mostPanes)
            panes->refuse(fmt::format("may add at most {} panes", mostPanes - 1));
        for (const JsonField& pane : items)
            scenario.comparison.push_back(readPane(pane));
    }
    return scenario;
}

int versionNeededBy(const Scenario& scenario)
{
    const auto isNewInput = [](const UserInput& input) {
        return input.kernelOptions.context != SourceContext() || !input.kernelOptions.shapes.empty()
            || !input.patternOptions.shapes.empty() || input.tile != TileInput()
            || !input.kernelOptions.relayouts.empty() || !input.patternOptions.relayouts.empty()
            || !input.trace.relayout.empty() || input.kernelOptions.dynamicSharedBytes;
    };
    const auto isNewPane = [&](const Pane& pane) { return pane.access || (pane.pinned && isNewInput(*pane.pinned)); };
    const bool isNew = isNewInput(scenario.input) || scenario.view == View::Launch || scenario.follow
        || scenario.view == View::Banks || !scenario.label.empty() || scenario.framing != Framing()
        || std::any_of(scenario.comparison.begin(), scenario.comparison.end(), isNewPane);
    return isNew ? 2 : 1;
}

std::string writeScenario(const Scenario& scenario, const std::string& folder)
{
    Json root{{"format", scenarioFormat}, {"version", versionNeededBy(scenario)}};
    root.update(scenarioToJson(scenario, folder));
    return prettyJson(root);
}

Scenario readScenario(std::string_view text, const std::string& folder, std::vector<Diagnostic>* dropped)
{
    const Json json = parseJson(text);
    const JsonField root(json);
    checkFormat(root, scenarioFormat, scenarioVersion);
    Scenario scenario = scenarioFromJson(root);
    std::vector<Diagnostic> warnings = resolveStoredPaths(scenario, folder);
    if (dropped)
        *dropped = std::move(warnings);
    return scenario;
}

void checkFormat(const JsonField& root, std::string_view format, int newestVersion)
{
    root["format"].choice({format});
    if (const std::int64_t version = root["version"].integer(1, std::numeric_limits<int>::max());
        version > newestVersion) {
        throw InputError(fmt::format("this file has format version {}, from a newer Coalescope; this one reads up to "
                                     "version {}. Update Coalescope to open it",
                                     version, newestVersion));
    }
}

} // namespace coalescope
