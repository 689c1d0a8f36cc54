#include "model/text/wording.h"
#include "views/figures/request/memorystrip.h"
#include "views/figures/request/rowlayout.h"
#include "views/scene/page.h"

#include <set>

namespace coalescope {
namespace {

class LineRowsDiagram : Diagram {
public:
    LineRowsDiagram(Sketch& sketch, const Picture& picture, const PictureState& frame)
        : Diagram(sketch, picture, frame)
        , m_memory(sketch, picture, frame, m_moment)
        , m_lineBytes(picture.service.lineBytes)
    {
        std::set<std::int64_t> lines;
        for (const Transfer& transfer : m_service.transfers) {
            if (picture.drawsAnyOf(transfer.address, transfer.bytes))
                lines.insert(static_cast<std::int64_t>(alignDown(transfer.address, m_lineBytes)));
        }
        m_lines.assign(lines.begin(), lines.end());
        for (std::size_t row = 1; row < m_lines.size(); ++row)
            m_skips.insert(skippedBefore(row));
    }

    qreal draw(const QRectF& room)
    {
        const LaneRow lanes(m_picture, m_moment, room);
        const qreal spare = room.bottom() - lanes.bottom() - metrics::textLine;
        const auto rowCount = static_cast<int>(m_lines.size());
        const qreal tallest = 2 * metrics::stripHeight;
        const qreal arrows = std::clamp(spare - rowCount * tallest, metrics::wideSpace, metrics::shortestArrows);
        const qreal height = room.height() > 0 ? std::max(spare - arrows, metrics::hair) : 0;
        const RowLayout rows(rowCount, height, !m_frame.allRows, focusRow(), tallest);

        qreal addressWidth = textWidth("line at", type::fine);
        qreal skipWidth = 0;
        for (std::size_t row = 0; row < m_lines.size(); ++row) {
            addressWidth = std::max(addressWidth, textWidth(m_picture.axisText(m_lines[row]), type::address));
            if (m_skips.size() > 1 && row > 0 && !isNarrow(room.width()))
                skipWidth = std::max(skipWidth, textWidth(skipNote(skippedBefore(row)), type::fine) + metrics::space);
        }
        const qreal movedWidth = textWidth("16 × 32 B", type::fine) + metrics::space;
        const qreal left = room.left() + addressWidth + metrics::space;
        m_area = {left, lanes.bottom() + arrows + metrics::textLine, room.right() - left - movedWidth - skipWidth,
                  rows.height()};

        m_hasSkipNotes = skipWidth > 0;
        m_sketch.beginPart("axis");
        drawHeader();
        m_sketch.beginPart("memory");
        for (int row = 0; row < rowCount; ++row) {
            if (const auto top = rows.top(row))
                drawRow(static_cast<std::size_t>(row), rowRect(rows, *top), row > 0 && rows.top(row - 1), room.right());
        }
        rows.drawFolds(m_sketch, m_area, "line", m_frame.blank || m_frame.hideCost);
        m_sketch.beginPart("arrows");
        drawArrows(lanes, rows);
        lanes.draw(m_sketch, m_memory.laneColours(), m_frame);
        if (m_skips.size() != 1 || *m_skips.begin() == 0)
            return m_area.bottom() - room.top();
        m_sketch.text({m_area.left(), m_area.bottom() + metrics::textLine / 2},
                      skipNote(*m_skips.begin()) + " between each row and the next", type::fine, m_theme.muted);
        return m_area.bottom() + metrics::textLine - room.top();
    }

    /// The height of the note under the rows, which the caller's room must also hold.
    qreal noteHeight() const { return m_skips.size() == 1 && *m_skips.begin() > 0 ? metrics::textLine : 0; }

private:
    std::uint64_t skippedBefore(std::size_t row) const
    {
        return (m_lines[row] - m_lines[row - 1]) / static_cast<Address>(m_lineBytes) - 1;
    }

    static QString skipNote(std::uint64_t lines)
    {
        if (lines < 10'000'000)
            return qt(counted(lines, "line")) + " skipped";
        return QString("%1 lines skipped").arg(static_cast<double>(lines), 0, 'g', 2);
    }

    int rowOf(Address address) const
    {
        return static_cast<int>(std::find(m_lines.begin(), m_lines.end(), alignDown(address, m_lineBytes))
                                - m_lines.begin());
    }

    int focusRow() const
    {
        if (laneCount(m_frame.hovered) == 1) {
            for (const Piece& piece : m_service.pieces) {
                if (m_frame.hovered == laneBit(piece.lane))
                    return rowOf(piece.address);
            }
        }
        const AnimationStep& step = m_moment.step();
        if (step.count > 0)
            return rowOf(m_service.transfers[static_cast<std::size_t>(step.first)].address);
        return -1;
    }

    QRectF rowRect(const RowLayout& rows, qreal top) const
    {
        const qreal seam = std::max(2 * metrics::hair, rows.pitch() / 6);
        return {m_area.left(), m_area.top() + top + seam / 2, m_area.width(), rows.pitch() - seam};
    }

    void drawHeader()
    {
        const qreal y = m_area.top() - metrics::textLine / 2;
        m_sketch.text({m_area.left() - metrics::space, y}, "line at", type::fine, m_theme.muted, Label::Align::Right);
        m_sketch.text({m_area.right() + metrics::space, y}, "moved", type::fine, m_theme.muted);
        for (int offset = 0; offset < m_lineBytes; offset += std::max(m_memory.blockBytes(), m_lineBytes / 4)) {
            const qreal x = m_area.left() + m_area.width() * offset / m_lineBytes;
            m_sketch.text({x, y}, '+' + m_picture.axisDistance(offset), type::address, m_theme.muted);
        }
    }

