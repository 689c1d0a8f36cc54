#include "model/explain/keyfigures.h"

#include "model/explain/diagnosis.h"
#include "model/text/wording.h"

#include <algorithm>
#include <set>

namespace coalescope {

std::vector<KeyFigure> keyFiguresOf(const Service& service)
{
    const Counts& counts = service.counts;
    const auto count = [](const std::string& name, std::uint64_t actual, std::uint64_t ideal) {
        return KeyFigure{name, grouped(actual), grouped(ideal), actual > ideal};
    };
    const KeyFigure efficiency{"Efficiency", percent(counts.efficiency()), "100%", counts.efficiency() < 1};
    const KeyFigure cost = count(capitalized(std::string(costUnit(service))) + 's', counts.cost(), counts.idealCost());
    if (service.bankRule && service.bankRule->banks == 1)
        return {cost, count("Conflicts", counts.conflicts(), 0), efficiency};
    if (service.bankRule) {
        const auto words
            = static_cast<int>(distinctAddresses(service.request).size()) * service.request.instruction.width;
        const int ideal = std::clamp(words / service.bankRule->bankBytes, banksUsed(service), service.bankRule->banks);
        return {cost,
                count("Bank conflicts", counts.conflicts(), 0),
                {"Banks used", std::to_string(banksUsed(service)), std::to_string(ideal),
                 counts.conflicts() > 0 && banksUsed(service) < ideal},
                efficiency};
    }
    const auto blocksFor = [&](int bytes) {
        return (counts.bytesRequested + static_cast<std::uint64_t>(bytes) - 1) / static_cast<std::uint64_t>(bytes);
    };
    // Where no layout would coalesce, the cost equals its ideal and is poor all the same.
    const auto isAlone = [](const Transfer& transfer) { return transfer.alone; };
    if (counts.excess() == 0 && counts.transactions > service.turns.size()
        && std::any_of(service.transfers.begin(), service.transfers.end(), isAlone))
        return {{cost.name, cost.actual, "–", true},
                count("Bytes moved", counts.bytesMoved, counts.bytesRequested),
                efficiency};

    std::set<Address> lines;
    for (const Transfer& transfer : service.transfers)
        lines.insert(alignDown(transfer.address, service.lineBytes));
    const bool movesSectors = service.transferRule->family == TransferRule::Family::Blocks
        && service.transferRule->blockBytes < service.lineBytes;
    const KeyFigure other = movesSectors ? count("Cache lines", lines.size(), blocksFor(service.lineBytes))
                                         : count("Sectors touched", counts.sectors, blocksFor(profilerSectorBytes));
    // Blocks move whole, so even the best layout of a few lanes leaves part of one unused.
    const bool blocks = service.transferRule->family == TransferRule::Family::Blocks && counts.requests > 0;
    const std::uint64_t idealBytes = blocks
        ? counts.idealTransactions * static_cast<std::uint64_t>(service.transferRule->blockBytes)
        : counts.bytesRequested;
    KeyFigure used = efficiency;
    if (blocks)
        used.ideal = percent(static_cast<double>(counts.bytesRequested) / static_cast<double>(idealBytes));
    return {cost, other, count("Bytes moved", counts.bytesMoved, idealBytes), used};
}

} // namespace coalescope
