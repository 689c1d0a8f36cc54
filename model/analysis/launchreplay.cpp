#include "model/analysis/launchreplay.h"

#include "model/analysis/storedshape.h"
#include "model/explain/diagnosis.h"
#include "model/memory/countcache.h"
#include "model/memory/rules.h"
#include "model/program/fold/warpends.h"
#include "model/program/ir/program.h"
#include "model/workloads/traceworkload.h"

#include <deque>
#include <set>
#include <utility>

namespace coalescope {

namespace {

constexpr std::size_t mostSteps = 200;
constexpr std::size_t fewestSteps = 80;
constexpr std::size_t mostBeats = 4096;
/// As many as run in a small part of a frame.
constexpr std::uint64_t mostCountedRequests = 20'000;

/// Cuts a stream of requests into steps, and keeps those around the shown one.
class StepCutter {
public:
    struct Round {
        std::vector<IssuedRequest> requests; ///< none for a barrier
        std::uint64_t number = 0;
        ir::Span barrier;
    };

    /// With `inRounds`, the requests that the warps make in turn are one step.
    StepCutter(bool inRounds, std::size_t capacity)
        : m_inRounds(inRounds)
        , m_capacity(capacity)
    {
    }

    /// Returns false once there is no room for the request.
    bool add(const IssuedRequest& issued, bool isShown)
    {
        const bool passedBarrier = m_count > 0 && issued.phase != m_phase;
        if (m_count == 0 || passedBarrier || !m_inRounds || issued.position.warp <= m_warp) {
            const bool canDropFirst = !m_shown || *m_shown > m_capacity / 2;
            if (m_rounds.size() >= m_capacity && !canDropFirst) {
                m_endsEarly = true;
                return false;
            }
            if (passedBarrier)
                append({{}, m_count, issued.barrier});
            append({{}, ++m_count});
        }
        m_rounds.back().requests.push_back(issued);
        m_phase = issued.phase;
        m_warp = issued.position.warp;
        if (isShown && !m_shown)
            m_shown = m_rounds.size() - 1;
        return true;
    }

    void moveInto(LaunchReplay& replay) const
    {
        replay.shownStep = static_cast<int>(m_shown.value_or(0));
        replay.startsLate = !m_rounds.empty() && m_rounds.front().number > 1;
        replay.endsEarly = m_endsEarly;
        if (!m_endsEarly)
            replay.total = m_count;
        for (const Round& round : m_rounds) {
            LaunchReplay::Step step{.number = round.number, .barrier = round.barrier};
            for (const IssuedRequest& issued : round.requests) {
                const bool isFollowed = !m_inRounds || issued.position.warp == replay.position().warp;
                if (isFollowed || !step.lead)
                    step.lead = replay.beats.size();
                if (isFollowed)
                    step.selection = Selection{issued.site, issued.position};
                replay.beats.push_back({issued, static_cast<int>(replay.steps.size())});
            }
            replay.steps.push_back(std::move(step));
        }
    }

private:
    void append(Round round)
    {
        if (m_rounds.size() >= m_capacity && m_shown != 0) {
            m_rounds.pop_front();
            if (m_shown)
                --*m_shown;
        }
        m_rounds.push_back(std::move(round));
    }

    bool m_inRounds;
    std::size_t m_capacity;
    std::deque<Round> m_rounds;
    std::optional<std::size_t> m_shown;
    std::uint64_t m_count = 0;
    int m_phase = 0;
    int m_warp = 0;
    bool m_endsEarly = false;
};

class KernelReplayer {
public:
    KernelReplayer(LaunchReplay& replay, const Job& job)
        : m_replay(replay)
        , m_kernel(*replay.exhibit.workload->kernel())
        , m_at(replay.position())
        , m_job(job)
    {
    }

    void run()
    {
        m_replay.arrays = m_replay.exhibit.workload->arrayShapes(m_job);
        for (const AccessSite& site : m_kernel.sites)
            m_replay.labels.push_back(site.label);
        cutSteps();
        findShares(lookAlongWarp());
    }

private:
    void cutSteps()
    {
        const bool followsBlock = m_replay.follow == Follow::Block;
        const bool inRounds = followsBlock && !m_replay.exhibit.workload->isOneAccess();
        const auto warps = static_cast<std::size_t>(inRounds ? m_kernel.warpsPerBlock() : 1);
        StepCutter cutter(inRounds, std::clamp(mostBeats / warps, fewestSteps, mostSteps));
        const auto add = [&](const IssuedRequest& issued) {
            return cutter.add(issued,
                              issued.site == m_replay.exhibit.shown.selection.access && issued.position == m_at);
        };
        if (followsBlock)
            runBlock(m_kernel, m_at.block, add, m_job);
        else
            runWarp(m_kernel, m_at.block, m_at.warp, add, m_job);
        cutter.moveInto(m_replay);
    }

