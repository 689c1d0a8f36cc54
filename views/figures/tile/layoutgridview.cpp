#include "views/figures/tile/layoutgridview.h"

#include "model/frontends/layout/writelayout.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"
#include "views/scene/sketch.h"

#include <QColor>
#include <QRectF>
#include <QString>
#include <QStringList>

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

QString titleOfSwizzles(const std::vector<Swizzle>& swizzles)
{
    if (swizzles.size() == 1)
        return qt(swizzles.front().text());
    return swizzles.empty() ? "no swizzle" : QString("%1 swizzles").arg(swizzles.size());
}

/// The word in the cell, and the sentence on hover.
std::pair<QString, QString> faultOf(const LayoutCost& cost)
{
    if (cost.fault == TileFault::Split)
        return {"split", "It would split the vector of an access."};
    if (cost.fault == TileFault::Misaligned)
        return {"misaligned", "It would misalign an access."};
    return {"too large", "It takes more shared memory than a block has."};
}

QString noteOf(const LayoutGrid& grid, const LayoutCost& cost)
{
    QStringList lines{qt(printedLayout(cost.layout.layout())) + " · " + qt(byteSize(cost.bytes))};
    for (std::size_t gpu = 0; gpu < grid.gpus.size() && cost.isUsable(); ++gpu) {
        const Counts counts = cost.totals[gpu].sum();
        lines << qt(fmt::format("{}: {}, where {} would do", grid.gpus[gpu], counted(counts.cost(), grid.unit),
                                grouped(counts.idealCost())));
    }
    return (lines << (cost.isUsable() ? "Click to try it." : faultOf(cost).second)).join('\n');
}

void drawCost(Sketch& sketch, const LayoutCost& cost, const QRectF& box, bool isBest, double worstRatio)
{
    const Theme& theme = sketch.theme();
    if (!cost.isUsable()) {
        sketch.add(Box{box.adjusted(0.5, 0.5, -0.5, -0.5), {}, theme.idle, metrics::radius, metrics::hair, true});
        sketch.fit(box, {faultOf(cost).first, "×"}, type::fine, theme.muted);
        return;
    }
    const Counts sum = cost.sum();
    const double ratio
        = static_cast<double>(sum.cost()) / static_cast<double>(std::max<std::uint64_t>(sum.idealCost(), 1));
    const QColor fill = sum.excess() ? theme.tint(theme.poor, 0.1 + 0.42 * std::log(ratio) / std::log(worstRatio))
                                     : theme.tint(theme.good, 0.24);
    sketch.add(Box{box, fill, {}, metrics::radius});
    QStringList numbers;
    for (const Totals& totals : cost.totals)
        numbers << qt(grouped(totals.sum().cost()));
    const QString text = numbers.join(" / ");
    sketch.fit(box, {isBest ? text + " best" : text, text, numbers.join('/')},
               sum.excess() && !isBest ? type::body : type::paneTitle.sized(type::body.size), theme.ink,
               type::smallest);
}

} // namespace

Scene composeLayoutGrid(const LayoutGrid& grid, const Theme& theme, const QSizeF& room)
{
    Sketch sketch(theme);
    const qreal left = textWidth("Sw<3,3,10>", type::address) + metrics::space;
    const qreal width = (room.width() - left) / static_cast<qreal>(grid.paddings.size());
    const qreal height
        = std::clamp((room.height() - 2 * metrics::textLine + metrics::gap) / static_cast<qreal>(grid.swizzles.size()),
                     metrics::shortestRow - metrics::hair, metrics::tallestRow);
    const qreal bottom = metrics::textLine + height * static_cast<qreal>(grid.swizzles.size());
    double worstRatio = 2;
    for (const LayoutCost& cost : grid.cells)
        worstRatio = std::max(worstRatio,
                              static_cast<double>(cost.sum().cost())
                                  / static_cast<double>(std::max<std::uint64_t>(cost.sum().idealCost(), 1)));

    for (std::size_t index = 0; index < grid.cells.size(); ++index) {
        const LayoutCost& cost = grid.cells[index];
        const std::size_t row = index / grid.paddings.size();
        const std::size_t column = index % grid.paddings.size();
        const QRectF box(left + static_cast<qreal>(column) * width,
                         metrics::textLine + static_cast<qreal>(row) * height, width - 3 * metrics::hair,
                         height - (height > metrics::textLine ? 3 : 1) * metrics::hair);
        drawCost(sketch, cost, box, index == grid.best, worstRatio);
        if (index == grid.current)
            sketch.add(Box{box, {}, theme.accent, metrics::radius, metrics::boldStroke});
        sketch.mark(
            {.kind = Hotspot::Kind::Note, .rect = box, .index = static_cast<int>(index), .note = noteOf(grid, cost)});
        if (column == 0)
            sketch.text({left - metrics::space, box.center().y()},
                        elided(titleOfSwizzles(grid.swizzles[row]), type::address, left - metrics::space),
                        type::address, theme.ink, Label::Align::Right);
        if (row == 0) {
            const QString padding = QString::number(grid.paddings[column]);
            sketch.fit({box.left(), 0, box.width(), metrics::textLine - metrics::hair}, {"pad " + padding, padding},
                       type::note, theme.muted);
            sketch.fit({box.left(), bottom, box.width(), metrics::textLine - metrics::gap}, {qt(byteSize(cost.bytes))},
                       type::fine, theme.muted, type::smallest);
        }
    }
    sketch.scene().size = {room.width(), bottom + metrics::textLine - metrics::gap};
    sketch.scene().description = "The best layout: " + noteOf(grid, grid.cells[grid.best]);
    return std::move(sketch.scene());
}

} // namespace coalescope
