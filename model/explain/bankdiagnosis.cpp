#include "model/explain/diagnosis.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope {
namespace {

std::string wavefrontsAgainstIdeal(const Counts& counts)
{
    return fmt::format("{} where {} would do", counted(counts.wavefronts, "wavefront"), counts.idealWavefronts);
}

Diagnosis diagnoseConstant(const Service& service)
{
    const std::size_t addresses = distinctAddresses(service.request).size();
    if (service.counts.conflicts() == 0) {
        return {
            Verdict::Ideal,
            Cause::Broadcast,
            "Broadcast: " + counted(service.counts.wavefronts, "wavefront"),
            "Constant memory at its best",
            "The lanes that are served together all read one address, which the constant cache hands to them at once.",
            "broadcast"};
    }
    return {Verdict::Poor,
            Cause::Conflict,
            fmt::format("{} addresses, one at a time", addresses),
            wavefrontsAgainstIdeal(service.counts),
            fmt::format("The constant cache serves one address a pass, even when addresses are neighbours, and {} read "
                        "{} different ones. Data that differs by lane belongs in global or shared memory.",
                        laneList(service.request.mask), addresses),
            fmt::format("{}-way", conflictWays(service)),
            service.request.mask};
}

Diagnosis diagnoseConflict(const Service& service)
{
    const BankRule& rule = *service.bankRule;
    const int ways = conflictWays(service);
    const Wavefront& deepest = *std::find_if(service.wavefronts.begin(), service.wavefronts.end(),
                                             [&](const Wavefront& wavefront) { return wavefront.pass + 1 == ways; });
    const int bank = deepest.visits.front().bank;
    Request queue{service.request.instruction};
    for (const Wavefront& wavefront : service.wavefronts) {
        for (const BankVisit& visit : wavefront.visits) {
            for (int lane : Lanes(wavefront.turn == deepest.turn && visit.bank == bank ? visit.lanes : 0)) {
                queue.mask |= laneBit(lane);
                queue.addresses[lane] = alignDown(service.request.addresses[lane], rule.bankBytes);
            }
        }
    }

    const std::string lanes = laneList(queue.mask);
    const auto words = static_cast<int>(distinctAddresses(queue).size());
    const bool sharedWords = words < ways;
    const std::optional<std::int64_t> stride = evenStride(service.request);
    std::string why;
    if (sharedWords && rule.family == BankRule::Family::PerLane) {
        why = fmt::format("{} all update bank {}, and atomics go one lane at a time, even on the same word.",
                          capitalized(lanes), bank);
    } else if (sharedWords) {
        why = fmt::format("{} share words of bank {}, but this generation lets lanes share only one word a pass, and "
                          "only when they load.",
                          capitalized(lanes), bank);
    } else {
        std::string want = words > 2 ? "all want" : "want";
        if (words < laneCount(queue.mask))
            want = fmt::format("want {}", words);
        const std::string clash
            = fmt::format("{} {} different words of bank {}. A bank serves one at a time.", lanes, want, bank);
        why = stride && *stride % 4 == 0
            ? fmt::format("Lanes are {} apart, so {}",
                          counted(static_cast<std::uint64_t>(std::abs(*stride / 4)), "word"), clash)
            : capitalized(clash);
    }
    if (service.request.instruction.isSwapLoop) {
        why += " This atomic is a compare-and-swap loop, so each lane's turn takes two passes.";
    } else if (service.counts.idealWavefronts > 1) {
        why += fmt::format(" The first pass of each {} is required; only the others are conflicts.",
                           groupNoun(groupsOf(service), service.warpSize));
    }
    const bool takeTurns = sharedWords && rule.family == BankRule::Family::PerLane;
    const std::string headline = takeTurns ? fmt::format("Atomics take turns: {} lanes in one bank", ways)
                                           : fmt::format("{}-way bank conflict", ways);
    return {Verdict::Poor, Cause::Conflict,
            headline,      wavefrontsAgainstIdeal(service.counts),
            why,           fmt::format("{}-way", ways),
            queue.mask};
}

} // namespace

Diagnosis diagnoseBanks(const Service& service)
{
    if (service.bankRule->family == BankRule::Family::Constant)
        return diagnoseConstant(service);
    if (service.counts.conflicts() > 0)
        return diagnoseConflict(service);

    const Request& request = service.request;
    const std::string wavefronts = counted(service.counts.wavefronts, "wavefront");
    const std::string merging
        = service.merged ? " Neighbouring lanes read in pairs, so the hardware joined lane groups." : "";
    if (request.instruction.isSwapLoop) {
        return {Verdict::Ideal,
                Cause::RequiredPasses,
                wavefronts + ", no conflict",
                "A compare-and-swap takes two passes",
                "The GPU has no instruction for this atomic, so it compares and swaps in a loop. No two lanes wait for "
                "one bank.",
                "conflict-free"};
    }
    if (service.counts.wavefronts > 1) {
        const std::string_view group
            = request.instruction.matrices ? "matrix" : groupNoun(groupsOf(service), service.warpSize);
        return {
            Verdict::Ideal,
            Cause::RequiredPasses,
            wavefronts + ", no conflict",
            fmt::format("One required pass for each {}", group),
            fmt::format("This GPU serves {}-byte lanes one {} at a time. Within each, no two lanes wait for one bank, "
                        "so {} is the minimum and not a conflict.{}",
                        request.instruction.width, group, service.counts.wavefronts, merging),
            "conflict-free"};
    }
    const auto& visits = service.wavefronts.front().visits;
    const auto busiest = std::max_element(visits.begin(), visits.end(),
                                          [](auto& a, auto& b) { return laneCount(a.lanes) < laneCount(b.lanes); });
    if (laneCount(busiest->lanes) > 1) {
        const bool sameAddress
            = static_cast<int>(distinctAddresses(request).size()) < laneCount(request.addressingLanes());
        return {Verdict::Ideal,
                sameAddress ? Cause::Broadcast : Cause::None,
                "Conflict-free: 1 wavefront",
                sameAddress ? "Broadcast: lanes share a word" : "Lanes share what a bank delivers",
                fmt::format("{} meet in bank {}, but one pass of the bank holds all that they want.{}",
                            capitalized(laneList(busiest->lanes)), busiest->bank, merging),
                "conflict-free",
                busiest->lanes};
    }
    return {Verdict::Ideal,
            Cause::None,
            "Conflict-free: 1 wavefront",
            "Every lane has a bank to itself",
            "No two lanes want the same bank, so all are served in one pass, whatever their order.",
            "conflict-free"};
}

} // namespace coalescope