    /// Adds the followed warp's next request on each array, where that is beyond the last step. Returns how many
    /// requests the warp makes, or else `mostCountedRequests`.
    std::uint64_t lookAlongWarp()
    {
        const auto isOwn = [&](const LaunchReplay::Beat& beat) { return beat.issued.position.warp == m_at.warp; };
        const auto last = std::find_if(m_replay.beats.rbegin(), m_replay.beats.rend(), isOwn);
        const std::optional<IssuedRequest> lastKept
            = last == m_replay.beats.rend() ? std::nullopt : std::optional(last->issued);

        std::set<int> arraysSeen;
        std::uint64_t requests = 0;
        bool isBeyond = false;
        runWarp(
            m_kernel, m_at.block, m_at.warp,
            [&](const IssuedRequest& issued) {
                if (isBeyond && arraysSeen.insert(issued.array).second)
                    m_replay.beats.push_back({issued, static_cast<int>(m_replay.steps.size())});
                isBeyond |= lastKept && issued.site == lastKept->site && issued.position == lastKept->position;
                return ++requests < mostCountedRequests;
            },
            m_job);
        if (m_replay.follow == Follow::Warp && requests < mostCountedRequests)
            m_replay.total = requests;
        return requests;
    }

    void findShares(std::uint64_t requestsOfWarp)
    {
        const int warps = m_kernel.warpsPerBlock();
        const bool isExact = requestsOfWarp * static_cast<std::uint64_t>(warps) <= mostBeats;
        m_replay.shares.assign(m_replay.arrays.size(), {.cells = isExact ? std::optional(CellSet()) : std::nullopt});

        const auto include = [&](const IssuedRequest& issued) {
            const LaneMask lanes = issued.request.addressingLanes();
            for (int lane : Lanes(isExact ? lanes : laneBit(firstLane(lanes)) | laneBit(lastLane(lanes))))
                includeInShare(issued, lane);
        };
        for (int warp = 0; warp < warps; warp += isExact ? 1 : std::max(warps - 1, 1)) {
            std::uint64_t requests = 0;
            const auto includeEach = [&](const IssuedRequest& issued) {
                include(issued);
                return ++requests < mostCountedRequests;
            };
            if (isExact)
                runWarp(m_kernel, m_at.block, warp, includeEach, m_job);
            else
                visitEndsOfWarp(m_kernel, m_at.block, warp, mostCountedRequests, include, m_job);
        }
    }

    void includeInShare(const IssuedRequest& issued, int lane)
    {
        if (issued.array < 0)
            return;
        BlockShare& share = m_replay.shares[static_cast<std::size_t>(issued.array)];
        m_replay.arrays[static_cast<std::size_t>(issued.array)].forEachCell(
            issued.request.addresses[lane], issued.request.instruction.width, [&](ArrayCell cell) {
                share.box.include(cell);
                if (share.cells)
                    share.cells->insert(cell);
            });
    }

