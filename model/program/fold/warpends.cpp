#include "model/program/fold/warpends.h"

#include "model/program/fold/loopfolder.h"
#include "model/program/fold/tracker.h"
#include "model/program/run/machine.h"

#include <algorithm>
#include <optional>

namespace coalescope {

namespace {

/// Nothing if the warp repeats too little.
std::optional<std::uint64_t> visitFolded(const Kernel& kernel, std::uint64_t block, int warp,
                                         const std::function<void(const IssuedRequest&)>& visit, const Job& job)
{
    constexpr int mostSteps = 4000;
    ir::Machine machine(kernel, job, 1, false);
    ir::Reach reach;
    ir::Tracker tracker(kernel, machine, reach);
    ir::LoopFolder loops(kernel, machine, tracker, reach);
    loops.runLastRounds();
    machine.start(0, block, warp);
    tracker.start({});
    for (int steps = 0; const ir::ProgramStep* step = machine.nextStep(0); ++steps) {
        if (steps == mostSteps)
            return std::nullopt;
        const LaneMask active = machine.activeLanes(0);
        if (machine.runOneStep(0) == ir::Machine::Stop::Request) {
            ++loops.sums()[static_cast<std::size_t>(machine.issued().site)].requests;
            visit(machine.issued());
        }
        tracker.follow(*step, active);
        loops.follow(*step);
    }
    std::uint64_t requests = 0;
    for (const Counts& counts : loops.takeSums())
        requests += counts.requests;
    return requests;
}

} // namespace

std::uint64_t visitEndsOfWarp(const Kernel& kernel, std::uint64_t block, int warp, std::uint64_t most,
                              const std::function<void(const IssuedRequest&)>& visit, const Job& job)
{
    constexpr std::uint64_t shortWarp = 256;
    const auto runUpTo = [&](std::uint64_t limit) {
        std::uint64_t seen = 0;
        runWarp(
            kernel, block, warp,
            [&](const IssuedRequest& issued) {
                visit(issued);
                return ++seen < limit;
            },
            job);
        return seen;
    };
    // Values in shared memory are not tracked.
    if (most <= shortWarp || kernel.program->followsSharedValues)
        return runUpTo(most);
    if (const std::uint64_t seen = runUpTo(shortWarp); seen < shortWarp)
        return seen;
    const std::optional<std::uint64_t> requests = visitFolded(kernel, block, warp, visit, job);
    return requests ? std::min(*requests, most) : runUpTo(most);
}

} // namespace coalescope
