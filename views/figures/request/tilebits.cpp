#include "views/figures/request/tilebits.h"

#include "views/scene/qttext.h"

#include <QChar>
#include <QColor>
#include <QPointF>
#include <QString>
#include <QStringList>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

/// "r2" for the bit of the offset that is bit 2 of the row; else its number.
QString nameOfBit(const TileLayout& layout, int bit)
{
    const auto isPowerOfTwo = [](const Mode& mode) {
        return mode.size == 1 || std::has_single_bit(static_cast<std::uint64_t>(mode.stride));
    };
    if (!std::ranges::all_of(layout.rowAxis(), isPowerOfTwo) || !std::ranges::all_of(layout.columnAxis(), isPowerOfTwo)
        || layout.offset || layout.start)
        return QString::number(bit);
    for (const auto& [axis, letter] : {std::pair(&layout.rowAxis(), u'r'), {&layout.columnAxis(), u'c'}}) {
        for (int own = 0; std::int64_t{1} << own < lengthOf(*axis); ++own) {
            if (offsetAlong(*axis, std::int64_t{1} << own) == std::int64_t{1} << bit)
                return QChar(letter) + QString::number(own);
        }
    }
    return QString::number(bit);
}

} // namespace

void drawTileBits(Sketch& sketch, const PlacedTile& tile, int rowBytes, const QRectF& room)
{
    constexpr int mostBits = 24;
    const Theme& theme = sketch.theme();
    const int bits = std::clamp(
        static_cast<int>(std::bit_width(static_cast<std::uint64_t>(tile.layout.footprint() - 1))), 6, mostBits);
    // For each bit after the swizzles, those before them that it is made of.
    std::vector<LaneMask> sources(static_cast<std::size_t>(bits));
    for (int bit = 0; bit < bits; ++bit) {
        std::uint64_t reached = laneBit(bit);
        for (const Swizzle& swizzle : tile.layout.swizzles)
            reached = swizzle.apply(reached);
        for (int target : Lanes(reached & laneRun(0, bits)))
            sources[static_cast<std::size_t>(target)] |= laneBit(bit);
    }

    const qreal left = room.left() + textWidth("in memory", type::fine) + metrics::space;
    const qreal pitch = std::min((room.right() - left) / bits, 1.7 * metrics::tallestRow);
    const qreal upper = room.top() + metrics::space;
    const qreal lower = room.bottom() - 2 * metrics::textLine - metrics::gap;
    const auto box = [&](int bit, qreal top) {
        return QRectF(left + (bits - 1 - bit) * pitch, top, pitch - 2 * metrics::hair, metrics::textLine);
    };
    const auto drawBit = [&](const QRectF& rect, const QStringList& names, const QColor& colour) {
        sketch.add(Box{rect, colour.isValid() ? colour : theme.tint(theme.rule, 0.6), {}, metrics::radius});
        sketch.fit(rect, names, type::chip, colour.isValid() ? theme.onColour : theme.muted, type::smallest);
    };
    sketch.text({room.left(), box(0, upper).center().y()}, "offset", type::fine, theme.muted);
    sketch.text({room.left(), box(0, lower).center().y()}, "in memory", type::fine, theme.muted);
    LaneMask read = 0;
    for (int bit = 0; bit < bits; ++bit) {
        QStringList names{nameOfBit(tile.layout, bit)};
        for (int source : Lanes(sources[static_cast<std::size_t>(bit)] & ~laneBit(bit))) {
            read |= laneBit(source);
            names << nameOfBit(tile.layout, source);
            sketch.arrow({box(source, upper).center().x(), upper + metrics::textLine},
                         {box(bit, lower).center().x(), lower}, theme.series(0), metrics::stroke);
        }
        drawBit(box(bit, lower), {names.join('^'), names.size() > 1 ? "^" : ""},
                names.size() > 1 ? theme.series(4) : QColor());
    }
    for (int bit = 0; bit < bits; ++bit)
        drawBit(box(bit, upper), {nameOfBit(tile.layout, bit)}, read & laneBit(bit) ? theme.series(0) : QColor());

    const auto bitOfBytes = [&](int bytes) {
        return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(bytes / tile.element.bytes, 1)))) - 1;
    };
    const int highest = std::min(bitOfBytes(rowBytes), bits) - 1;
    if (highest < bitOfBytes(4) || tile.space != Space::Shared)
        return;
    const qreal y = lower + metrics::textLine + metrics::gap + metrics::hair;
    const QPointF from(box(highest, y).left(), y);
    const QPointF to(box(bitOfBytes(4), y).right(), y);
    sketch.bracket(from, to, {0, -metrics::gap}, theme.muted);
    sketch.fit({from, to + QPointF(0, metrics::textLine - metrics::hair)}, {"these bits choose the bank", "bank"},
               type::fine, theme.muted);
}

} // namespace coalescope
