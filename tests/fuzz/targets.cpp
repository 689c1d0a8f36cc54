#include "tests/fuzz/targets.h"

#include "model/advice/tiles/layoutgrid.h"
#include "model/analysis/reportjson.h"
#include "model/analysis/reporttext.h"
#include "model/analysis/reuse.h"
#include "model/analysis/verify.h"
#include "model/compiler/messages.h"
#include "model/compiler/order.h"
#include "model/compiler/sourceedits.h"
#include "model/explain/steps.h"
#include "model/frontends/layout/readlayout.h"
#include "model/frontends/layout/writelayout.h"
#include "model/inputs/trace/trace.h"
#include "model/inputs/triton/ttgir.h"
#include "model/lessons/assignment.h"
#include "model/lessons/lesson.h"
#include "model/lessons/quantity.h"
#include "model/lessons/typedanswer.h"
#include "model/memory/elementtype.h"
#include "model/memory/rules.h"
#include "model/profile/profilereport.h"
#include "model/scenario/opening.h"
#include "model/scenario/scenariofile.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "tests/fuzz/seeds.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace coalescope::fuzz {
namespace {

void require(bool holds, const char* property)
{
    if (!holds)
        throw std::logic_error(property);
}

/// What was written must be read, so a refusal here is a fault.
template <typename Read>
auto readBack(Read read)
{
    try {
        return read();
    } catch (const InputError& error) {
        throw std::logic_error(std::string("a written file is refused: ") + error.what());
    }
}

/// The default for half of all lengths, so that the bytes stay a plain file of their kind.
GpuChoice gpuFor(std::string_view bytes)
{
    const std::vector<Architecture>& all = builtInArchitectures();
    return bytes.size() % 2 ? GpuChoice{all[bytes.size() / 2 % all.size()].id} : GpuChoice();
}

void explain(const Architecture& gpu, const Request& request, Address origin)
{
    const Service service = serveRequest(gpu, request);
    require(service.counts == countRequest(gpu, request), "serving and counting agree");
    diagnose(service, origin);
    stepsOf(service, origin);
}

/// What the window does with a scenario, but with two blocks of a launch.
void evaluate(Scenario scenario, const Job& job)
{
    // Made-up paths must not reach the files of the machine.
    scenario.input.trace.path.clear();
    const auto workload = prepareWorkload(scenario.input, scenario.gpu);
    const Shown shown = workload->show(scenario.selection, job);
    if (!shown.parts.empty())
        explain(workload->gpu(), shown.request(), shown.origin);
    const Report report = workload->estimate(2, job);
    reportText(report, workload->gpu(), shown);
    prettyJson(reportJson(report));
}

void kernel(std::string_view bytes, const Job& job)
{
    const UserInput input{
        .kind = InputKind::Kernel, .source = decodeText(bytes), .kernelOptions = {.merge = bytes.size() % 3 == 0}};
    evaluate({.gpu = gpuFor(bytes), .input = input}, job);
}

void ttgir(std::string_view bytes, const Job& job)
{
    const std::vector<TtgirLayout> layouts = layoutsOfTtgir(decodeText(bytes));
    evaluate({.input = {.kind = InputKind::Tile, .tile = layouts[bytes.size() % layouts.size()].tile}}, job);
}

/// The text stands for a source, for what a compiler says of it, and for its PTX.
void compilerOrder(std::string_view bytes, const Job&)
{
    const std::string text = decodeText(bytes);

    const std::string edited = compiler::withoutHostCode(compiler::withValue(text, "TILE", "8").value_or(text));
    require(std::ranges::count(edited, '\n') == std::ranges::count(text, '\n'), "every line keeps its number");
    compiler::Order order({.kind = InputKind::Kernel, .source = text}, GpuChoice().resolve());
    order.avoid(compiler::errorsIn(text));
    order.inputFrom(".global .u64 coalescope_kernel = k;\n.entry k() {\n}\n" + order.text({}));
}

/// The lines are the index, the condition, the base and the type.
void pattern(std::string_view bytes, const Job& job)
{
    std::istringstream lines(decodeText(bytes));
    std::array<std::string, 4> fields;
    for (std::string& field : fields)
        std::getline(lines, field);
    const Pattern access{.space = allSpaces.at(bytes.size() / 2 % allSpaces.size()),
                         .operation = bytes.size() % 5 ? Operation::Load : Operation::Atomic,
                         .type = findElementType(fields[3]) ? fields[3] : "float",
                         .index = fields[0],
                         .when = fields[1],
                         .base = parseInteger(fields[2]).value_or(0)};
    evaluate({.gpu = gpuFor(bytes), .input = {.pattern = access, .patternOptions = {.block = Dim3{12, 4}}}}, job);
}

/// The first line is an access, and the rest a layout.
void tile(std::string_view bytes, const Job& job)
{
    const std::string text = decodeText(bytes);
    const std::size_t end = std::min(text.find('\n'), text.size());
    const TileInput input{
        .layout = text.substr(end), .type = "half", .shape = {16, 64}, .uses = {{text.substr(0, end)}}};
    const Layout read = readLayout(input.layout, {2, input.shape});
    if (read.threads) {
        read.threads->elementOf(read.threads->warps() - 1, read.threads->lanes() - 1, read.threads->registers() - 1);
        return;
    }
    for (const LayoutNotation& notation : layoutNotations())
        notation.write(*read.tile, elementTypeNamed(typeOfBytes(read.elementBytes)));
    evaluate({.gpu = gpuFor(bytes), .input = {.kind = InputKind::Tile, .tile = input}}, job);
    layoutGridOf(input, {gpuFor(bytes)}, job);
}

void relayout(std::string_view bytes, const Job& job)
{
    const UserInput input{.kind = InputKind::Kernel,
                          .source = "__shared__ float s[32][32]; *(float2*)&s[threadIdx.x][2] = float2();",
                          .kernelOptions = {.relayouts = {{"s", decodeText(bytes)}}}};
    evaluate({.input = input}, job);
}

void verify(std::string_view bytes, const Job& job)
{
    const UserInput input{.kind = InputKind::Kernel, .source = decodeText(bytes)};
    require(verifyEdit(input, input, GpuChoice().resolve(), {.budget = 30'000}, job).same != false,
            "a kernel does not differ from itself");
}

void addressList(std::string_view bytes, const Job& job)
{
    const LanesInput lanes{.space = allSpaces.at(bytes.size() / 2 % allSpaces.size()),
                           .type = "char",
                           .addresses = readAddressList(decodeText(bytes)).addresses};
    require(lanes.addresses.size() <= mostListedThreads, "a list keeps its limit");
    evaluate({.gpu = gpuFor(bytes), .input = {.kind = InputKind::Lanes, .lanes = lanes}}, job);
}

void anyTrace(std::string_view bytes, const Job& job)
{
    const Input input = Input::fromBytes(std::string(bytes));
    const Architecture gpu = gpuFor(bytes).resolve();
    const TraceSummary summary = analyseTrace(input, gpu, {.threads = 1}, job);
    if (summary.instructions.empty())
        return;
    const TraceRequest& worst = *summary.instructions[summary.rankedByWaste().front()].worst;
    worst.site.title();
    explain(gpu, worst.request, 0);
    const auto again = fetchRequest(input, gpu, worst.locator, &summary, job);
    require(again && again->request == worst.request, "a request is found again");
}

template <TraceFormat Format>
void trace(std::string_view bytes, const Job& job)
{
    if (identifyTrace(Input::fromBytes(std::string(bytes))).format != Format)
        throw InputError("this is another format");
    anyTrace(bytes, job);
}

template <TraceFormat Format>
constexpr Target traceTarget(std::string_view name)
{
    return {name, trace<Format>, [] { return traceSeeds(Format); }};
}

void profile(std::string_view bytes, const Job&)
{
    static const auto workload = prepareWorkload(
        {.kind = InputKind::Kernel,
         .source = "// launch: grid=2 block=64\n__global__ void k(float* a) {\n__shared__ float s[128];\n"
                   "s[threadIdx.x] = a[threadIdx.x];\natomicAdd(a, s[2 * threadIdx.x] + s[2 * threadIdx.x + 1]);\n}"},
        {});
    static const Report report = workload->analyze();
    looksLikeProfile(bytes);
    const Profile read = readProfile(bytes, profiling::metricNames());
    const ProfileComparison comparison
        = compareProfile(read, bytes.size() % read.launches.size(), *workload, report, "k.cu");
    Json root;
    addProfileJson(root, comparison, read);
    prettyJson(root);
    profileText(comparison, read);
    if (read.launches.front().kernel.size() < 2)
        chooseLaunch(read, *workload, report);
}

void scenario(std::string_view bytes, const Job& job)
{
    const Opened opened = openInput(Input::fromBytes(std::string(bytes)));
    const Scenario again = readBack([&] { return readScenario(writeScenario(opened.scenario)); });
    require(again == opened.scenario, "a scenario survives writing and reading");
    evaluate(opened.scenario, job);
}

void lesson(std::string_view bytes, const Job& job)
{
    const std::optional<Lesson> read = openLesson(Input::fromBytes(std::string(bytes)));
    if (!read)
        throw InputError("this is no lesson");
    require(readBack([&] { return readLesson(writeLesson(*read)); }) == *read, "a lesson survives writing and reading");
    const LessonPage& page = read->pages[bytes.size() % read->pages.size()];
    require(page.scenario.input.trace.path.empty() && page.scenario.input.sourcePath.empty(), "a lesson has no path");
    filledText(page.text, page.scenario, job);
    if (!page.question.empty())
        answerMatches(page.title, page.quantity, evaluateQuantity(page.scenario, page.quantity, job));
    if (!page.challenge.empty())
        judgeChallenge(page, page.solution.value_or(page.scenario), job);
}

void handIn(std::string_view bytes, const Job&)
{
    const HandIn read = readHandIn(decodeText(bytes));
    require(readBack([&] { return readHandIn(writeHandIn(read)); }) == read, "a hand-in survives writing and reading");
}

void framing(std::string_view bytes, const Job&)
{
    if (bytes.find("..") != std::string_view::npos) {
        const NumberRange range = parseNumberRange(bytes);
        return require(readBack([&] { return parseNumberRange(range.text()); }) == range,
                       "a range survives writing and reading");
    }
    const CalloutTarget target = parseCalloutTarget(bytes);
    require(readBack([&] { return parseCalloutTarget(target.text()); }) == target,
            "a target survives writing and reading");
}

void serveEverything(const Architecture& gpu, Address stride)
{
    Request request{.mask = laneRun(0, gpu.warpSize) & ~(stride % 2 ? 0xF0F0 : LaneMask{0})};
    for (const Space space : allSpaces) {
        for (const Operation operation : allOperations) {
            for (const auto& [width, matrices] :
                 {std::pair{1, 0}, {4, 0}, {8, 0}, {12, 0}, {16, 0}, {32, 0}, {16, 4}}) {
                request.instruction = {space, operation, width, matrices};
                for (int lane : Lanes(request.mask))
                    request.addresses[lane] = lane / 2 * stride * std::bit_ceil(static_cast<Address>(width));
                try {
                    for (const Request& issued : issuedRequests(gpu, request))
                        explain(gpu, issued, 0);
                } catch (const InputError&) {
                    continue;
                }
            }
        }
    }
}

void architecture(std::string_view bytes, const Job& job)
{
    const GpuChoice choice{.custom = decodeText(bytes)};
    const Architecture gpu = architectureFromJson(choice.custom);
    architectureJson(gpu);
    serveEverything(gpu, bytes.size() % 34);
    for (const Modes& modes : {Modes{!gpu.l1}, Modes{{}, 8}}) {
        if (gpu.applicable(modes) == modes)
            serveEverything(gpu.withModes(modes), bytes.size() % 34);
    }
    countReuse(*prepareWorkload({}, choice), job);
}

constexpr std::array allTargets{
    Target{"kernel", kernel, kernelSeeds},
    Target{"ptx", kernel, ptxSeeds},
    Target{"ttgir", ttgir, ttgirSeeds},
    Target{"compile", compilerOrder, kernelSeeds},
    Target{"pattern", pattern, patternSeeds},
    Target{"tile", tile, tileSeeds},
    Target{"relayout", relayout, relayoutSeeds},
    Target{"verify", verify, kernelSeeds},
    Target{"addresses", addressList, addressListSeeds},
    traceTarget<TraceFormat::RequestFile>("requests"),
    traceTarget<TraceFormat::Csv>("csv"),
    traceTarget<TraceFormat::AccelSim>("accelsim"),
    traceTarget<TraceFormat::Nvbit>("nvbit"),
    traceTarget<TraceFormat::CuTracer>("cutracer"),
    Target{"packed", anyTrace, packedSeeds},
    Target{"profile", profile, profileSeeds},
    Target{"scenario", scenario, scenarioSeeds},
    Target{"lesson", lesson, lessonSeeds},
    Target{"hand-in", handIn, handInSeeds},
    Target{"figure", framing, framingSeeds},
    Target{"architecture", architecture, architectureSeeds},
};

} // namespace

std::span<const Target> targets()
{
    return allTargets;
}

} // namespace coalescope::fuzz
