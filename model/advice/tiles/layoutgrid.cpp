#include "model/advice/tiles/layoutgrid.h"

#include "model/explain/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace coalescope {

namespace {

int mostBitsOf(const LayoutCosts& costs)
{
    return std::countr_zero(std::bit_floor(static_cast<std::uint64_t>(costs.piecesAcross())));
}

/// The best that one Swizzle<B,M,S> does, unless several that were derived do better.
LayoutCost bestOfAllSwizzles(const LayoutCosts& costs, const Derivation& derivation, const Job& job)
{
    LayoutCost best = costs.of(costs.plain());
    for (int bits = 1; bits <= mostBitsOf(costs) && best.sum().excess() > 0; ++bits) {
        job.stopIfCancelled();
        if (LayoutCost cost = costs.bestSwizzle(bits, true); cost.isBetterThan(best))
            best = std::move(cost);
    }
    return derivation.found && derivation.found->isBetterThan(best) ? *derivation.found : best;
}

LayoutCost bestPadding(const LayoutCosts& costs, const Job& job)
{
    PlainLayout layout = costs.plain();
    LayoutCost best = costs.of(layout);
    const std::int64_t step = std::max(costs.first().widestAccess() / costs.first().element.bytes, 1);
    for (layout.padding = step;
         layout.padding <= costs.piece() * costs.piecesAcross() && (best.sum().excess() > 0 || !best.isUsable());
         layout.padding += step) {
        job.stopIfCancelled();
        if (LayoutCost cost = costs.of(layout); cost.isBetterThan(best))
            best = std::move(cost);
    }
    return best;
}

template <typename Item>
void addOnce(std::vector<Item>& items, const Item& item)
{
    if (std::find(items.begin(), items.end(), item) == items.end())
        items.push_back(item);
}

} // namespace

LayoutGrid layoutGridOf(const TileInput& input, const std::vector<GpuChoice>& gpus, const Job& job)
{
    constexpr std::int64_t paddingSteps = 8;
    const LayoutCosts costs(input, gpus);
    const PlacedTile& tile = costs.first();
    if (tile.accesses.empty())
        throw InputError("add an access, and this shows what each layout costs");
    const PlainLayout given = nearestPlain(tile.layout);
    Derivation derivation = deriveSwizzle(costs);
    const LayoutCost swizzled = bestOfAllSwizzles(costs, derivation, job);
    if (derivation.found && swizzled.layout.swizzles.size() == 1)
        derivation.why = fmt::format("Derived from the accesses: {} ends every conflict on {}.",
                                     swizzled.layout.swizzles.front().text(), tile.gpu.id);

    LayoutGrid grid{.unit = std::string(costUnit(tile.gpu, tile.accesses.front().instruction())),
                    .swizzles = {{}},
                    .derivation = derivation.why};
    for (const PlacedTile& each : costs.tiles())
        grid.gpus.push_back(each.gpu.id);
    for (std::int64_t step = 0; step < paddingSteps; ++step)
        grid.paddings.push_back(step * costs.piece());
    // People try half a vector too, and should see why it fails.
    if (tile.widestAccess() > std::max(tile.element.bytes, 4))
        grid.paddings.push_back(costs.piece() / 2);
    addOnce(grid.paddings, bestPadding(costs, job).layout.padding);
    addOnce(grid.paddings, given.padding);
    std::sort(grid.paddings.begin(), grid.paddings.end());
    for (int bits = 1; bits <= mostBitsOf(costs); ++bits)
        grid.swizzles.push_back(costs.bestSwizzle(bits, false).layout.swizzles);
    addOnce(grid.swizzles, swizzled.layout.swizzles);
    addOnce(grid.swizzles, given.swizzles);

    const bool isPlain = isSameMap(given.layout(), tile.layout);
    for (const std::vector<Swizzle>& swizzles : grid.swizzles) {
        for (const std::int64_t padding : grid.paddings) {
            job.stopIfCancelled();
            const PlainLayout layout{given.rows, given.columns, given.isColumnMajor, padding, swizzles};
            if (isPlain && layout == given)
                grid.current = grid.cells.size();
            grid.cells.push_back(costs.of(layout));
            if (grid.cells.back().isBetterThan(grid.cells[grid.best]))
                grid.best = grid.cells.size() - 1;
        }
    }
    return grid;
}

std::vector<LayoutCost> betterLayouts(const LayoutCosts& costs, const Job& job)
{
    std::vector<LayoutCost> layouts{bestOfAllSwizzles(costs, deriveSwizzle(costs), job), bestPadding(costs, job)};
    // Where neither is enough, the two together may be.
    LayoutCost both = layouts.front();
    for (int bits = 1; bits <= mostBitsOf(costs) && both.sum().excess() > 0 && layouts.back().sum().excess() > 0;
         ++bits) {
        PlainLayout layout = costs.bestSwizzle(bits, false).layout;
        for (layout.padding = costs.piece(); layout.padding < costs.piece() * costs.piecesAcross();
             layout.padding += costs.piece()) {
            job.stopIfCancelled();
            if (LayoutCost cost = costs.of(layout); cost.isBetterThan(both))
                both = std::move(cost);
        }
    }
    layouts.push_back(both);

    const LayoutCost given = costs.asGiven();
    const auto costsMore
        = [](const Totals& after, const Totals& before) { return after.sum().cost() > before.sum().cost(); };
    std::erase_if(layouts, [&](const LayoutCost& cost) {
        const bool holdsOnAll
            = std::equal(cost.totals.begin(), cost.totals.end(), given.totals.begin(), std::not_fn(costsMore));
        return !cost.isUsable() || (given.isUsable() && (!holdsOnAll || cost.sum().cost() >= given.sum().cost()));
    });
    std::stable_sort(layouts.begin(), layouts.end(), std::mem_fn(&LayoutCost::isBetterThan));
    layouts.erase(std::unique(layouts.begin(), layouts.end(),
                              [](const LayoutCost& a, const LayoutCost& b) { return a.layout == b.layout; }),
                  layouts.end());
    return layouts;
}

} // namespace coalescope
