#include "model/inputs/tile/placedtile.h"

#include "model/frontends/layout/readlayout.h"
#include "model/memory/rules.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace coalescope {

namespace {

template <typename Work>
auto inField(std::string_view field, Work work)
{
    try {
        return work();
    } catch (const InputError& error) {
        throw error.inFile(std::string(field));
    }
}

} // namespace

std::string typeOfBytes(int bytes)
{
    static const std::map<int, const char*> types{
        {1, "char"}, {2, "half"}, {4, "float"}, {8, "double"}, {16, "float4"}};
    return types.at(bytes);
}

PlacedTile::PlacedTile(const TileInput& input, const Architecture& target)
    : gpu(target)
    , space(input.space)
    , element(elementTypeNamed(input.type))
    , showsBits(input.showsBits)
{
    if (input.uses.size() > mostTileUses)
        throw LimitError(fmt::format("a tile may have at most {} accesses", mostTileUses));
    inField(layoutField, [&] { readLayoutOf(input); });
    warnOfOverlap();
    if (!fits(layout))
        warnings.push_back({Diagnostic::Kind::OutOfRange,
                            fmt::format("the tile takes {}, and a block of {} has at most {} of shared memory",
                                        byteSize(bytesOf(layout)), gpu.id, byteSize(gpu.sharedBytes))});

    const TileFrame frame{gpu, element, layout.rows(), layout.columns(), m_isColumnMajor};
    for (const TileUse& use : input.uses) {
        accesses.push_back(inField(useField(accesses.size()), [&] { return resolveUse(use, frame, space); }));
        if (use.isAssumed)
            addWarning(warnings,
                       {Diagnostic::Kind::Guessed,
                        fmt::format("a layout does not say how it is used, so '{}' is assumed", use.text)});
        if (use.isSampled)
            addWarning(warnings,
                       {Diagnostic::Kind::Estimated,
                        use.text + " made too many requests to keep, so some stand for the others"});
    }
}

void PlacedTile::readLayoutOf(const TileInput& input)
{
    constexpr std::int64_t longestPeriod = 4096;
    Layout read = readLayout(input.layout, {element.bytes, input.shape, input.base});
    if (!read.tile)
        throw InputError("this layout spreads a tensor over threads, and does not say where it lies. Add it as an "
                         "access, after load or store");
    if (read.elementBytes != element.bytes) {
        element = elementTypeNamed(typeOfBytes(read.elementBytes));
        warnings.push_back({Diagnostic::Kind::Remark,
                            fmt::format("the layout states elements of {} B, so they are taken to be {}", element.bytes,
                                        element.name)});
    }
    layout = std::move(*read.tile);
    statesShape = read.statesShape;
    m_isColumnMajor = layout.isColumnMajor();
    m_origin = static_cast<Address>(roundedUp(std::max<std::int64_t>(-layout.lowestPlace(), 0), longestPeriod)
                                    * element.bytes);
    if (layout.size() > layout.rows() * layout.columns())
        warnings.push_back({Diagnostic::Kind::Remark,
                            fmt::format("the layout is {}, and the accesses go to its first plane of {} × {}",
                                        extentsText(layout.shape()), layout.rows(), layout.columns())});
}

void PlacedTile::warnOfOverlap()
{
    // A swizzle only trades places. So elements can meet only if a stride falls within the reach of the smaller ones.
    Axis modes;
    for (const Axis& axis : layout.axes)
        std::copy_if(axis.begin(), axis.end(), std::back_inserter(modes),
                     [](const Mode& mode) { return mode.size > 1; });
    std::sort(modes.begin(), modes.end(),
              [](const Mode& a, const Mode& b) { return std::abs(a.stride) < std::abs(b.stride); });
    std::int64_t reach = 0;
    bool mayOverlap = false;
    for (const Mode& mode : modes) {
        mayOverlap |= std::abs(mode.stride) <= reach;
        reach += (mode.size - 1) * std::abs(mode.stride);
    }
    if (!mayOverlap)
        return;
    std::vector<std::int64_t> places = layout.offsets();
    std::sort(places.begin(), places.end());
    const auto twice = std::adjacent_find(places.begin(), places.end());
    if (twice == places.end())
        return;
    const std::int64_t first = *twice;
    const auto distinct = static_cast<std::uint64_t>(std::unique(places.begin(), places.end()) - places.begin());
    warnings.push_back({Diagnostic::Kind::OutOfRange,
                        fmt::format("the elements overlap: {} share {}, and two of them lie at offset {}",
                                    counted(places.size(), "element"), counted(distinct, "place"), first)});
}

Address PlacedTile::addressOf(TileCell cell) const
{
    return m_origin + static_cast<Address>(layout.placeOf(cell.row, cell.column) * element.bytes);
}

Address PlacedTile::firstAddress() const
{
    return m_origin + static_cast<Address>(std::min(layout.lowestPlace(), layout.start) * element.bytes);
}

PlacedRequest PlacedTile::place(const TileRequest& request, const TileLayout& other) const
{
    PlacedRequest placed{{request.instruction, request.mask}};
    const int firstElement = request.skew / element.bytes;
    const int lastElement = (request.skew + request.instruction.width - 1) / element.bytes;
    LaneMask split = 0;
    for (int lane : Lanes(request.mask)) {
        const TileCell cell = request.cells[lane];
        const auto placeOfNext = [&](int more) {
            return m_isColumnMajor ? other.placeOf(cell.row + more, cell.column)
                                   : other.placeOf(cell.row, cell.column + more);
        };
        const std::int64_t first = placeOfNext(firstElement);
        for (int more = firstElement + 1; more <= lastElement; ++more)
            split |= placeOfNext(more) == first + more - firstElement ? 0 : laneBit(lane);
        placed.request.addresses[lane]
            = m_origin + static_cast<Address>(first * element.bytes + request.skew % element.bytes);
    }
    if (const LaneMask broken = split ? split : misalignedLanes(gpu, placed.request)) {
        placed.fault = split ? TileFault::Split : TileFault::Misaligned;
        placed.lane = firstLane(broken);
    }
    return placed;
}

std::uint64_t PlacedTile::bytesOf(const TileLayout& other) const
{
    return static_cast<std::uint64_t>(other.footprint() * element.bytes);
}

bool PlacedTile::fits(const TileLayout& other) const
{
    return space != Space::Shared || bytesOf(other) <= gpu.sharedBytes;
}

int PlacedTile::widestAccess() const
{
    int widest = 1;
    for (const TileAccess& access : accesses)
        widest = std::max(widest, access.instruction().width);
    return widest;
}

} // namespace coalescope
