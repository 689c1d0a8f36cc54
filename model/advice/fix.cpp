#include "model/advice/fix.h"

#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope {

namespace {

std::string gainOn(const FixCost& cost)
{
    const Counts was = cost.before.sum();
    const Counts now = cost.after.sum();
    std::vector<std::string> parts;
    if (now.transactions != was.transactions) {
        const bool sectors = was.transactions == was.sectors && now.transactions == now.sectors;
        parts.push_back(fmt::format("{} → {}", grouped(was.transactions),
                                    counted(now.transactions, sectors ? "sector" : "transaction")));
    }
    if (now.conflicts() != was.conflicts())
        parts.push_back(fmt::format("{} → {}", grouped(was.conflicts()), counted(now.conflicts(), "conflict")));
    return parts.empty() ? "still " + counted(now.conflicts(), "conflict") : fmt::format("{}", fmt::join(parts, " · "));
}

} // namespace

std::string gainOf(const Fix& fix)
{
    std::vector<std::string> parts;
    parts.reserve(fix.costs.size() + fix.memory.size() + 1);
    for (const FixCost& cost : fix.costs)
        parts.push_back(fix.costs.size() > 1 ? fmt::format("{}: {}", cost.gpu, gainOn(cost)) : gainOn(cost));
    for (const auto& [unit, bytes] : fix.memory)
        parts.push_back(fmt::format("{} {} memory{}", byteSize(static_cast<std::uint64_t>(std::abs(bytes))),
                                    bytes < 0 ? "less" : "more", unit.empty() ? "" : " per " + unit));
    if (fix.memory.empty())
        parts.emplace_back("no extra memory");
    return fmt::format("{}", fmt::join(parts, " · "));
}

} // namespace coalescope
