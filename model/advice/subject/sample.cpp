#include "model/advice/subject/sample.h"

#include "model/memory/countcache.h"
#include "model/program/fold/fold.h"
#include "model/support/hash.h"

#include <algorithm>

namespace coalescope::advice {
namespace {

constexpr std::uint64_t sampleRequests = 8'000;
constexpr std::uint64_t warpRequests = 20'000;
constexpr std::size_t fewestWarps = 2;
constexpr std::size_t keptRequests = 1'000;
constexpr std::size_t keptPerSite = 64;

/// The most telling first, as the budget may end early: the corners of the launch, then the rest of their blocks.
Warps warpsToTry(const Kernel& kernel)
{
    const std::uint64_t last = kernel.grid.volume() - 1;
    const std::uint64_t middle = kernel.grid.indexOf({kernel.grid.x / 2, kernel.grid.y / 2, kernel.grid.z / 2});
    const int perBlock = kernel.warpsPerBlock();
    Warps warps;
    const auto add = [&](RequestPosition warp) {
        if (std::find(warps.begin(), warps.end(), warp) == warps.end())
            warps.push_back(warp);
    };
    add({0, 0});
    add({last, perBlock - 1});
    add({middle, perBlock / 2});
    for (std::uint64_t block : {std::uint64_t{0}, middle, last}) {
        for (int warp = 0; warp < perBlock; ++warp)
            add({block, warp});
    }
    return warps;
}

/// Adds up the requests of one warp after another.
class Estimator {
public:
    Estimator(const Kernel& kernel, const Job& job)
        : m_kernel(kernel)
        , m_job{job.cancel}
        , m_cache(*kernel.gpu)
        , m_outcome{{}, kernel.warnings}
    {
    }

    template <typename Visit>
    void run(const RequestPosition& warp, Visit visit)
    {
        const std::uint64_t end = m_requests + warpRequests;
        const auto count = [&](const IssuedRequest& issued) {
            const Counts& counts = m_cache.count(issued.request);
            m_outcome.totals.add(issued.request.instruction, counts);
            visit(issued, counts);
            return ++m_requests < end;
        };
        addWarnings(m_outcome.warnings, runWarp(m_kernel, warp.block, warp.warp, count, m_job));
        ++m_warps;
    }

    std::uint64_t requests() const { return m_requests; }

