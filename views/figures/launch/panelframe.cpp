#include "views/figures/launch/arraylayout.h"
#include "views/scene/qttext.h"

#include <QColor>
#include <QPointF>
#include <QRectF>
#include <QSizeF>
#include <QString>
#include <QStringList>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

class PanelFrame {
public:
    PanelFrame(Sketch& sketch, const LaunchMoment& moment, const ArrayPanel& panel)
        : m_sketch(sketch)
        , m_theme(sketch.theme())
        , m_moment(moment)
        , m_grid(panel.grid)
        , m_heading(panel.heading)
        , m_shape(moment.replay.arrays[static_cast<std::size_t>(panel.grid.array)])
    {
    }

    void draw()
    {
        const bool hasLens = !m_grid.rows.isWhole() || !m_grid.columns.isWhole();
        if (hasLens && m_shape.form == ArrayShape::Form::Matrix)
            drawMatrixOverview();
        const QRectF free = drawHeading();
        if (hasLens && m_shape.form != ArrayShape::Form::Matrix && free.width() > metrics::usualArrows)
            drawOverview({free.left(), free.center().y() - metrics::gap, std::min(free.width(), metrics::longestArrows),
                          metrics::space});
        drawColumnRuler();
        drawRowRuler();
    }

private:
    /// Ways to say what this array has to do with the moment, longest first.
    QStringList statusChoices() const
    {
        if (m_moment.isIn(m_grid.array))
            return {m_moment.showsCost() ? m_moment.costOf(*m_moment.lead)
                                         : qt(m_moment.lead->issued.request.instruction.verb())};
        const LaunchReplay::Beat* next = m_moment.nextIn(m_grid.array);
        if (!next || m_moment.replay.exhibit.workload->isOneAccess())
            return {};
        const QString when = next->step == m_moment.step + 1 ? "next" : "later";
        if (!m_moment.showsCost())
            return {when};
        return {when + " · " + m_moment.costOf(*next), when};
    }

    QColor statusColour() const
    {
        if (!m_moment.isIn(m_grid.array) || !m_moment.showsCost())
            return m_theme.muted;
        return m_theme.colourOf(m_moment.diagnosis.verdict);
    }

    /// Returns what is left free between the name and the status.
    QRectF drawHeading()
    {
        const bool hasTwoLines = m_heading.height() > metrics::arrayHeading;
        const qreal y = m_heading.top() + metrics::arrayHeading / 2;
        qreal right = m_heading.right();
        for (const QString& status : statusChoices()) {
            const TextStyle style = m_moment.isIn(m_grid.array) ? type::section : type::fine;
            if (textWidth(status, style) > m_heading.width() * (hasTwoLines ? 1 : 0.6))
                continue;
            if (hasTwoLines)
                m_sketch.text({m_heading.left(), y + metrics::arrayHeading - metrics::hair}, status, style,
                              statusColour());
            else
                right -= m_sketch.text({right, y}, status, style, statusColour(), Label::Align::Right) + metrics::space;
            break;
        }

        qreal x = m_heading.left();
        x += m_sketch.text({x, y}, elided(qt(m_shape.name), type::arrayName, right - x), type::arrayName, m_theme.ink)
            + metrics::space - metrics::hair;
        const QString space = m_shape.space == Space::Global ? "" : qt(nameOf(m_shape.space));
        const QString size = m_shape.source == ArrayShape::Source::Addresses ? "shape guessed" : qt(m_shape.sizeText());
        for (const QString& about : {space.isEmpty() ? size : space + " · " + size, space.isEmpty() ? size : space}) {
            if (x + textWidth(about, type::fine) > right)
                continue;
            x += m_sketch.text({x, y}, about, type::fine, m_theme.muted) + metrics::panelPadding;
            break;
        }
        return {x, m_heading.top(), right - x - metrics::gap, metrics::arrayHeading};
    }

    void drawMatrixOverview()
    {
        const qreal side = m_heading.height() - metrics::gap;
        const qreal ratio = std::clamp(static_cast<qreal>(m_shape.columns)
                                           / static_cast<qreal>(std::max<std::int64_t>(m_shape.rows, 1)),
                                       0.3, 3.0);
        const QSizeF size(std::min(side, side * ratio), std::min(side, side / ratio));
        if (m_heading.width() < 3 * side)
            return;
        drawOverview({m_heading.topLeft() + QPointF(0, metrics::hair + (side - size.height()) / 2), size});
        m_heading.setLeft(m_heading.left() + size.width() + metrics::space - metrics::hair);
    }

