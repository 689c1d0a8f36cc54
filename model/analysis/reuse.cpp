#include "model/analysis/reuse.h"

#include "model/memory/rules.h"
#include "model/workloads/traceworkload.h"

namespace coalescope {
namespace {

constexpr std::size_t mostReplayed = 512;
/// A raw trace interleaves the blocks that ran together, and no GPU runs more than this many.
constexpr std::size_t mostLiveBlocks = 8192;
constexpr std::uint64_t farthestInTrace = 1 << 20;

} // namespace

ReuseCounts countReuse(const Workload& workload, const Job& job)
{
    CacheHierarchy caches(workload.gpu(), workload.kernel() ? 1 : mostLiveBlocks);
    workload.forEachRequest(
        [&](const StreamedRequest& streamed) {
            if (streamed.request.instruction.space == Space::Global) {
                caches.enterBlock(streamed.block);
                caches.play(serveRequest(workload.gpu(), streamed.request));
            }
            return true;
        },
        job);
    return caches.finalCounts();
}

BlockReplay replayBlock(const Workload& workload, const Shown& shown, const Job& job)
{
    BlockReplay replay{workload.gpu()};
    const auto add = [&](const Request& request, const std::string& label, int warp, const ArrayInfo* array) {
        if (request.instruction.space != Space::Global)
            return true;
        replay.truncated = replay.entries.size() == mostReplayed;
        if (!replay.truncated)
            replay.entries.push_back(
                {serveRequest(replay.gpu, request), label, warp, array ? array->origin : 0, array ? array->name : ""});
        return !replay.truncated;
    };
    if (const Kernel* kernel = workload.kernel()) {
        runBlock(
            *kernel, shown.selection.position.value_or(RequestPosition()).block,
            [&](const IssuedRequest& issued) {
                return add(issued.request, kernel->sites[static_cast<std::size_t>(issued.site)].label,
                           issued.position.warp,
                           issued.array < 0 ? nullptr : &kernel->arrays[static_cast<std::size_t>(issued.array)]);
            },
            job);
    } else if (const auto* trace = dynamic_cast<const TraceWorkload*>(&workload)) {
        const std::uint64_t number = shown.selection.request.value_or(0);
        TraceFilter filter{.space = Space::Global};
        for (const TraceRequest& current : trace->list({}, {number}, 1, job))
            filter = {.space = Space::Global, .block = current.block, .launch = current.launch};
        for (const TraceRequest& request :
             trace->list(filter, {number - std::min(number, farthestInTrace)}, mostReplayed + 1, job))
            add(request.request, request.site.title(), static_cast<int>(request.warp.value_or(0)), nullptr);
    } else {
        workload.forEachRequest(
            [&](const StreamedRequest& streamed) { return add(streamed.request, shown.label, streamed.warp, nullptr); },
            job);
    }
    CacheHierarchy caches(replay.gpu);
    for (const BlockReplay::Entry& entry : replay.entries)
        caches.play(entry.service);
    replay.total = caches.finalCounts();
    return replay;
}

} // namespace coalescope
