#include "model/explain/diagnosis.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope {
namespace {

std::string_view transferUnit(const TransferRule& rule, int lineBytes)
{
    if (rule.family != TransferRule::Family::Blocks)
        return "transaction";
    return rule.blockBytes == lineBytes ? "line" : "sector";
}

} // namespace

std::string_view nameOf(Cause cause)
{
    constexpr std::array names{"none",           "no lanes",     "misaligned",        "strided",
                               "out of order",   "scattered",    "broadcast",         "partly idle",
                               "narrow words",   "same address", "different offsets", "conflict",
                               "required passes"};
    return names.at(static_cast<std::size_t>(cause));
}

Diagnosis diagnose(const Service& service, Address origin)
{
    if (!service.request.addressingLanes()) {
        return {Verdict::Fair,
                Cause::NoLanes,
                "No lane is active",
                "The warp skips this access",
                "A warp with no active lane makes no request, so nothing moves.",
                "idle"};
    }
    return service.transferRule ? diagnoseTransfers(service, origin) : diagnoseBanks(service);
}

std::string_view costUnit(const Service& service)
{
    if (service.transferRule)
        return transferUnit(*service.transferRule, service.lineBytes);
    return "wavefront";
}

std::string_view costUnit(const Architecture& gpu, const Instruction& instruction)
{
    if (countsWavefronts(instruction.space))
        return "wavefront";
    const TransferRule* rule = gpu.transferRule(instruction);
    return rule ? transferUnit(*rule, gpu.lineBytes) : "transaction";
}

std::string costLine(const Service& service)
{
    const Counts& counts = service.counts;
    const std::string cost = counted(counts.cost(), costUnit(service));
    if (service.bankRule)
        return fmt::format("{} · {}", cost,
                           counts.conflicts() ? counted(counts.conflicts(), "conflict") : "no conflict");
    return fmt::format("{} · {} B moved · {}", cost, grouped(counts.bytesMoved), percent(counts.efficiency()));
}

std::string_view groupNoun(const LaneGroups& groups, int warpSize)
{
    const bool runs = groups.front() == laneRun(0, laneCount(groups.front()));
    if (runs && groups.size() == 1)
        return "warp";
    if (runs && warpSize == 32 && groups.size() == 2)
        return "half-warp";
    return runs && warpSize == 32 && groups.size() == 4 ? "quarter-warp" : "lane group";
}

const LaneGroups& groupsOf(const Service& service)
{
    if (service.transferRule)
        return service.transferRule->groups;
    return service.merged ? service.bankRule->mergedGroups : service.bankRule->groups;
}

int conflictWays(const Service& service)
{
    int ways = 0;
    for (const Wavefront& wavefront : service.wavefronts)
        ways = std::max(ways, wavefront.pass + 1);
    return ways;
}

int banksUsed(const Service& service)
{
    std::uint64_t banks = 0;
    for (const Wavefront& wavefront : service.wavefronts) {
        for (const BankVisit& visit : wavefront.visits)
            banks |= std::uint64_t{1} << visit.bank;
    }
    return std::popcount(banks);
}

std::optional<std::int64_t> evenStride(const Request& request)
{
    const LaneMask lanes = request.addressingLanes();
    if (laneCount(lanes) < 2)
        return std::nullopt;
    const int first = firstLane(lanes);
    const int second = firstLane(lanes & (lanes - 1));
    const auto stride
        = static_cast<std::int64_t>(request.addresses[second] - request.addresses[first]) / (second - first);
    for (int lane : Lanes(lanes)) {
        if (request.addresses[lane] != request.addresses[first] + static_cast<Address>(stride) * (lane - first))
            return std::nullopt;
    }
    return stride;
}

std::vector<Address> distinctAddresses(const Request& request)
{
    std::vector<Address> addresses;
    for (int lane : Lanes(request.addressingLanes()))
        addresses.push_back(request.addresses[lane]);
    std::sort(addresses.begin(), addresses.end(),
              [](Address a, Address b) { return static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b); });
    addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
    return addresses;
}

} // namespace coalescope
