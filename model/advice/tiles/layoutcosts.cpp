#include "model/advice/tiles/layoutcosts.h"

#include "model/memory/rules.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <tuple>
#include <utility>

namespace coalescope {

Counts LayoutCost::sum() const
{
    Counts all;
    for (const Totals& each : totals)
        all += each.sum();
    return all;
}

bool LayoutCost::isBetterThan(const LayoutCost& other) const
{
    const auto rank = [](const LayoutCost& cost) {
        int bits = 0;
        for (const Swizzle& swizzle : cost.layout.swizzles)
            bits += swizzle.bits;
        return std::tuple(!cost.isUsable(), cost.sum().cost(), cost.bytes, cost.layout.swizzles.size(), bits);
    };
    return rank(*this) < rank(other);
}

LayoutCosts::LayoutCosts(const TileInput& input, const std::vector<GpuChoice>& gpus)
{
    for (const GpuChoice& gpu : gpus)
        m_tiles.emplace_back(input, gpu.resolve());
}

PlainLayout LayoutCosts::plain() const
{
    const TileLayout& given = first().layout;
    return {given.rows(), given.columns(), given.isColumnMajor()};
}

std::int64_t LayoutCosts::piece() const
{
    const int bytes = std::max(first().widestAccess(), 4);
    return static_cast<std::int64_t>(
        std::bit_ceil(static_cast<unsigned>(bytes / std::gcd(bytes, first().element.bytes))));
}

std::int64_t LayoutCosts::piecesAcross() const
{
    int across = 0;
    for (const PlacedTile& tile : m_tiles) {
        for (const TileAccess& access : tile.accesses) {
            const BankRule* banks = tile.gpu.bankRule(access.instruction());
            across = std::max(across, banks ? banks->rowBytes : tile.gpu.lineBytes);
        }
    }
    return std::max<std::int64_t>(across / (piece() * (first().element.bytes & -first().element.bytes)), 2);
}

LayoutCost LayoutCosts::costOf(const TileLayout& layout, const PlainLayout& plain) const
{
    LayoutCost cost{plain, {}, first().bytesOf(layout)};
    for (const PlacedTile& tile : m_tiles) {
        Totals& totals = cost.totals.emplace_back();
        cost.fits &= tile.fits(layout);
        for (const TileAccess& access : tile.accesses) {
            for (const TileRequest& request : access.requests) {
                const PlacedRequest placed = tile.place(request, layout);
                cost.fault = std::max(cost.fault, placed.fault);
                if (placed.fault == TileFault::None)
                    totals.add(request.instruction,
                               Counts().add(countRequest(tile.gpu, placed.request), request.times));
            }
        }
    }
    return cost;
}

LayoutCost LayoutCosts::bestSwizzle(int bits, bool triesEveryBase) const
{
    const auto bitsOf
        = [](std::int64_t count) { return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1))); };
    PlainLayout layout = plain();
    const int lowest = bitsOf(piece());
    const int across = lowest + bitsOf(piecesAcross());
    const auto costWith = [&](int base, int source) {
        layout.swizzles = {{bits, base, source - base}};
        return of(layout);
    };
    // Among equals, the lowest bits of the row win: that is the swizzle that people know.
    LayoutCost best = costWith(lowest, std::max({bitsOf(layout.width()), across, lowest + bits}));
    for (int base = lowest; base + bits <= (triesEveryBase ? across : lowest + bits); ++base) {
        for (int source = base + bits; source + bits <= bitsOf(layout.rows * layout.columns) && best.sum().excess() > 0;
             ++source) {
            if (LayoutCost cost = costWith(base, source); cost.isBetterThan(best))
                best = std::move(cost);
        }
    }
    return best;
}

} // namespace coalescope