    LaunchReplay& m_replay;
    const Kernel& m_kernel;
    RequestPosition m_at;
    const Job& m_job;
};

/// For an input that names no arrays: the memory that one instruction touches. An even stride is taken for a row.
ArrayShape shapeOfAddresses(const LaunchReplay& replay, int site)
{
    constexpr std::int64_t shortestRow = 8;
    Address lowest = ~Address{0};
    Address highest = 0;
    const Request* first = nullptr;
    for (const LaunchReplay::Beat& beat : replay.beats) {
        const Request& request = beat.issued.request;
        for (int lane : Lanes(beat.issued.site == site ? request.addressingLanes() : 0)) {
            first = first ? first : &request;
            lowest = std::min(lowest, request.addresses[lane]);
            highest = std::max(highest, request.addresses[lane]);
        }
    }
    ArrayShape shape{.name = replay.labels[static_cast<std::size_t>(site)], .source = ArrayShape::Source::Addresses};
    if (!first)
        return shape;

    constexpr Address farthest = Address{1} << 48;
    shape.space = first->instruction.space;
    shape.elementBytes = first->instruction.width & -first->instruction.width;
    shape.start = alignDown(lowest, replay.gpu().lineBytes);
    shape.columns = static_cast<std::int64_t>(std::min(highest - shape.start, farthest)) / shape.elementBytes
        + first->instruction.width / shape.elementBytes;
    if (const std::int64_t pitch = evenStride(*first).value_or(0) / shape.elementBytes; pitch >= shortestRow) {
        shape.form = ArrayShape::Form::Matrix;
        shape.rows = (shape.columns + pitch - 1) / pitch;
        shape.columns = pitch;
    }
    return shape;
}

void replayLanes(LaunchReplay& replay, const Job& job)
{
    const Shown& shown = replay.exhibit.shown;
    StepCutter cutter(false, mostSteps);
    replay.exhibit.workload->forEachRequest(
        [&](const StreamedRequest& streamed) {
            if (shown.tile && streamed.request != shown.request())
                return true;
            if (!shown.tile && streamed.access != shown.part)
                return true;
            return cutter.add({.site = shown.part, .position = {0, streamed.warp}, .request = streamed.request},
                              streamed.warp == replay.position().warp);
        },
        job);
    cutter.moveInto(replay);
    replay.labels = {shown.label};
    for (LaunchReplay::Beat& beat : replay.beats)
        beat.issued.site = beat.issued.array = 0;
}

/// A trace has no barriers, and its warps need not take turns, so each request is a step.
void replayTrace(LaunchReplay& replay, const TraceWorkload& trace, const Job& job)
{
    constexpr std::uint64_t farthestBack = 1 << 12;
    const std::optional<std::uint64_t> number = replay.exhibit.shown.selection.request;
    if (!number || !trace.isOpen())
        return;
    TraceFilter filter;
    for (const TraceRequest& current : trace.list({}, {*number}, 1, job))
        filter = {.block = current.block,
                  .warp = replay.follow == Follow::Warp ? current.warp : std::nullopt,
                  .launch = current.launch};

    const std::vector<TraceRequest> requests
        = trace.list(filter, {*number - std::min(*number, farthestBack)}, farthestBack + mostSteps, job);
    const auto shown = std::find_if(requests.begin(), requests.end(),
                                    [&](const TraceRequest& request) { return request.locator.number == *number; });
    if (shown == requests.end())
        return;
    const auto first = shown - std::min<std::ptrdiff_t>(shown - requests.begin(), mostSteps / 2);
    const auto last = first + std::min<std::ptrdiff_t>(requests.end() - first, mostSteps);
    replay.shownStep = static_cast<int>(shown - first);
    replay.startsLate = first != requests.begin();
    replay.endsEarly = last != requests.end();

    const auto summary = trace.traceSummary();
    for (auto request = first; request != last; ++request) {
        const auto site = static_cast<int>(std::find(replay.labels.begin(), replay.labels.end(), request->site.title())
                                           - replay.labels.begin());
        if (site == std::ssize(replay.labels))
            replay.labels.push_back(request->site.title());
        const IssuedRequest issued{site,
                                   site,
                                   {0, static_cast<int>(request->warp.value_or(0))},
                                   0,
                                   issuedRequests(replay.gpu(), request->request).front()};
        replay.steps.push_back({replay.beats.size(), selectionOf(*request, summary.get()),
                                static_cast<std::uint64_t>(request - requests.begin()) + 1});
        replay.beats.push_back({issued, static_cast<int>(request - first)});
    }
}

/// For a request that was kept without its trace, or one that no lane makes.
void replayAlone(LaunchReplay& replay)
{
    const Shown& shown = replay.exhibit.shown;
    const bool hasKernel = replay.exhibit.workload->kernel() != nullptr;
    if (!hasKernel)
        replay.labels = {shown.label};
    replay.beats = {{{hasKernel ? shown.selection.access.value_or(0) : 0, hasKernel ? shown.array : 0,
                      replay.position(), 0, shown.request()}}};
    replay.steps = {{0, shown.selection, 1}};
    replay.shownStep = 0;
    replay.total = 1;
}

} // namespace

Follow usualFollow(const Workload& workload)
{
    const auto isBarrier = [](const ir::ProgramStep& step) { return step.op == ir::Op::Barrier; };
    const Kernel* kernel = workload.kernel();
    return workload.isOneAccess()
            || (kernel && std::any_of(kernel->program->steps.begin(), kernel->program->steps.end(), isBarrier))
        ? Follow::Block
        : Follow::Warp;
}

LaunchReplay replayLaunch(const Exhibit& exhibit, std::optional<Follow> follow, const Job& job)
{
    const Workload& workload = *exhibit.workload;
    const Follow usual = usualFollow(workload);
    LaunchReplay replay{exhibit, workload.isOneAccess() ? usual : follow.value_or(usual)};
    if (workload.kernel())
        KernelReplayer(replay, job).run();
    else if (const auto* trace = dynamic_cast<const TraceWorkload*>(&workload))
        replayTrace(replay, *trace, job);
    else
        replayLanes(replay, job);

    if (replay.steps.empty() || !exhibit.shown.request().addressingLanes())
        replayAlone(replay);
    for (int site = 0; !workload.kernel() && site < std::ssize(replay.labels); ++site)
        replay.arrays.push_back(exhibit.shown.tile ? storedShapeOf(exhibit) : shapeOfAddresses(replay, site));
    CountCache costs(replay.gpu());
    for (LaunchReplay::Beat& beat : replay.beats)
        beat.cost = costs.count(beat.issued.request).cost();
    return replay;
}

} // namespace coalescope
