#include "views/figures/caches/cachemoment.h"

#include <algorithm>
#include <cmath>

namespace coalescope {

CacheMoment::CacheMoment(const BlockReplay& played, double time)
    : replay(played)
    , before(played.gpu)
    , after(played.gpu)
{
    time = std::clamp(time, 0.0, static_cast<double>(replay.entries.size() + 1));
    step = static_cast<int>(std::ceil(time));
    progress = 1 - (step - time);

    std::map<Address, Line> byAddress;
    for (int index = 0; index < std::ssize(replay.entries); ++index) {
        const BlockReplay::Entry& each = replay.entries[static_cast<std::size_t>(index)];
        for (const Transfer& transfer : each.service.transfers) {
            const Address address = alignDown(transfer.address, replay.gpu.lineBytes);
            byAddress.try_emplace(address, Line{address, &each, index + 1 < step});
        }
        if (index >= step)
            continue;
        entry = index + 1 == step ? &each : nullptr;
        if (!entry)
            before.play(each.service);
        after.play(each.service, entry ? &events : nullptr);
        for (const Piece& piece : each.service.pieces) {
            if (each.service.request.instruction.operation != Operation::Load)
                written[piece.address] = piece.bytes;
        }
    }
    for (const auto& [address, line] : byAddress)
        lines.push_back(line);
}

std::optional<CacheMoment::Outcome> CacheMoment::outcomeAt(Address address) const
{
    const auto event = std::find_if(events.begin(), events.end(), [&](const CacheHierarchy::Event& each) {
        return address - each.address < static_cast<Address>(each.bytes);
    });
    return event == events.end() ? std::nullopt : std::optional(event->outcome);
}

ReuseCounts CacheMoment::counts() const
{
    if (progress < 0.5)
        return before.counts();
    return isWriteBack() ? after.finalCounts() : after.counts();
}

} // namespace coalescope
