// The Machine's slow way for an access: it writes out the request, counts it by the GPU's rules, and says what is
// wrong.

#include "model/memory/distinctkeys.h"
#include "model/memory/rules.h"
#include "model/program/run/machine.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <numeric>

namespace coalescope::ir {
namespace {

constexpr std::uint64_t workOfRequest = 100;

/// 0 where the size is not declared.
std::uint64_t declaredBytes(const ArrayInfo& array)
{
    if (array.extents.empty())
        return 0;
    return std::accumulate(array.extents.begin(), array.extents.end(), static_cast<std::uint64_t>(array.elementBytes),
                           std::multiplies<>());
}

} // namespace

void Machine::prepareSites()
{
    for (const AccessSite& site : m_kernel.sites) {
        const Instruction& instruction = site.instruction;
        SiteFacts facts{biasOf(instruction.space),
                        std::max(shiftPeriod(*m_kernel.gpu, instruction), alignmentNeeded(*m_kernel.gpu, instruction))
                            - 1};
        if (countsWavefronts(instruction.space) && site.array >= 0) {
            const ArrayInfo& array = m_kernel.arrays[site.array];
            const std::uint64_t bytes = declaredBytes(array);
            const std::uint64_t most
                = instruction.space == Space::Shared ? m_kernel.gpu->sharedBytes : m_kernel.gpu->constantBytes;
            const auto width = static_cast<std::uint64_t>(instruction.width);
            facts.start = array.start + static_cast<std::uint64_t>(facts.bias);
            const std::uint64_t available = bytes ? bytes : most - std::min(most, array.start);
            // A merged load may cover the padding after an array.
            facts.room = site.mergeable && bytes ? bytes - 1 : std::max(available, width) - width;
        }
        facts.acting = site.acting;
        // A moved address depends on all of the old one.
        if (std::any_of(m_kernel.moves.begin(), m_kernel.moves.end(),
                        [&](const AddressMove& move) { return move.space == instruction.space; }))
            facts.periodMask = -1;
        m_sites.push_back(facts);
    }
    m_bulkCopies.resize(m_program.bulkCopies.size());
    if (m_counting) {
        m_tallies.resize(std::size_t{1} << m_memoBits);
        m_tallyCounts.resize(m_tallies.size());
        m_totals.resize(m_sites.size());
    }
}

int Machine::arrayAt(Space space, Address address) const
{
    int found = -1;
    for (int i = 0; i < std::ssize(m_kernel.arrays); ++i) {
        const ArrayInfo& array = m_kernel.arrays[i];
        const bool holds = space == Space::Global
            ? regionOf(static_cast<std::int64_t>(array.origin)) == regionOf(static_cast<std::int64_t>(address))
            : array.start <= address && (found < 0 || array.start > m_kernel.arrays[found].start);
        found = array.space == space && holds ? i : found;
    }
    return found;
}

LaneMask Machine::actingLanes(const WarpValue& address, ActingLanes acting, LaneMask active) const
{
    if (acting == ActingLanes::First)
        return active & ~(active - 1);
    DistinctKeys<maxLanes> addresses;
    LaneMask firsts = 0;
    for (int lane : Lanes(active)) {
        if (addresses.insert(static_cast<std::uint64_t>(m_shapes.at(address, lane))).isNew)
            firsts |= laneBit(lane);
    }
    return firsts;
}

/// An unrolled loop runs each lane's odd trips apart from the rest, so lanes whose counts differ fall out of step.
void Machine::reportUnevenTrips(const Warp& warp, const ProgramStep& test)
{
    m_findings.add(Diagnostic::Kind::Optimised, test.span, warp.position.block, [] {
        return Findings::Description{"the lanes of a warp make different numbers of trips through this loop; if the "
                                     "compiler unrolls it, they make a few more requests"};
    });
}

void Machine::reportDoubt(const Warp& warp, const ProgramStep& step)
{
    const Diagnostic& doubt = m_program.doubts[step.target];
    m_findings.add(doubt.kind, step.span, warp.position.block,
                   [&] { return Findings::Description{doubt.cause, {}, doubt.subject.name}; });
}

void Machine::tallyBulkCopy(const Warp& warp, const ProgramStep& step, LaneMask active)
{
    const WarpValue& size = warp.registers[step.a];
    BulkTotals& totals = m_bulkCopies[step.target];
    totals.copies += static_cast<std::uint64_t>(laneCount(active));
    for (int lane : Lanes(active & ~size.unknown))
        totals.bytes += static_cast<std::uint64_t>(m_shapes.at(size, lane));
    if (size.unknown & active)
        m_findings.add(Diagnostic::Kind::UnknownAddress, step.span, warp.position.block, [&] {
            return Findings::Description{"the size of this copy" + because(size.cause, "its bytes are not counted")};
        });
}

/// Fills in the request. False if it cannot be counted.
bool Machine::issue(Warp& warp, const ProgramStep& step, LaneMask active)
{
    const AccessSite& site = m_kernel.sites[step.target];
    const WarpValue& address = warp.registers[step.a];
    const std::int64_t base = addScaled(addScaled(address.base, step.number), m_sites[step.target].bias, -1);
    const std::int64_t* offsets = m_shapes.entries(address.shape);
    Request& request = m_issued.request;
    request.instruction = site.instruction;
    request.mask = active;
    const int lanes = m_kernel.gpu->warpSize;
    Address anyBits = 0;
    for (int lane = 0; lane < lanes; ++lane)
        anyBits |= request.addresses[lane] = static_cast<Address>(addScaled(base, offsets[lane]));
    m_work += workOfRequest;
    if (!request.addressingLanes())
        return false;
    m_issued.site = step.target;
    m_issued.array
        = site.array >= 0 ? site.array : arrayAt(site.instruction.space, request.addresses[firstLane(active)]);
    m_issued.position = warp.position;
    m_issued.position.occurrence = warp.occurrences[step.target];
    m_issued.phase = warp.phase;
    m_issued.barrier = warp.barrier;
    const auto counterIn = [&](Register reg) {
        const WarpValue& value = warp.registers[reg];
        return value.unknown & active ? std::nullopt : std::optional(m_shapes.at(value, firstLane(active)));
    };
    m_issued.counters = {counterIn(step.b), counterIn(step.c)};
    if (const LaneMask torn = m_kernel.moves.empty() ? 0 : moveAddresses(request, m_kernel.moves)) {
        m_findings.add(Diagnostic::Kind::Misaligned, step.span, warp.position.block, [&] {
            return Findings::Description{
                fmt::format("the relayout splits the {} B that {} moves in {}, so such requests are not counted",
                            site.instruction.width, laneInLaunch(m_kernel, firstLane(torn), warp.position), site.label),
                {step.target}};
        });
        return false;
    }
    const auto lowBits = static_cast<Address>(alignmentNeeded(*m_kernel.gpu, site.instruction) - 1);
    const bool isAligned = m_kernel.moves.empty() && (anyBits & lowBits) == 0;
    const LaneMask misaligned = isAligned ? 0 : misalignedLanes(*m_kernel.gpu, request);
    if (misaligned) {
        m_findings.add(Diagnostic::Kind::Misaligned, step.span, warp.position.block, [&] {
            const int lane = firstLane(misaligned);
            const Address origin = m_issued.array < 0 ? 0 : m_kernel.arrays[m_issued.array].origin;
            return Findings::Description{
                fmt::format("{} is misaligned: the address of {}, {}, is not aligned to {} bytes. The GPU would "
                            "fault, and such requests are not counted",
                            site.label, laneInLaunch(m_kernel, lane, warp.position),
                            static_cast<std::int64_t>(request.addresses[lane] - origin), site.instruction.width),
                {step.target}};
        });
    }
    warp.occurrences[step.target] += !misaligned;
    return !misaligned;
}

void Machine::tally(Warp& warp, const ProgramStep& step, LaneMask active, std::size_t slot, const Tally& kind)
{
    if (!issue(warp, step, active))
        return;
    m_work += workOfRequest;
    settle(slot);
    m_tallies[slot] = kind;
    const Counts& counts = m_tallyCounts[slot] = countRequest(*m_kernel.gpu, m_issued.request);
    // Warps run in order, so the first request of each kind comes this way.
    SiteTotals& totals = m_totals[step.target];
    if (!totals.worstCounts.requests || counts.excess() > totals.worstCounts.excess()) {
        totals.worstCounts = counts;
        totals.worst = m_issued.position;
    }
}

void Machine::settle(std::size_t slot)
{
    if (m_tallies[slot].times)
        m_totals[m_tallies[slot].key >> 32].counts.add(m_tallyCounts[slot], m_tallies[slot].times);
    m_tallies[slot] = {};
}

const std::vector<SiteTotals>& Machine::totals()
{
    for (std::size_t slot = 0; slot < m_tallies.size(); ++slot)
        settle(slot);
    return m_totals;
}

void Machine::checkRange(const Warp& warp, const ProgramStep& step, LaneMask active)
{
    const AccessSite& site = m_kernel.sites[step.target];
    const SiteFacts& facts = m_sites[step.target];
    m_work += workOfRequest / 4;
    for (int lane : Lanes(site.instruction.matrices ? active & laneRun(0, 8 * site.instruction.matrices) : active)) {
        const std::uint64_t offset
            = static_cast<std::uint64_t>(addScaled(m_shapes.at(warp.registers[step.a], lane), step.number))
            - facts.start;
        if (offset <= facts.room)
            continue;
        return m_findings.add(Diagnostic::Kind::OutOfRange, step.span, warp.position.block, [&] {
            const ArrayInfo& array = m_kernel.arrays[site.array];
            const std::uint64_t elements = declaredBytes(array) / static_cast<std::uint64_t>(array.elementBytes);
            return Findings::Description{fmt::format("{} is out of range: {} reaches element {} of {}, {}", site.label,
                                                     laneInLaunch(m_kernel, lane, warp.position),
                                                     static_cast<std::int64_t>(offset) / array.elementBytes, array.name,
                                                     elements ? "which ends at element " + grouped(elements - 1)
                                                              : fmt::format("outside {} memory", nameOf(array.space))),
                                         {step.target}};
        });
    }
}

std::string Machine::because(std::uint32_t cause, const std::string& consequence) const
{
    const UnknownCause& why = m_program.causes[cause];
    std::vector<std::string> names;
    names.reserve(why.arrays.size());
    for (int array : why.arrays)
        names.push_back(m_kernel.arrays[array].name);
    return fmt::format(" depends on {}, so {}{}", why.text, consequence,
                       names.empty() ? "" : "; give contents to " + listed(names));
}

/// Returns whether the request needs one of the unknown addresses.
bool Machine::reportUnknownAddress(const Warp& warp, const ProgramStep& step, LaneMask active)
{
    const AccessSite& site = m_kernel.sites[step.target];
    const WarpValue& address = warp.registers[step.a];
    if (site.instruction.matrices && !(address.unknown & active & laneRun(0, 8 * site.instruction.matrices)))
        return false;
    m_work += 8;
    m_findings.add(Diagnostic::Kind::UnknownAddress, step.span, warp.position.block, [&] {
        return Findings::Description{"the address of " + site.label + because(address.cause, "it is not counted"),
                                     {step.target}};
    });
    return true;
}

} // namespace coalescope::ir
