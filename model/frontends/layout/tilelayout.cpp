#include "model/frontends/layout/tilelayout.h"

#include "model/memory/request.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace coalescope {

std::int64_t lengthOf(const Axis& axis)
{
    std::int64_t length = 1;
    for (const Mode& mode : axis)
        length *= mode.size;
    return length;
}

std::int64_t offsetAlong(const Axis& axis, std::int64_t position)
{
    if (axis.size() == 1)
        return position * axis.front().stride;
    std::int64_t offset = 0;
    for (const Mode& mode : axis) {
        offset += position % mode.size * mode.stride;
        position /= mode.size;
    }
    return offset;
}

const Axis& TileLayout::rowAxis() const
{
    static const Axis oneRow{Mode()};
    if (axes.size() < 2)
        return oneRow;
    return isLastAxisFastest ? axes[axes.size() - 2] : axes.front();
}

const Axis& TileLayout::columnAxis() const
{
    return isLastAxisFastest || axes.size() < 2 ? axes.back() : axes[1];
}

std::int64_t TileLayout::swizzled(std::int64_t sum) const
{
    std::int64_t place = sum + offset + start;
    for (const Swizzle& swizzle : swizzles)
        place = swizzle.apply(place);
    return place;
}

std::int64_t TileLayout::placeOf(std::int64_t row, std::int64_t column) const
{
    return swizzled(offsetAlong(rowAxis(), row) + offsetAlong(columnAxis(), column));
}

bool TileLayout::isColumnMajor() const
{
    const auto runsOn = [](const Axis& axis) { return lengthOf(axis) > 1 && offsetAlong(axis, 1) == 1; };
    return runsOn(rowAxis()) && !runsOn(columnAxis());
}

Extents TileLayout::shape() const
{
    Extents extents;
    std::transform(axes.begin(), axes.end(), std::back_inserter(extents), lengthOf);
    return extents;
}

std::int64_t TileLayout::size() const
{
    const Extents extents = shape();
    return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies<>());
}

std::vector<std::int64_t> TileLayout::offsets() const
{
    std::vector<std::int64_t> all{0};
    all.reserve(static_cast<std::size_t>(size()));
    for (std::size_t i = 0; i < axes.size(); ++i) {
        for (const Mode& mode : axes[isLastAxisFastest ? axes.size() - 1 - i : i]) {
            const std::size_t faster = all.size();
            while (all.size() < faster * static_cast<std::size_t>(mode.size))
                all.push_back(all[all.size() - faster] + mode.stride);
        }
    }
    for (std::int64_t& each : all)
        each = swizzled(each) - start;
    return all;
}

std::int64_t TileLayout::lowestPlace() const
{
    std::int64_t lowest = offset + start;
    for (const Axis& axis : axes) {
        for (const Mode& mode : axis)
            lowest += std::min<std::int64_t>((mode.size - 1) * mode.stride, 0);
    }
    return lowest;
}

std::int64_t TileLayout::footprint() const
{
    std::int64_t reach = 1;
    std::int64_t withLastPadding = 0;
    for (const Axis& axis : axes) {
        for (const Mode& mode : axis) {
            reach += (mode.size - 1) * std::abs(mode.stride);
            if (mode.size > 1)
                withLastPadding = std::max(withLastPadding, mode.size * std::abs(mode.stride));
        }
    }
    // A swizzle moves an element anywhere within its group.
    for (const Swizzle& swizzle : swizzles) {
        if (swizzle.bits > 0 && reach > std::int64_t{1} << swizzle.sourceBit())
            reach = roundedUp(reach, std::int64_t{1} << (swizzle.targetBit() + swizzle.bits));
    }
    return std::max(reach, withLastPadding) + std::max<std::int64_t>(offset, 0);
}

TileLayout PlainLayout::layout() const
{
    const std::int64_t pitch = width() + padding;
    return {{{{rows, isColumnMajor ? 1 : pitch}}, {{columns, isColumnMajor ? pitch : 1}}}, swizzles};
}

PlainLayout nearestPlain(const TileLayout& layout)
{
    PlainLayout plain{layout.rows(), layout.columns(), layout.isColumnMajor(), 0, layout.swizzles};
    const Axis& slow = plain.isColumnMajor ? layout.columnAxis() : layout.rowAxis();
    if (lengthOf(slow) > 1)
        plain.padding = std::max<std::int64_t>(offsetAlong(slow, 1) - plain.width(), 0);
    return plain;
}

bool isSameMap(const TileLayout& a, const TileLayout& b)
{
    if (a.rows() != b.rows() || a.columns() != b.columns())
        return false;
    // From the far corner, where layouts differ soonest.
    for (std::int64_t row = a.rows() - 1; row >= 0; --row) {
        for (std::int64_t column = a.columns() - 1; column >= 0; --column) {
            if (a.placeOf(row, column) != b.placeOf(row, column))
                return false;
        }
    }
    return true;
}

Extents ThreadLayout::elementOf(int warp, int lane, int reg) const
{
    Extents element(shape.size());
    const auto add = [&](const std::vector<Extents>& steps, int number) {
        for (std::size_t bit = 0; bit < steps.size(); ++bit) {
            if (number >> bit & 1)
                std::transform(element.begin(), element.end(), steps[bit].begin(), element.begin(), std::bit_xor<>());
        }
    };
    add(registerSteps, reg);
    add(laneSteps, lane);
    add(warpSteps, warp);
    return element;
}

} // namespace coalescope
