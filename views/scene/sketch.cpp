#include "views/scene/sketch.h"

namespace coalescope {

QString elided(const QString& text, const TextStyle& style, qreal width)
{
    // No character is narrower than a fifth of the type size, which bounds the work on very long text.
    QString shown = text.left(static_cast<qsizetype>(std::max(width, 0.0) * 5 / style.size)).simplified();
    if (shown.size() == text.simplified().size() && textWidth(shown, style) <= width)
        return shown;
    while (!shown.isEmpty() && (shown.back().isHighSurrogate() || textWidth(shown + u'…', style) > width))
        shown.chop(1 + static_cast<qsizetype>(std::max(0.0, textWidth(shown, style) - width) / (2 * style.size)));
    return shown.isEmpty() ? shown : shown + u'…';
}

QStringList wrapped(const QString& text, const TextStyle& style, qreal width)
{
    QStringList lines;
    for (const QString& word : text.simplified().split(' ', Qt::SkipEmptyParts)) {
        if (!lines.isEmpty() && textWidth(lines.back() + ' ' + word, style) <= width)
            lines.back() += ' ' + word;
        else
            lines << elided(word, style, width);
    }
    return lines;
}

Sketch::Sketch(const Theme& theme)
    : m_theme(&theme)
{
    m_scene.background = theme.paper;
}

void Sketch::line(const QPointF& from, const QPointF& to, const QColor& colour, qreal width, bool dashed)
{
    add(Polyline{QPolygonF({from, to}), colour, width, dashed});
}

void Sketch::waste(const QRectF& rect, qreal strength)
{
    add(Box{rect, m_theme->tint(m_theme->waste, 0.14 * strength)});
    add(Hatch{rect, m_theme->tint(m_theme->waste, strength)});
}

void Sketch::arrow(const QPointF& from, const QPointF& to, const QColor& colour, qreal width, qreal grown)
{
    if (grown <= 0)
        return;
    const qreal head = metrics::arrowHead;
    const QPointF end = to - QPointF(0, head);
    const QPointF pull(0, (end.y() - from.y()) * 0.55);
    std::array<QPointF, 4> points{from, from + pull, end - pull, end};
    // De Casteljau's construction, keeping the part before `grown`.
    for (std::size_t level = 1; grown < 1 && level < points.size(); ++level) {
        for (std::size_t i = points.size() - 1; i >= level; --i)
            points[i] = points[i - 1] + (points[i] - points[i - 1]) * grown;
    }
    add(Curve{points, colour, width});
    const QPointF base = points.back();
    add(Polyline{.points
                 = QPolygonF({base + QPointF(-head / 2, 0), base + QPointF(head / 2, 0), base + QPointF(0, head)}),
                 .fill = colour});
}

void Sketch::bracket(const QPointF& from, const QPointF& to, const QPointF& hook, const QColor& colour)
{
    add(Polyline{QPolygonF({from + hook, from, to, to + hook}), colour});
}

qreal Sketch::text(const QPointF& middle, const QString& text, const TextStyle& style, const QColor& colour,
                   Label::Align align)
{
    if (!text.isEmpty())
        add(Label{middle + QPointF(0, capHeight(style) / 2), text, style, colour, align});
    return textWidth(text, style);
}

bool Sketch::fit(const QRectF& room, const QStringList& choices, const TextStyle& style, const QColor& colour,
                 int smallest)
{
    for (const QString& choice : choices) {
        for (int size = style.size; size >= smallest; --size) {
            const TextStyle sized = style.sized(size);
            if (textWidth(choice, sized) + metrics::hair <= room.width()
                && capHeight(sized) + 3 * metrics::hair <= room.height()) {
                text(room.center(), choice, sized, colour, Label::Align::Centre);
                return true;
            }
        }
    }
    return false;
}

bool Sketch::fitUpright(const QRectF& room, const QString& text, const TextStyle& style, const QColor& colour)
{
    for (int size = style.size - 1; size >= type::smallest; --size) {
        const TextStyle sized = style.sized(size);
        if (textWidth(text, sized) + metrics::hair <= room.height()
            && capHeight(sized) + metrics::hair <= room.width()) {
            add(Label{room.center() + QPointF(capHeight(sized) / 2, 0), text, sized, colour, Label::Align::Centre,
                      true});
            return true;
        }
    }
    return false;
}

qreal Sketch::paragraph(const QRectF& room, const QString& text, const TextStyle& style, const QColor& colour)
{
    const qreal pitch = style.size * lineSpacing;
    qreal y = room.top();
    for (const QString& line : wrapped(text, style, room.width())) {
        this->text({room.left(), y + pitch / 2}, line, style, colour);
        y += pitch;
    }
    return y - room.top();
}

} // namespace coalescope
