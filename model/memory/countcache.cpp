#include "model/memory/countcache.h"

#include "model/memory/rules.h"
#include "model/support/hash.h"

#include <algorithm>

namespace coalescope {
namespace {

constexpr int slotBits = 9;

} // namespace

CountCache::CountCache(const Architecture& gpu)
    : m_gpu(gpu)
    , m_entries(std::size_t{1} << slotBits)
{
    for (Space space : allSpaces) {
        int& period = m_periods[static_cast<std::size_t>(space)];
        for (Operation operation : allOperations) {
            for (int width = 1; width <= gpu.maxWidth(space, operation); width *= 2)
                period = std::max(period, shiftPeriod(gpu, {space, operation, width}));
        }
        period = std::max(period, 16);
    }
}

const Counts& CountCache::count(const Request& request)
{
    static constexpr Counts none;
    const LaneMask mask = request.addressingLanes();
    if (!mask)
        return none;
    const Instruction& instruction = request.instruction;
    const int first = firstLane(mask);
    const int last = lastLane(mask);
    const Address base = alignDown(request.addresses[first], m_periods[static_cast<std::size_t>(instruction.space)]);

    // Three lanes tell most patterns apart, and a hit is checked on all of them below.
    const std::uint64_t kind = static_cast<std::uint64_t>(instruction.width) * 16
        + static_cast<std::uint64_t>(instruction.space) * 4 + static_cast<std::uint64_t>(instruction.operation);
    std::uint64_t hash = mixed(0, mask) + kind;
    const LaneMask upper = mask & ~laneRun(0, (first + last) / 2);
    for (int lane : {first, firstLane(upper), last})
        hash = mixed(hash, request.addresses[lane] - base);
    Entry& entry = m_entries[slotOfHash(hash, slotBits)];

    if (entry.pattern.mask == mask && entry.pattern.instruction == instruction) {
        Address differences = 0;
        if (mask == laneRun(0, 32)) {
            for (int lane = 0; lane < 32; ++lane)
                differences |= (request.addresses[lane] - base) ^ entry.pattern.addresses[lane];
        } else {
            for (int lane : Lanes(mask))
                differences |= (request.addresses[lane] - base) ^ entry.pattern.addresses[lane];
        }
        if (!differences)
            return entry.counts;
    }
    entry.counts = countRequest(m_gpu, request);
    entry.pattern.instruction = instruction;
    entry.pattern.mask = mask;
    for (int lane = first; lane <= last; ++lane)
        entry.pattern.addresses[lane] = request.addresses[lane] - base;
    return entry.counts;
}

} // namespace coalescope
