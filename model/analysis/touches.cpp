#include "model/analysis/touches.h"

#include "model/text/dim3text.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <cstdint>

namespace coalescope {

namespace {

constexpr std::uint64_t mostSearchedRequests = 400'000;
constexpr std::uint64_t mostRequestsOfThread = 10'000;
constexpr std::size_t mostNamedTouches = 4;

LaneMask lanesOn(const Request& request, Address address, int bytes)
{
    LaneMask lanes = 0;
    for (int lane : Lanes(request.addressingLanes())) {
        if (request.addresses[lane] - address < static_cast<Address>(bytes)
            || address - request.addresses[lane] < static_cast<Address>(request.instruction.width))
            lanes |= laneBit(lane);
    }
    return lanes;
}

std::string touchText(const LaunchReplay& replay, const IssuedRequest& issued, LaneMask lanes)
{
    const Kernel* kernel = replay.exhibit.workload->kernel();
    std::string text = fmt::format("{} by {} of warp {}", capitalized(std::string(issued.request.instruction.verb())),
                                   laneList(lanes), issued.position.warp);
    if (!kernel)
        return text;
    if (laneCount(lanes) == 1) {
        const auto thread
            = static_cast<std::uint64_t>(issued.position.warp) * static_cast<std::uint64_t>(kernel->gpu->warpSize)
            + static_cast<std::uint64_t>(firstLane(lanes));
        text += ", thread " + positionText(kernel->block, thread);
    }
    if (kernel->grid.volume() > 1)
        text += ", in block " + positionText(kernel->grid, issued.position.block);
    if (!replay.exhibit.workload->isOneAccess())
        text += fmt::format(", on line {}", kernel->sites[static_cast<std::size_t>(issued.site)].place.line);
    const std::string counters = countersText(replay, issued);
    return counters.empty() ? text : text + ", at " + counters;
}

} // namespace

std::string countersText(const LaunchReplay& replay, const IssuedRequest& issued)
{
    const Kernel* kernel = replay.exhibit.workload->kernel();
    std::string text;
    for (std::size_t i = 0; kernel && i < issued.counters.size(); ++i) {
        const std::string& name = kernel->sites[static_cast<std::size_t>(issued.site)].counters[i];
        if (!name.empty() && issued.counters[i])
            text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", name, *issued.counters[i]);
    }
    return text;
}

std::string whoTouches(const LaunchReplay& replay, int array, ArrayCell cell)
{
    const ArrayShape& shape = replay.arrays.at(static_cast<std::size_t>(array));
    const Address address = shape.addressOf(cell);
    std::string text = shape.nameOf(cell);
    std::uint64_t touches = 0;
    std::uint64_t searched = 0;
    const auto look = [&](const IssuedRequest& issued) {
        const LaneMask lanes = issued.array == array ? lanesOn(issued.request, address, shape.bytesOf(cell)) : 0;
        if (lanes && touches++ < mostNamedTouches)
            text += '\n' + touchText(replay, issued, lanes);
        return ++searched < mostSearchedRequests;
    };

    std::string scope = "among the requests that are played here";
    if (const Kernel* kernel = replay.exhibit.workload->kernel()) {
        // Each block has shared memory of its own. The shown block comes first.
        const std::uint64_t blocks = shape.space == Space::Global ? kernel->grid.volume() : 1;
        std::uint64_t done = 0;
        for (; done < blocks && ++searched < mostSearchedRequests; ++done)
            runBlock(*kernel, (replay.position().block + done) % kernel->grid.volume(), look);
        scope = blocks == kernel->grid.volume() ? "in the launch" : "in this block";
        if (searched >= mostSearchedRequests)
            scope = done > 1 ? fmt::format("in the {} that were searched", counted(done, "block"))
                             : "in this block, as far as it was searched";
    } else {
        for (const LaunchReplay::Beat& beat : replay.beats)
            look(beat.issued);
    }
    return fmt::format("{}\n{} {}.", text, touches ? counted(touches, "request") : "No request", scope);
}

std::vector<Touch> touchesOfThread(const LaunchReplay& replay, int thread)
{
    const int warp = thread / replay.gpu().warpSize;
    const int lane = thread % replay.gpu().warpSize;
    std::vector<Touch> touches;
    std::uint64_t requests = 0;
    const auto look = [&](const IssuedRequest& issued) {
        if (issued.position.warp == warp && (issued.request.addressingLanes() & laneBit(lane)))
            touches.push_back({issued.array, issued.request.addresses[lane], issued.request.instruction.width});
        return ++requests < mostRequestsOfThread;
    };
    const Kernel* kernel = replay.exhibit.workload->kernel();
    if (kernel && warp < kernel->warpsPerBlock())
        runWarp(*kernel, replay.position().block, warp, look);
    for (std::size_t beat = 0; !kernel && beat < replay.beats.size(); ++beat)
        look(replay.beats[beat].issued);
    return touches;
}

} // namespace coalescope