    /// The whole array in small, with the block's share and the place of the lens.
    void drawOverview(const QRectF& rect)
    {
        const auto placeOf = [&](const CellBox& box, qreal smallest) {
            const auto along = [&](std::int64_t first, std::int64_t last, std::int64_t extent, qreal length) {
                const qreal scale = length / static_cast<qreal>(std::max<std::int64_t>(extent, 1));
                const qreal size = std::min(
                    std::max((static_cast<qreal>(last) - static_cast<qreal>(first) + 1) * scale, smallest), length);
                return std::pair(std::clamp(static_cast<qreal>(first) * scale, 0.0, length - size), size);
            };
            const auto [x, width] = along(box.first.column, box.last.column, m_shape.columns, rect.width());
            const auto [y, height] = along(box.first.row, box.last.row, m_shape.rows, rect.height());
            return QRectF(rect.left() + x, rect.top() + y, width, height);
        };
        m_sketch.add(Box{rect, CellColours(m_theme).plain, m_theme.idle});
        const std::vector<BlockShare>& shares = m_moment.replay.shares;
        if (!shares.empty() && !shares[static_cast<std::size_t>(m_grid.array)].box.isEmpty())
            m_sketch.add(Box{placeOf(shares[static_cast<std::size_t>(m_grid.array)].box, 2 * metrics::hair),
                             m_theme.tint(m_theme.accent, 0.5)});
        const CellBox lens{
            {m_grid.rows.indexAt(0), m_grid.columns.indexAt(0)},
            {m_grid.rows.indexAt(m_grid.rows.size() - 1), m_grid.columns.indexAt(m_grid.columns.size() - 1)}};
        m_sketch.add(Box{placeOf(lens, metrics::arrowHead), {}, m_theme.ink, 0, metrics::stroke});
        m_sketch.mark({.kind = Hotspot::Kind::Note,
                       .rect = rect,
                       .note = qt("All of " + m_shape.name + ", " + m_shape.sizeText()
                                  + ". The frame is the part that is drawn large.")});
    }

    /// Every so many indices get a number, so that numbers of this size stay apart.
    static std::int64_t rulerStep(qreal size, qreal cell)
    {
        return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(size / cell))));
    }

    static bool isNumbered(const CellAxis& axis, int slot, std::int64_t step)
    {
        return axis.hasBreaks() ? slot == 0 || axis.breaksBefore(slot) : axis.indexAt(slot) % step == 0;
    }

    void drawColumnRuler()
    {
        const CellAxis& axis = m_grid.columns;
        const QRectF all = m_grid.rect();
        const std::int64_t step = rulerStep(
            textWidth(QString::number(axis.indexAt(axis.size() - 1)), type::arrayRuler) * 1.2 + metrics::wideSpace,
            m_grid.cell.width());
        qreal taken = all.left() - metrics::space;
        for (int slot = 0; slot < axis.size(); ++slot) {
            if (!isNumbered(axis, slot, step))
                continue;
            const QString text = QString::number(axis.indexAt(slot));
            const qreal width = textWidth(text, type::arrayRuler);
            const QRectF cell = m_grid.cellRect(0, slot);
            const qreal left = std::max(cell.center().x() - width / 2, cell.left());
            if (left < taken + metrics::space || left + width > all.right())
                continue;
            taken = left
                + m_sketch.text({left, all.top() - metrics::arrayRuler / 2}, text, type::arrayRuler, m_theme.muted);
        }
    }

    void drawRowRuler()
    {
        if (m_shape.form == ArrayShape::Form::Strip)
            return;
        const CellAxis& axis = m_grid.rows;
        const bool areFields = m_shape.form == ArrayShape::Form::Fields;
        const std::int64_t step = areFields ? 1 : rulerStep(metrics::laneHeight, m_grid.cell.height());
        qreal taken = -metrics::margin;
        for (int slot = 0; slot < axis.size(); ++slot) {
            const qreal y = m_grid.cellRect(slot, 0).center().y();
            if ((!areFields && !isNumbered(axis, slot, step)) || y < taken + type::arrayRuler.size)
                continue;
            const std::int64_t row = axis.indexAt(slot);
            const QString text = areFields
                ? elided(qt(m_shape.fields.at(static_cast<std::size_t>(row)).name), type::arrayRuler,
                         m_grid.corner.x() - m_heading.left() - metrics::gap)
                : QString::number(row);
            // A row far outside the array has a longer number than there is room for.
            if (!areFields && text.size() > QString::number(m_shape.rows - 1).size() + (row < 0))
                continue;
            m_sketch.text({m_grid.corner.x() - metrics::gap, y}, text, type::arrayRuler, m_theme.muted,
                          Label::Align::Right);
            taken = y;
        }
    }

    Sketch& m_sketch;
    const Theme& m_theme;
    const LaunchMoment& m_moment;
    const GridPlace& m_grid;
    QRectF m_heading;
    const ArrayShape& m_shape;
};

} // namespace

void drawPanelFrame(Sketch& sketch, const LaunchMoment& moment, const ArrayPanel& panel)
{
    PanelFrame(sketch, moment, panel).draw();
}

} // namespace coalescope
