// Tells what a file or a pasted text is, by its content alone. What can be told for sure comes first: traces, figures
// and JSON. Plain text is source if it has the marks of one, and otherwise an address list.

#include "model/scenario/opening.h"

#include "model/frontends/layout/readlayout.h"
#include "model/frontends/ptx/syntax/parser.h"
#include "model/inputs/profile/profile.h"
#include "model/inputs/trace/trace.h"
#include "model/inputs/triton/tritoncache.h"
#include "model/inputs/triton/ttgir.h"
#include "model/scenario/choice.h"
#include "model/scenario/figurescenario.h"
#include "model/scenario/headers.h"
#include "model/scenario/pastedcode.h"
#include "model/scenario/scenariofile.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace coalescope {
namespace {

bool mentionsThreads(std::string_view text)
{
    return holdsAny(text, {"threadIdx", "blockIdx", "hipThreadIdx"});
}

/// An address list may have a column named threadIdx, or be a C array, but it is never both.
bool isSurelySource(std::string_view text)
{
    return holdsAny(text,
                    {"__global__", "__shared__", "__device__", "__constant__", "// launch:", "__kernel", "kernel void",
                     "get_global_id(", "get_local_id("})
        || (mentionsThreads(text) && holdsAny(text, {"];", "] =", "]=", ");", "x;\n"}) && holdsAny(text, {"[", "*"}));
}

std::string_view afterComments(std::string_view text)
{
    for (text = trimmed(text); text.starts_with("//") || text.starts_with("/*");) {
        const std::string_view end = text[1] == '/' ? "\n" : "*/";
        const std::size_t at = text.find(end, 2);
        text = at == std::string_view::npos ? "" : trimmed(text.substr(at + end.size()));
    }
    return text;
}

bool isJsonObject(std::string_view text)
{
    text = afterComments(text);
    return text.starts_with('{') && afterComments(text.substr(1)).starts_with('"');
}

/// For text that could not be read: a title or a Markdown fence may have hidden what it is.
void refuseJsonBelowText(std::string_view text)
{
    const std::size_t at = text.find("\n{");
    if (at == std::string_view::npos || text.find_first_of("[{") < at || !isJsonObject(text.substr(at)))
        return;
    if (const std::string_view above = text.substr(0, at); !trimmed(above).empty())
        throw InputError("JSON must stand alone in its file: remove the text around it",
                         {.line = 2 + std::count(above.begin(), above.end(), '\n')});
}

Opened withInput(Opened::Kind kind, InputKind inputKind, const Scenario& current)
{
    Opened opened{kind, current};
    opened.scenario.input.kind = inputKind;
    opened.scenario.selection = {};
    opened.scenario.title.clear();
    opened.scenario.framing = {};
    return opened;
}

Opened openTrace(const Input& input, const TraceKind& kind, const Scenario& current)
{
    Opened opened = withInput(Opened::Kind::Trace, InputKind::Trace, current);
    TraceInput& trace = opened.scenario.input.trace;
    trace = {input.name() == inputAt("-").name() ? "-" : input.path()};
    if (trace.path.empty())
        trace.text = decodeText(input.content(largestDocument));
    if (const Architecture* own = findArchitecture(kind.architectureId))
        opened.scenario.gpu = {own->id};
    else if (!kind.architectureId.empty())
        opened.warnings.push_back(
            {Diagnostic::Kind::Guessed,
             "the trace was recorded on " + inQuotes(kind.architectureId) + ", whose rules are not known here",
             {input.name()}});
    return opened;
}

Opened openSource(const Input& input, std::string text, const Scenario& current)
{
    Opened opened = withInput(Opened::Kind::Source, InputKind::Kernel, current);
    opened.scenario.input.source = std::move(text);
    opened.scenario.input.sourcePath = input.path();
    opened.scenario.input.kernelOptions = {.context = {readHeaders(opened.scenario.input.source, input.path(), {})}};
    return opened;
}

/// A tile that is there already keeps its accesses, so that one layout after another can be pasted.
Opened openLayout(std::string_view text, const Scenario& current)
{
    Opened opened = withInput(Opened::Kind::Tile, InputKind::Tile, current);
    TileInput& tile = opened.scenario.input.tile;
    if (tile.uses.empty())
        tile.uses = assumedUses();
    tile.layout = trimmed(text);
    return opened;
}

Opened openText(const Input& input, std::string text, const Scenario& current)
{
    if (trimmed(text).empty())
        throw InputError("there is nothing in it");
    if (ptx::isPtx(text)) {
        Opened opened = openSource(input, std::move(text), current);
        applyTritonMetadata(opened.scenario.input.kernelOptions, input.path(), opened.scenario.input.source);
        return opened;
    }
    if (!holdsAny(text, {"__global__", "__shared__", "__device__"}))
        refuseOtherLanguage(text);
    if (looksLikeLayout(text) && !isSurelySource(text) && !holdsStatement(text))
        return openLayout(text, current);
    if (auto bare = withoutMargin(text); bare && (isSurelySource(bare->text) || holdsStatement(bare->text))) {
        Opened opened = openSource(input, std::move(bare->text), current);
        opened.warnings.push_back({Diagnostic::Kind::Remark, std::string(bare->remark), {input.name()}});
        return opened;
    }
    if (isSurelySource(text) || holdsStatement(text))
        return openSource(input, std::move(text), current);
    const bool oneLine = trimmed(text).find('\n') == std::string_view::npos;
    if (isIndexExpression(text) || (oneLine && mentionsThreads(text) && !holdsAny(text, {"[", ";", "=", "->", ":"}))) {
        Opened opened = withInput(Opened::Kind::Pattern, InputKind::Pattern, current);
        opened.scenario.input.pattern.index = trimmed(text);
        return opened;
    }
    try {
        AddressList list = readAddressList(text);
        Opened opened = withInput(Opened::Kind::AddressList, InputKind::Lanes, current);
        opened.scenario.input.lanes.addresses = std::move(list.addresses);
        opened.scenario.input.lanes.parked.clear();
        opened.warnings = std::move(list.warnings);
        for (Diagnostic& warning : opened.warnings)
            warning.place.file = input.name();
        return opened;
    } catch (const InputError&) {
        refuseJsonBelowText(text);
        if (!holdsAny(text, {"#include", "#define"})
            && !(holdsAny(text, {"["}) && (mentionsThreads(text) || holdsAny(text, {"];", "] ="}))))
            throw;
        return openSource(input, std::move(text), current);
    }
}

Opened openSaved(Opened::Kind kind, const Input& input, std::string_view text)
{
    Opened opened{kind};
    opened.scenario = readScenario(text, input.path().empty() ? "" : folderOf(input.path()), &opened.warnings);
    for (Diagnostic& warning : opened.warnings)
        warning.place.file = input.name();
    return opened;
}

template <typename Item>
const Item& chosenItem(const std::string& noun, const std::vector<Item>& items, const std::string& choice,
                       const Input& input)
{
    std::vector<std::string> labels(items.size());
    std::ranges::transform(items, labels.begin(), &Item::label);
    return items[chosenAmong(noun, labels, choice, input.name())];
}

Opened openAny(const Input& input, const Scenario& current, const std::string& choice)
{
    if (const auto kernels = input.isFolder() ? cachedKernelsIn(input.path()) : std::vector<CachedKernel>();
        !kernels.empty()) {
        Opened opened = openInput(Input::fromPath(chosenItem("kernel", kernels, choice, input).path), current);
        opened.kind = Opened::Kind::CachedKernel;
        return opened;
    }
    const std::string head = input.head(256);
    // A scenario may hold a pasted trace, which must not decide what the file is.
    const bool ours = holdsAny(head, {scenarioFormat, "<svg", "<?xml"}) || head.starts_with("\x89PNG");
    if (!ours && looksLikeProfile(input.head()))
        throw InputError("this comes from Nsight Compute, and holds no addresses. Give the kernel as the input, and "
                         "this with --profile");
    if (const TraceKind kind = ours ? TraceKind() : identifyTrace(input); kind.format)
        return openTrace(input, kind, current);
    else if (!kind.refusal.empty())
        throw InputError(kind.refusal);

    const std::string bytes = input.content(largestDocument);
    if (const auto scenario = scenarioInFigure(bytes))
        return openSaved(Opened::Kind::Figure, input, *scenario);
    if (bytes.starts_with("%PDF") || bytes.starts_with("GIF8"))
        throw InputError("only SVG and PNG figures carry their scenario");
    std::string text = decodeText(bytes);
    if (isTtgir(text) && !isJsonObject(text)) {
        Opened opened{Opened::Kind::ListedLayout, current};
        openInTile(opened.scenario, chosenItem("layout", layoutsOfTtgir(text), choice, input).tile);
        return opened;
    }
    if (!isJsonObject(text))
        return openText(input, std::move(text), current);
    const Json json = parseJson(text);
    if (json.value("format", Json()) == "coalescope-hand-in")
        throw InputError("this is a student's hand-in. Grade it together with its lesson: Teach → Grade hand-ins, or "
                         "'coalescope grade'");
    if (json.contains("format"))
        return openSaved(Opened::Kind::Scenario, input, text);
    if (!json.contains("extends") && !json.contains("rules"))
        return openText(input, std::move(text), current);
    Opened opened{Opened::Kind::Architecture, current};
    opened.scenario.gpu = {.custom = prettyJson(json)};
    opened.scenario.gpu.resolve();
    return opened;
}

} // namespace

void openInTile(Scenario& scenario, const TileInput& tile)
{
    scenario = withInput(Opened::Kind::Tile, InputKind::Tile, scenario).scenario;
    scenario.input.tile = tile;
    scenario.view = View::Request;
    std::erase_if(scenario.comparison, [](const Pane& pane) { return pane.pinned || pane.access; });
}

Input inputAt(const std::string& path)
{
    static const Input standardInput = Input::fromStandardInput();
    return path == "-" ? standardInput : Input::fromPath(path);
}

Opened openInput(const Input& input, const Scenario& current, const std::string& choice)
{
    try {
        return openAny(input, current, choice);
    } catch (const ChoiceNeeded&) {
        throw;
    } catch (const InputError& error) {
        throw error.inFile(input.name());
    }
}

} // namespace coalescope
