#pragma once

#include "model/memory/distinctkeys.h"
#include "model/memory/service.h"

#include <algorithm>

// The rules of global and local memory. Each reports to a sink with `turn(Turn)` and `transfer(Transfer)`, so that
// counting and drawing run the same code.
namespace coalescope::transfers {

using Addresses = std::array<Address, maxLanes>;

constexpr int localWordBytes = 4;
/// A 32-byte lane over the 4-byte sectors of a changed architecture.
constexpr int mostBlocks = maxLanes * 8;

/// Local memory interleaves the threads' words, so that one private offset is consecutive across the warp.
constexpr Address localAddress(Address offset, int lane, int warpSize)
{
    return (offset / localWordBytes * static_cast<Address>(warpSize) + static_cast<Address>(lane)) * localWordBytes
        + offset % localWordBytes;
}

/// The first lane of each aligned run of `bytes` that the lanes touch.
inline LaneMask firstOfEach(const Request& request, LaneMask lanes, int bytes)
{
    DistinctKeys<maxLanes> seen;
    LaneMask firsts = 0;
    for (int lane : Lanes(lanes))
        firsts |= seen.insert(alignDown(request.addresses[lane], bytes)).isNew ? laneBit(lane) : 0;
    return firsts;
}

/// Calls `visit(addresses, lanes, width, round)` for each set of lanes that is coalesced on its own.
template <typename Visit>
void forEachRound(const Request& request, int warpSize, Visit visit)
{
    const Instruction& instruction = request.instruction;
    if (instruction.space == Space::Local) {
        const int width = std::min(instruction.width, localWordBytes);
        Addresses placed;
        for (int word = 0; word * width < instruction.width; ++word) {
            for (int lane : Lanes(request.mask))
                placed[lane] = localAddress(request.addresses[lane] + word * width, lane, warpSize);
            visit(placed, request.mask, width, word);
        }
    } else if (instruction.operation == Operation::Atomic) {
        // A swap loop works on whole words, and each of its turns ends with one lane of each word done.
        const int unit = instruction.isSwapLoop ? std::max(instruction.width, 4) : instruction.width;
        int round = 0;
        for (LaneMask left = request.mask; left;
             left &= instruction.isSwapLoop ? ~firstOfEach(request, left, unit) : 0) {
            for (LaneMask pending = left; pending; ++round) {
                const LaneMask lanes = firstOfEach(request, pending, unit);
                visit(request.addresses, lanes, instruction.width, round);
                pending &= ~lanes;
            }
        }
    } else {
        visit(request.addresses, request.mask, instruction.width, 0);
    }
}

/// The segment that a half-warp in perfect order would fill, going by its first active lane.
inline Address strictBase(const Addresses& addresses, const Turn& turn, int width)
{
    const int lane = firstLane(turn.lanes);
    return addresses[lane] - static_cast<Address>((lane - firstLane(turn.members)) * width);
}

inline int strictSegmentBytes(const Turn& turn, int width, int lineBytes)
{
    return std::min(laneCount(turn.members) * width, lineBytes);
}

template <typename Sink>
void strict(const Addresses& addresses, const Turn& turn, int width, int smallest, int lineBytes, Sink& sink)
{
    const int first = firstLane(turn.members);
    const int segment = strictSegmentBytes(turn, width, lineBytes);
    const Address base = strictBase(addresses, turn, width);
    bool coalesces = width >= 4 && base % static_cast<Address>(segment) == 0;
    for (int lane : Lanes(turn.lanes))
        coalesces = coalesces && addresses[lane] == base + static_cast<Address>((lane - first) * width);

    if (coalesces) {
        const int lanesPerSegment = segment / width;
        for (int lane = 0; lane < laneCount(turn.members); lane += lanesPerSegment) {
            const LaneMask served = turn.lanes & laneRun(first + lane, lanesPerSegment);
            sink.transfer({base + static_cast<Address>(lane * width), segment, served, segment});
        }
        return;
    }
    const int bytes = std::max(smallest, width);
    for (int lane : Lanes(turn.lanes))
        sink.transfer({alignDown(addresses[lane], bytes), bytes, laneBit(lane), bytes, true});
}

template <typename Sink>
void shrinking(const Addresses& addresses, const Turn& turn, int width, int smallest, int lineBytes, Sink& sink)
{
    const int segment = std::clamp(32 * width, smallest, lineBytes);
    for (LaneMask pending = turn.lanes; pending;) {
        const Address base = alignDown(addresses[firstLane(pending)], segment);
        LaneMask served = 0;
        Address low = ~Address{0};
        Address high = 0;
        for (int lane : Lanes(pending)) {
            if (alignDown(addresses[lane], segment) == base) {
                served |= laneBit(lane);
                low = std::min(low, addresses[lane]);
                high = std::max(high, addresses[lane] + static_cast<Address>(width - 1));
            }
        }
        int bytes = segment;
        while (bytes > smallest && alignDown(low, bytes / 2) == alignDown(high, bytes / 2))
            bytes /= 2;
        sink.transfer({alignDown(low, bytes), bytes, served, segment});
        pending &= ~served;
    }
}

template <typename Sink>
void blocks(const Addresses& addresses, const Turn& turn, int width, int blockBytes, Sink& sink)
{
    DistinctKeys<mostBlocks> found;
    std::array<LaneMask, mostBlocks> served;
    for (int lane : Lanes(turn.lanes)) {
        const Address first = alignDown(addresses[lane], blockBytes);
        const int reach = static_cast<int>(addresses[lane] - first) + width;
        for (int offset = 0; offset < reach; offset += blockBytes) {
            const auto [index, isNew] = found.insert(first + static_cast<Address>(offset));
            served[index] = (isNew ? 0 : served[index]) | laneBit(lane);
        }
    }
    for (int i = 0; i < found.size(); ++i)
        sink.transfer({found[i], blockBytes, served[i], blockBytes});
}

template <typename Sink>
void run(const Architecture& gpu, const TransferRule& rule, const Request& request, Sink& sink)
{
    forEachRound(request, gpu.warpSize, [&](const Addresses& addresses, LaneMask lanes, int width, int round) {
        for (LaneMask members : rule.groups) {
            const Turn turn{members, members & lanes, round};
            if (!turn.lanes)
                continue;
            sink.turn(turn);
            switch (rule.family) {
            case TransferRule::Family::Strict:
                strict(addresses, turn, width, rule.blockBytes, gpu.lineBytes, sink);
                break;
            case TransferRule::Family::Shrinking:
                shrinking(addresses, turn, width, rule.blockBytes, gpu.lineBytes, sink);
                break;
            case TransferRule::Family::Blocks: blocks(addresses, turn, width, rule.blockBytes, sink); break;
            }
        }
    });
}

} // namespace coalescope::transfers
