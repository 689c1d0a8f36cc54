#include "views/scene/page.h"

namespace coalescope {
namespace {

Scene composeLegend(const std::vector<LegendItem>& items, const Theme& theme, qreal width, const TextStyle& style,
                    qreal between)
{
    Sketch sketch(theme);
    QPointF at(0, metrics::textLine / 2);
    for (const LegendItem& item : items) {
        const qreal indent
            = item.swatch == LegendItem::Swatch::None ? 0 : metrics::swatch + metrics::space - metrics::hair;
        const QString text = elided(item.text, style, width - indent);
        if (at.x() > 0 && at.x() + indent + textWidth(text, style) > width)
            at = {0, at.y() + metrics::textLine};
        const QRectF swatch(at.x(), at.y() - metrics::swatch / 2, metrics::swatch, metrics::swatch);
        switch (item.swatch) {
        case LegendItem::Swatch::Filled: sketch.add(Box{swatch, item.colour, {}, metrics::radius / 2}); break;
        case LegendItem::Swatch::Hatched: sketch.waste(swatch); break;
        case LegendItem::Swatch::Outlined: sketch.add(Box{swatch, {}, item.colour, metrics::radius / 2}); break;
        case LegendItem::Swatch::Dot:
            sketch.add(Box{swatch.adjusted(metrics::gap, metrics::gap, -metrics::gap, -metrics::gap),
                           item.colour,
                           {},
                           metrics::swatch / 2 - metrics::gap});
            break;
        case LegendItem::Swatch::None: break;
        }
        const QColor ink = item.swatch == LegendItem::Swatch::None && item.colour.isValid() ? item.colour : theme.muted;
        at.rx() += indent + sketch.text(at + QPointF(indent, 0), text, style, ink) + between;
    }
    sketch.scene().size = {width, items.empty() ? 0 : at.y() + metrics::textLine / 2};
    return std::move(sketch.scene());
}

/// Smaller type is better than a second line.
Scene composeLegend(const std::vector<LegendItem>& items, const Theme& theme, qreal width)
{
    Scene roomy = composeLegend(items, theme, width, type::note, metrics::wideSpace + metrics::gap);
    if (roomy.size.height() <= metrics::textLine && !isNarrow(width))
        return roomy;
    return composeLegend(items, theme, width, type::fine, metrics::space + metrics::hair);
}

Scene composeHeading(const QString& headline, const QString& detail, const Theme& theme, qreal width, qreal reserved,
                     bool mayWrap)
{
    constexpr qsizetype longestHeadline = 400;
    Sketch sketch(theme);
    const TextStyle large = isNarrow(width) ? type::paneTitle.sized(type::paneTitle.size - 1) : type::headline;
    qreal y = sketch.paragraph({0, 0, width - reserved, 0}, headline.left(longestHeadline), large, theme.ink);
    if (isNarrow(width) || (mayWrap && textWidth(detail, type::subline) > width)) {
        y += sketch.paragraph({0, y, width, 0}, detail.left(longestHeadline),
                              isNarrow(width) ? type::fine : type::subline, theme.muted);
    } else if (!detail.isEmpty()) {
        sketch.text({0, y + metrics::laneHeight / 2}, elided(detail, type::subline, width), type::subline, theme.muted);
        y += metrics::laneHeight;
    }
    sketch.scene().size = {width, y > 0 ? y + metrics::space : 0};
    return std::move(sketch.scene());
}

} // namespace

qreal drawWrappedHeading(Sketch& sketch, const QString& name, const QColor& colour, const QString& detail, qreal width)
{
    constexpr qsizetype longest = 400;
    qreal y
        = sketch.paragraph({0, 0, width, 0}, name.left(longest), isNarrow(width) ? type::chip : type::section, colour);
    y += sketch.paragraph({0, y, width, 0}, detail.left(longest), isNarrow(width) ? type::fine : type::note,
                          sketch.theme().muted);
    return y + metrics::gap;
}

qreal bodyWidthOf(qreal pageWidth)
{
    // A column of print has margins of its own.
    return pageWidth - 2 * (pageWidth < metrics::narrowestScene ? metrics::gap : metrics::margin);
}

Scene composePage(const PageText& text, const FigureParts& parts, const Theme& theme, const QSizeF& room,
                  const std::function<Scene(const QSizeF&)>& body)
{
    const qreal width = bodyWidthOf(room.width());
    const qreal side = (room.width() - width) / 2;
    const qreal above = std::min(side, metrics::wideSpace);
    const bool natural = room.height() <= 0;
    const QString headline = parts.titleText.isEmpty() ? text.headline : parts.titleText;
    const Scene heading = composeHeading(parts.title ? headline : QString(), parts.numbers ? text.detail : QString(),
                                         theme, width, parts.reservedWidth, natural);
    const Scene legend = composeLegend(parts.legend ? text.legend : std::vector<LegendItem>(), theme, width);
    const qreal top = above + heading.size.height();
    const qreal footer
        = legend.size.height() + (legend.shapes.empty() ? 0 : metrics::space) + (natural ? above : metrics::space);
    const Scene middle = body({width, natural ? 0 : std::max(room.height() - top - footer, metrics::hair)});

    Scene scene{{room.width(), std::max(room.height(), top + middle.size.height() + footer)},
                theme.paper,
                headline,
                text.description};
    scene.beginPart("title", {});
    scene.append(heading, {side, above});
    scene.beginPart("diagram");
    scene.append(middle, {side, top});
    scene.beginPart("legend", {});
    scene.append(legend, {side, top + middle.size.height() + metrics::space});
    return scene;
}

Scene composeNotice(const QString& headline, const QString& text, const Theme& theme, const QSizeF& room)
{
    return composePage({.headline = headline, .description = text}, {}, theme, room, [&](const QSizeF& body) {
        Sketch sketch(theme);
        sketch.scene().size = {body.width(), sketch.paragraph({{}, body}, text, type::subline, theme.muted)};
        return std::move(sketch.scene());
    });
}

} // namespace coalescope
