#pragma once

#include "model/memory/distinctkeys.h"
#include "model/memory/service.h"
#include "model/memory/transferrules.h"

#include <algorithm>

// The rules of shared and constant memory. Each reports to a sink with `turn(Turn)`, then `visit(pass, bank, address,
// lane)` for every word of every lane, then `passes(count)`, so that counting and drawing run the same code.
namespace coalescope::banks {

constexpr int mostBanks = 64;
constexpr int mostWords = maxLanes * 4;

inline int bankOf(const BankRule& rule, Address address)
{
    const int shift = std::countr_zero(static_cast<unsigned>(rule.bankBytes));
    return static_cast<int>((address >> shift) & static_cast<Address>(rule.banks - 1));
}

/// Whether every active lane's partner, one or two lanes away, is inactive or reads the same address.
inline bool readsInPairs(const Request& request)
{
    for (int distance : {1, 2}) {
        bool paired = true;
        for (int lane : Lanes(request.mask)) {
            const int partner = lane ^ distance;
            if ((request.mask & laneBit(partner)) && request.addresses[partner] != request.addresses[lane]) {
                paired = false;
                break;
            }
        }
        if (paired)
            return true;
    }
    return false;
}

inline bool merges(const BankRule& rule, const Request& request)
{
    return !rule.mergedGroups.empty() && readsInPairs(request);
}

/// What two lanes in one bank must have in common to be served in one pass.
inline std::uint64_t sharingKey(const BankRule& rule, Address address, int bank, int serial)
{
    switch (rule.family) {
    case BankRule::Family::Multicast: return alignDown(address, rule.rowBytes) + static_cast<Address>(bank);
    case BankRule::Family::PerLane: return static_cast<std::uint64_t>(serial);
    default: return address;
    }
}

/// Each bank serves its distinct keys in lane order, one a pass.
template <typename Sink>
int queue(const BankRule& rule, const Request& request, LaneMask lanes, Sink& sink)
{
    DistinctKeys<mostWords> keys;
    std::array<int, mostWords> passOfKey;
    std::array<int, mostBanks> depth{};
    const int span = rule.family == BankRule::Family::Constant ? 1 : request.instruction.width;
    int passes = 0;
    for (int lane : Lanes(lanes)) {
        for (int offset = 0; offset < span; offset += rule.bankBytes) {
            const Address address = request.addresses[lane] + offset;
            const int bank = bankOf(rule, address);
            const auto [index, isNew] = keys.insert(sharingKey(rule, address, bank, keys.size()));
            if (isNew) {
                passOfKey[index] = depth[bank]++;
                passes = std::max(passes, depth[bank]);
            }
            sink.visit(passOfKey[index], bank, address, lane);
        }
    }
    return passes;
}

/// The hardware may pick any word to broadcast. We pick the one that most lanes wait for, then the lowest lane.
template <typename Sink>
int oneBroadcast(const BankRule& rule, const Request& request, LaneMask pending, Sink& sink)
{
    const auto wordOf = [&](int lane) { return alignDown(request.addresses[lane], rule.bankBytes); };
    int pass = 0;
    for (; pending; ++pass) {
        LaneMask broadcast = 0;
        for (int lane : Lanes(pending)) {
            LaneMask readers = 0;
            for (int other : Lanes(pending))
                readers |= wordOf(other) == wordOf(lane) ? laneBit(other) : 0;
            if (laneCount(readers) > laneCount(broadcast))
                broadcast = readers;
        }
        std::uint64_t busyBanks = std::uint64_t{1} << bankOf(rule, wordOf(firstLane(broadcast)));
        for (int lane : Lanes(pending)) {
            const int bank = bankOf(rule, request.addresses[lane]);
            if (!(broadcast & laneBit(lane)) && (busyBanks >> bank & 1))
                continue;
            busyBanks |= std::uint64_t{1} << bank;
            pending &= ~laneBit(lane);
            sink.visit(pass, bank, request.addresses[lane], lane);
        }
    }
    return pass;
}

template <typename Sink>
void serveGroups(const BankRule& rule, const Request& request, LaneMask active, Sink& sink)
{
    for (LaneMask members : merges(rule, request) ? rule.mergedGroups : rule.groups) {
        const LaneMask lanes = members & active;
        if (!lanes && !rule.emptyGroupsCost)
            continue;
        sink.turn({members, lanes});
        const int passes = rule.family == BankRule::Family::OneBroadcast ? oneBroadcast(rule, request, lanes, sink)
                                                                         : queue(rule, request, lanes, sink);
        sink.passes(std::max(passes, 1));
    }
}

template <typename Sink>
void run(const BankRule& rule, const Request& request, Sink& sink)
{
    if (!request.instruction.isSwapLoop)
        return serveGroups(rule, request, request.addressingLanes(), sink);
    // A compare-and-swap takes two passes. Of the lanes that swap halves of one word, only one succeeds in a turn.
    for (LaneMask left = request.mask; left;) {
        serveGroups(rule, request, left, sink);
        serveGroups(rule, request, left, sink);
        left &= request.instruction.width < rule.bankBytes ? ~transfers::firstOfEach(request, left, rule.bankBytes) : 0;
    }
}

} // namespace coalescope::banks