    Outcome scaled() const
    {
        const std::uint64_t all = m_kernel.grid.volume() * static_cast<std::uint64_t>(m_kernel.warpsPerBlock());
        Outcome outcome = m_outcome;
        for (Space space : allSpaces) {
            for (Operation operation : allOperations) {
                for (auto field : allCounts) {
                    std::uint64_t& count = outcome.totals.at(space, operation).*field;
                    count = count * (all / m_warps) + count * (all % m_warps) / m_warps;
                }
            }
        }
        return outcome;
    }

private:
    const Kernel& m_kernel;
    Job m_job;
    CountCache m_cache;
    Outcome m_outcome;
    std::uint64_t m_requests = 0;
    std::uint64_t m_warps = 0;
};

} // namespace

Sample takeSample(const Kernel& kernel, const Job& job)
{
    Sample sample;
    sample.excess.resize(kernel.arrays.size());
    sample.reach.resize(kernel.arrays.size());
    std::vector<std::vector<WeightedRequest>> kept(kernel.sites.size());
    std::vector<std::size_t> made(kernel.sites.size());
    const std::size_t share = std::clamp<std::size_t>(keptRequests / (kernel.sites.size() + 1), 1, keptPerSite);
    const auto note = [&](const IssuedRequest& issued, const Counts& counts) {
        if (issued.array < 0)
            return;
        const Request& request = issued.request;
        sample.excess[issued.array] += counts.excess();
        std::int64_t& reach = sample.reach[issued.array];
        const Address start = kernel.arrays[issued.array].start - static_cast<Address>(request.instruction.width);
        for (int lane : Lanes(request.addressingLanes()))
            reach = std::max(reach, static_cast<std::int64_t>(request.addresses[lane] - start));
        ++made[issued.site];
        std::vector<WeightedRequest>& distinct = kept[issued.site];
        if (distinct.size() == share)
            return;
        auto same = std::find_if(distinct.begin(), distinct.end(), [&](auto& old) { return old.request == request; });
        if (same == distinct.end())
            same = distinct.insert(same, {issued.array, request});
        ++same->weight;
    };
    Estimator estimator(kernel, job);
    for (const RequestPosition& warp : warpsToTry(kernel)) {
        if (estimator.requests() >= sampleRequests && sample.warps.size() >= fewestWarps)
            break;
        estimator.run(warp, note);
        sample.warps.push_back(warp);
    }
    sample.outcome = estimator.scaled();
    for (std::size_t site = 0; site < kept.size(); ++site) {
        double weights = 0;
        for (const WeightedRequest& request : kept[site])
            weights += request.weight;
        for (WeightedRequest& request : kept[site]) {
            request.weight *= static_cast<double>(made[site]) / weights;
            sample.requests.push_back(request);
        }
    }
    return sample;
}

Outcome estimateOn(const Kernel& kernel, const Warps& warps, const Job& job)
{
    Estimator estimator(kernel, job);
    for (const RequestPosition& warp : warps)
        estimator.run(warp, [](const IssuedRequest&, const Counts&) { });
    return estimator.scaled();
}

Outcome countWhole(const Kernel& kernel, const Job& job)
{
    const LaunchTotals launch = countExactly(kernel, job);
    Outcome outcome{{}, kernel.warnings};
    addWarnings(outcome.warnings, launch.warnings);
    for (std::size_t site = 0; site < kernel.sites.size(); ++site)
        outcome.totals.add(kernel.sites[site].instruction, launch.sites[site].counts);
    return outcome;
}

Footprint footprintOf(const Kernel& kernel, const Warps& warps, const Moves& moves, bool thorough, const Job& job)
{
    // A rewrite may split or join requests, so a long run is cut after so many grains of each thread. It goes on a
    // little further, so that the cut does not depend on how the last copy was split.
    constexpr std::uint64_t overrun = 256;
    Footprint footprint{{}, std::vector<bool>(kernel.sites.size())};
    std::vector<const Move*> moveOf;
    moveOf.reserve(kernel.arrays.size());
    for (const ArrayInfo& array : kernel.arrays)
        moveOf.push_back(moves.contains(array.name) ? &moves.at(array.name) : nullptr);

    for (const RequestPosition& warp : thorough ? warpsToTry(kernel) : warps) {
        const bool isSampled = std::find(warps.begin(), warps.end(), warp) != warps.end();
        const std::uint64_t digested = isSampled ? 2 * warpRequests : overrun;
        std::vector<std::array<std::uint64_t, maxLanes>> digests(kernel.arrays.size());
        std::array<std::uint64_t, maxLanes> grains{};
        bool whole = true;
        const auto digest = [&](const IssuedRequest& issued) {
            if (issued.array < 0)
                return true;
            const Instruction& instruction = issued.request.instruction;
            const Move* move = moveOf[issued.array];
            if (move && !move->checksLoads && instruction.operation == Operation::Load)
                return true;
            for (int lane : Lanes(issued.request.addressingLanes())) {
                const auto offset
                    = static_cast<std::int64_t>(issued.request.addresses[lane] - kernel.arrays[issued.array].start);
                for (int byte = 0; byte < instruction.width; byte += move ? move->grain : instruction.width) {
                    const std::int64_t place = move && move->place ? move->place(offset + byte) : offset + byte;
                    if (place == Move::dropped || ++grains[lane] > digested)
                        continue;
                    std::uint64_t& sum = digests[issued.array][lane];
                    sum = hashOfAll(sum, instruction.operation, place);
                }
                whole &= grains[lane] < digested + overrun;
            }
            if (grains[firstLane(issued.request.mask)] <= digested)
                footprint.siteRan[issued.site] = true;
            return whole;
        };
        addWarnings(footprint.warnings, runWarp(kernel, warp.block, warp.warp, digest, {job.cancel}));
        for (std::size_t array = 0; array < digests.size(); ++array) {
            std::uint64_t& sum = footprint.digests[kernel.arrays[array].name];
            for (int lane = 0; lane < maxLanes; ++lane)
                sum = hashOfAll(sum, whole || grains[lane] >= digested ? digests[array][lane] : 0);
        }
    }
    return footprint;
}

Moves stationary(Moves moves)
{
    for (auto& [name, move] : moves)
        move.place = {};
    return moves;
}

} // namespace coalescope::advice
