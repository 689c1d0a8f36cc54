#include "views/figures/request/rowlayout.h"

#include "model/text/wording.h"

namespace coalescope {

RowLayout::RowLayout(int rows, qreal height, bool mayFold, int focus, qreal tallest, int group)
    : m_tops(static_cast<std::size_t>(rows))
    , m_group(group)
{
    const int fewestSlots = std::max(6, group + 2);
    const int tail = group > 1 ? 0 : 2;
    int slotCount = rows;
    if (height > 0 && rows > 0) {
        if (mayFold && rows * metrics::shortestRow > height)
            slotCount = std::min(
                rows, std::max(fewestSlots, static_cast<int>(height / (metrics::shortestRow + metrics::hair))));
        m_pitch = std::clamp(height / slotCount, mayFold ? metrics::shortestRow : metrics::usualRow, tallest);
    } else {
        m_pitch = std::min(tallest, rows <= 8 ? metrics::laneHeight + metrics::gap : metrics::usualRow);
    }

    // The first rows and the last two stay. A focus between them takes the place of the last two of the first.
    // Groups have no last rows, and one in focus takes the place of a whole group.
    const int head = slotCount == rows ? rows : (slotCount - std::max(tail, 1) - 1) / group * group;
    const bool focusHidden = focus >= head && focus < rows - tail;
    const int givenUp = group > 1 ? group : 2;
    for (int row = 0; row < rows; ++row) {
        if (row < head - (focusHidden ? givenUp : 0) || row >= rows - tail
            || (focus >= 0 && row / group == focus / group)) {
            m_tops[static_cast<std::size_t>(row)] = m_height;
        } else if (!m_folds.empty() && m_folds.back().first + m_folds.back().count == row) {
            ++m_folds.back().count;
            continue;
        } else {
            m_folds.push_back({row, 1, m_height});
        }
        m_height += m_pitch;
    }
    m_height = slotCount * m_pitch;
}

void RowLayout::drawFolds(Sketch& sketch, const QRectF& area, std::string_view noun, bool secret) const
{
    const Theme& theme = sketch.theme();
    for (const Fold& fold : m_folds) {
        const QRectF rect(area.left(), area.top() + fold.top, area.width(), m_pitch);
        QString text = secret ? "more " + qt(noun) + 's'
                              : qt(counted(static_cast<std::uint64_t>(fold.count), "more " + std::string(noun)));
        if (m_group > 1 && !secret)
            text += QString(": %1 of %2 each")
                        .arg(qt(counted(static_cast<std::uint64_t>(fold.count / m_group), "lane group")))
                        .arg(m_group);
        const qreal half
            = sketch.text(rect.center(), text, type::fine, theme.accent, Label::Align::Centre) / 2 + metrics::space;
        const qreal y = rect.center().y();
        sketch.line({rect.left(), y}, {rect.center().x() - half, y}, theme.idle, metrics::hair, true);
        sketch.line({rect.center().x() + half, y}, {rect.right(), y}, theme.idle, metrics::hair, true);
        sketch.mark({.kind = Hotspot::Kind::Fold, .rect = rect, .note = "Folded to fit. Click to show every row."});
    }
}

} // namespace coalescope