    void drawRow(std::size_t row, const QRectF& rect, bool followsRow, qreal right)
    {
        const StripRange range{m_lines[row], m_lineBytes};
        m_memory.draw(rect, range);
        m_sketch.text({rect.left() - metrics::space, rect.center().y()}, m_picture.axisText(range.first), type::address,
                      m_theme.muted, Label::Align::Right);
        labelCells(rect, range);

        int count = 0;
        int bytes = 0;
        bool oneSize = true;
        for (int i = 0; i < static_cast<int>(m_service.transfers.size()); ++i) {
            const Transfer& transfer = m_service.transfers[static_cast<std::size_t>(i)];
            if (!MemoryStrip::holds(range, transfer.address) || m_moment.served(i) < 1)
                continue;
            oneSize = oneSize && bytes == count * transfer.bytes;
            ++count;
            bytes += transfer.bytes;
        }
        if (count > 0) {
            const QString moved = count > 1 && oneSize && bytes / count < 100
                ? QString("%1 × %2 B").arg(count).arg(bytes / count)
                : QString("%1 B").arg(bytes);
            m_sketch.text({rect.right() + metrics::space, rect.center().y()}, moved, type::fine, m_theme.ink);
        }
        if (followsRow && m_hasSkipNotes && skippedBefore(row) > 0) {
            m_sketch.text({right, rect.top() - metrics::hair}, skipNote(skippedBefore(row)), type::fine, m_theme.muted,
                          Label::Align::Right);
        }
    }

    /// Lane numbers go in their cells; cells too narrow for that share a label, or have it beside them.
    void labelCells(const QRectF& rect, StripRange range)
    {
        if (m_moment.progressOf(AnimationStep::Kind::Reach) < 1)
            return;
        struct Run {
            QRectF rect;
            LaneMask lanes;
            int transfer;
        };
        const TextStyle style
            = type::chip.sized(std::clamp(static_cast<int>(rect.height()) - 2, type::smallest + 1, type::chip.size));
        const qreal roomy = textWidth("28", style.sized(type::smallest)) + 2 * metrics::hair;
        std::vector<Run> runs;
        for (const MemoryStrip::Cell& cell : m_memory.cells()) {
            if (!MemoryStrip::holds(range, cell.address))
                continue;
            const QRectF area = MemoryStrip::span(rect, range, cell.address, cell.bytes);
            if (area.width() < roomy && !runs.empty() && area.left() - runs.back().rect.right() < metrics::hair / 2) {
                runs.back().rect |= area;
                runs.back().lanes |= cell.lanes;
            } else {
                runs.push_back({area, cell.lanes, cell.transfer});
            }
        }
        qreal taken = rect.left();
        for (std::size_t i = 0; i < runs.size(); ++i) {
            const Run& run = runs[i];
            const bool solid = m_moment.served(run.transfer) > 0.5 && m_moment.strength(run.lanes) > 0.7;
            const QStringList labels = laneLabels(run.lanes);
            const qreal free = std::exchange(taken, run.rect.right());
            if (m_sketch.fit(run.rect.adjusted(0, 0, -metrics::hair, 0), labels, style,
                             solid ? m_theme.onColour : m_theme.ink, type::smallest))
                continue;
            const qreal next = i + 1 < runs.size() ? runs[i + 1].rect.left() : rect.right();
            for (const QString& label : labels) {
                const qreal width = textWidth(label, style) + metrics::gap;
                const bool after = run.rect.right() + width <= next;
                if (!after && run.rect.left() - width < free)
                    continue;
                const QRectF plate(after ? run.rect.right() : run.rect.left() - width, rect.top() + metrics::hair,
                                   width, rect.height() - 2 * metrics::hair);
                m_sketch.add(Box{plate, m_theme.paper});
                m_sketch.text(plate.center(), label, style, m_theme.ink, Label::Align::Centre);
                taken = std::max(taken, plate.right());
                break;
            }
        }
    }

    void drawArrows(const LaneRow& lanes, const RowLayout& rows)
    {
        const bool reaching = m_moment.step().kind == AnimationStep::Kind::Reach && m_moment.progress() < 1;
        for (const Piece& piece : m_service.pieces) {
            const int row = rowOf(piece.address);
            const auto top = row < std::ssize(m_lines) ? rows.top(row) : std::nullopt;
            if (!top || !(reaching || (m_moment.spotlight() & laneBit(piece.lane))))
                continue;
            const QRectF cell = MemoryStrip::span(
                rowRect(rows, *top), {m_lines[static_cast<std::size_t>(row)], m_lineBytes}, piece.address, piece.bytes);
            lanes.drawArrow(m_sketch, piece.lane, {cell.center().x(), cell.top()},
                            m_memory.laneColours()[static_cast<std::size_t>(piece.lane)], m_frame,
                            m_moment.progressOf(AnimationStep::Kind::Reach));
        }
    }

    MemoryStrip m_memory;
    int m_lineBytes;
    bool m_hasSkipNotes = false;
    std::vector<Address> m_lines;
    std::set<std::uint64_t> m_skips; ///< the distinct gaps between rows, in lines
    QRectF m_area;
};

} // namespace

qreal drawLineRows(Sketch& sketch, const Picture& picture, const PictureState& frame, const QRectF& room)
{
    LineRowsDiagram diagram(sketch, picture, frame);
    return diagram.draw(room.height() > diagram.noteHeight() ? room.adjusted(0, 0, 0, -diagram.noteHeight()) : room);
}

} // namespace coalescope
