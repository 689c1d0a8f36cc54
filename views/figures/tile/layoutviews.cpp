#include "views/figures/tile/layoutviews.h"

#include "views/scene/sketch.h"

namespace coalescope {
namespace {

/// Bytes that hold one field of one element; a field of -1 is padding.
struct FieldRun {
    int field = -1;
    int bytes = 0;
    int element = 0;
};

/// A few elements stand for many, so that the three layouts can be drawn at one scale.
constexpr int drawnElements = 8;
constexpr int drawnTile = 4;

std::vector<FieldRun> fieldRuns(const ArrayInfo& array, const LayoutChange& change)
{
    std::vector<FieldRun> runs;
    const bool asWritten = change.structs == LayoutChange::Structs::AsWritten;
    const int regrouped = change.structs == LayoutChange::Structs::Tiles ? drawnTile : drawnElements;
    const int together = asWritten ? 1 : regrouped;
    const int alignment = std::max(change.structAlignment, 1);
    const int size = (array.elementBytes + change.structPadding + alignment - 1) / alignment * alignment;
    for (int first = 0; first < (asWritten && array.fields.size() > 4 ? drawnTile : drawnElements); first += together) {
        int end = 0;
        for (int field = 0; field < std::ssize(array.fields); ++field) {
            const ArrayField& member = array.fields[static_cast<std::size_t>(field)];
            if (asWritten && member.offset > end)
                runs.push_back({-1, member.offset - end});
            for (int element = first; element < first + together; ++element)
                runs.push_back({field, member.bytes, element});
            end = member.offset + member.bytes;
        }
        if (asWritten && size > end)
            runs.push_back({-1, size - end});
    }
    return runs;
}

} // namespace

Scene composeSwizzleBits(const Swizzle& swizzle, int elementBytes, const Theme& theme, const QSizeF& room)
{
    Sketch sketch(theme);
    const int bits = std::clamp(swizzle.base + swizzle.shift + swizzle.bits + 1, 10, 24);
    const qreal pitch = std::min(room.width() / bits, metrics::tallestRow);
    const qreal lower = std::max(room.height() - 2 * metrics::textLine, metrics::textLine + metrics::wideSpace);
    const auto cell = [&](int bit, qreal top) {
        return QRectF((bits - 1 - bit) * pitch, top, pitch - 2 * metrics::hair, metrics::textLine);
    };
    for (int bit = 0; bit < bits; ++bit) {
        const bool target = bit >= swizzle.base && bit < swizzle.base + swizzle.bits;
        const bool source = bit >= swizzle.base + swizzle.shift && bit < swizzle.base + swizzle.shift + swizzle.bits;
        sketch.add(Box{cell(bit, 0), source ? theme.series(0) : theme.tint(theme.rule, 0.6), {}, metrics::radius});
        sketch.fit(cell(bit, 0), {QString::number(bit)}, type::chip, source ? theme.onColour : theme.muted);
        sketch.add(Box{cell(bit, lower), target ? theme.series(4) : theme.tint(theme.rule, 0.6), {}, metrics::radius});
        sketch.fit(cell(bit, lower),
                   target ? QStringList{QString("%1^%2").arg(bit).arg(bit + swizzle.shift), "^"}
                          : QStringList{QString::number(bit)},
                   type::chip, target ? theme.onColour : theme.muted);
        if (source)
            sketch.arrow({cell(bit, 0).center().x(), metrics::textLine},
                         {cell(bit - swizzle.shift, 0).center().x(), lower}, theme.series(0), metrics::stroke);
    }
    const QString unit = swizzle.bits
        ? QString("Bits of the index, in elements of %1 B. Runs of %2 B stay together.")
              .arg(elementBytes)
              .arg(qint64{elementBytes} << swizzle.base)
        : QString("Bits of the index, in elements of %1 B. With B = 0 none moves.").arg(elementBytes);
    sketch.text({0, lower + 1.5 * metrics::textLine}, elided(unit, type::fine, room.width()), type::fine, theme.muted);
    sketch.scene().size = {room.width(), lower + 2 * metrics::textLine};
    sketch.scene().description = unit;
    return std::move(sketch.scene());
}

Scene composeStructMemory(const ArrayInfo& array, const LayoutChange& change, const Theme& theme, const QSizeF& room)
{
    Sketch sketch(theme);
    const std::vector<FieldRun> runs = fieldRuns(array, change);
    qreal total = 0;
    for (const FieldRun& run : runs)
        total += run.bytes;
    qreal x = 0;
    for (const FieldRun& run : runs) {
        const QRectF box(x, 0, room.width() * run.bytes / total, metrics::laneHeight + metrics::gap);
        x = box.right();
        if (run.field < 0) {
            sketch.waste(box);
            sketch.mark({.kind = Hotspot::Kind::Note, .rect = box, .note = QString("%1 B of padding").arg(run.bytes)});
            continue;
        }
        sketch.add(
            Box{box.adjusted(0, 0, box.width() > metrics::gap ? -metrics::hair : 0, 0), theme.series(run.field)});
        sketch.fit(box, {QString::number(run.element)}, type::chip, theme.onColour, type::smallest);
        sketch.mark({.kind = Hotspot::Kind::Note,
                     .rect = box,
                     .note = QString("%1[%2].%3")
                                 .arg(qt(array.name))
                                 .arg(run.element)
                                 .arg(qt(array.fields[static_cast<std::size_t>(run.field)].name))});
    }
    qreal y = metrics::laneHeight + metrics::wideSpace;
    x = 0;
    for (int field = 0; field < std::ssize(array.fields); ++field) {
        const QString name = qt(array.fields[static_cast<std::size_t>(field)].name);
        if (x + metrics::wideSpace + textWidth(name, type::address) > room.width())
            break;
        sketch.add(
            Box{{x, y - metrics::arrowHead, 2 * metrics::arrowHead, 2 * metrics::arrowHead}, theme.series(field)});
        x += metrics::swatch + sketch.text({x + metrics::swatch, y}, name, type::address, theme.muted) + metrics::space;
    }
    y += metrics::textLine;
    const QString note = "Memory from left to right; the digits are elements."
        + (change.structs == LayoutChange::Structs::Tiles
               ? QString(" Tiles of %1 are drawn as %2.").arg(change.tileElements).arg(drawnTile)
               : QString());
    sketch.text({0, y}, elided(note, type::fine, room.width()), type::fine, theme.muted);
    sketch.scene().size = {room.width(), y + metrics::textLine / 2};
    sketch.scene().description = note;
    return std::move(sketch.scene());
}

} // namespace coalescope
