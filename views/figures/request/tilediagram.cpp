// The tile as people think of it, beside the rows of memory that it lies in. The lane group of the current step is in
// colour on both, and the other lanes are pale.

#include "model/text/wording.h"
#include "views/figures/request/diagrams.h"
#include "views/figures/request/tilebits.h"
#include "views/figures/request/tilegrids.h"
#include "views/scene/page.h"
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
#include <functional>
#include <map>

namespace coalescope {

namespace {

class TileDiagram : Diagram {
public:
    TileDiagram(Sketch& sketch, const Picture& picture, const PictureState& frame)
        : Diagram(sketch, picture, frame)
        , m_tile(*picture.shown.tile)
        , m_grids(*picture.tileGrids)
    {
        if (m_moment.step().kind == AnimationStep::Kind::Issue)
            return;
        m_group = m_service.turns.at(static_cast<std::size_t>(m_moment.step().first)).lanes;
        m_contested = contestedBanks(m_service, m_moment.step().first);
    }

    qreal draw(QRectF room)
    {
        const qreal bits = m_tile.showsBits && !m_frame.blank ? tileBitsHeight : 0;
        const auto tileRows = static_cast<qreal>(m_grids.tile.rows.size());
        const auto memoryRows = static_cast<qreal>(m_grids.memory.rows.size());
        const auto tileColumns = static_cast<qreal>(m_grids.tile.columns.size());
        const auto memoryColumns = static_cast<qreal>(m_grids.memory.columns.size());
        const qreal cellsWidth = room.width() - 2 * rulerWidth - metrics::margin;
        // Two wide and low grids go one above the other.
        const bool isStacked = cellsWidth / (tileColumns + memoryColumns) < metrics::narrowestLane
            && (tileRows + memoryRows <= 20 || isNarrow(room.width()));
        const qreal fixed = bits + (isStacked ? 2 * headHeight + metrics::space : headHeight) + metrics::gap;
        const qreal rows = isStacked ? tileRows + memoryRows : std::max(tileRows, memoryRows);
        const qreal usual = rows > 20 || isNarrow(room.width()) ? metrics::shortestRow + metrics::hair
                                                                : metrics::laneHeight - metrics::hair;
        m_pitch = room.height() > 0
            ? std::clamp((room.height() - fixed) / rows, metrics::hatchPitch, metrics::tallestRow - metrics::gap)
            : usual;

        QRectF left(room.left() + rulerWidth, room.top() + headHeight, room.width() - rulerWidth, tileRows * m_pitch);
        QRectF right(left.left(), left.bottom() + metrics::space + headHeight, left.width(), memoryRows * m_pitch);
        if (!isStacked) {
            left.setWidth(cellsWidth * std::clamp(tileColumns / (tileColumns + memoryColumns), 0.25, 0.6));
            right
                = {left.right() + metrics::margin + rulerWidth, left.top(), cellsWidth - left.width(), right.height()};
        }
        m_sketch.beginPart("tile");
        drawTile(left);
        m_sketch.beginPart("memory");
        drawMemory(right);
        m_sketch.beginPart("bits");
        const qreal bottom = std::max(left.bottom(), right.bottom()) + metrics::gap;
        if (bits > 0)
            drawTileBits(m_sketch, m_tile, m_grids.rowBytes, {room.left(), bottom, room.width(), bits});
        return bottom + bits - room.top();
    }

private:
    static constexpr qreal rulerWidth = 38;
    static constexpr qreal headHeight = 2 * metrics::textLine + metrics::hair;

    void drawTile(const QRectF& rect)
    {
        const TileGrids::Grid& grid = m_grids.tile;
        const bool isWhole = std::ssize(grid.rows) * std::ssize(grid.columns) * m_grids.pieceBytes
            >= m_tile.layout.rows() * m_tile.layout.columns() * m_tile.element.bytes;
        const QString size = QString("%1 × %2").arg(m_tile.layout.rows()).arg(m_tile.layout.columns());
        const QString title = isWhole ? "The tile, " + size : "Part of the tile, " + size;
        drawFrame(rect, grid, {title + " · lane numbers", title, "The tile"}, "col",
                  [](std::int64_t column) { return QStringList{QString::number(column)}; }, {});
        drawPieces(rect, grid, false);
    }

    void drawMemory(const QRectF& rect)
    {
        const int bankBytes = m_service.bankRule ? m_service.bankRule->bankBytes : 1;
        const int banks = std::max(m_grids.pieceBytes / bankBytes, 1);
        const auto heading = [&](std::int64_t byte) {
            const QString first = QString::number(byte / bankBytes);
            return banks > 1 && m_service.bankRule
                ? QStringList{QString("%1–%2").arg(first).arg(byte / bankBytes + banks - 1), first}
                : QStringList{first};
        };
        const QString title = "In " + qt(nameOf(m_tile.space)) + " memory";
        const bool namesCells = !m_frame.blank
            && rect.width() / static_cast<qreal>(m_grids.memory.columns.size())
                > textWidth("00:00", type::fine.sized(type::smallest + 1)) + metrics::gap;
        drawFrame(rect, m_grids.memory, {title + (namesCells ? " · row:column" : ""), title},
                  m_service.bankRule ? "bank" : "byte", heading,
                  [&](std::int64_t byte) { return m_contested.contains(static_cast<int>(byte / bankBytes)); });
        drawPieces(rect, m_grids.memory, true, namesCells);
    }

    /// Labels that would touch are thinned out, and a line marks where rows or columns are left out.
    void drawFrame(const QRectF& rect, const TileGrids::Grid& grid, const QStringList& titles, const QString& corner,
                   const std::function<QStringList(std::int64_t)>& heading,
                   const std::function<bool(std::int64_t)>& isContested)
    {
        const auto fits
            = [&](const QString& title) { return textWidth(title, type::section) < rect.width() + metrics::wideSpace; };
        const auto title = std::find_if(titles.begin(), titles.end() - 1, fits);
        m_sketch.text({rect.left(), rect.top() - headHeight + metrics::textLine / 2},
                      elided(*title, type::section, rect.width() + metrics::wideSpace), type::section, m_theme.muted);
        const qreal y = rect.top() - metrics::textLine / 2;
        m_sketch.text({rect.left() - metrics::gap - metrics::hair, y}, corner, type::fine, m_theme.muted,
                      Label::Align::Right);

        const qreal width = rect.width() / static_cast<qreal>(grid.columns.size());
        const qreal needed
            = textWidth(heading(grid.columns.back()).back(), type::chip.sized(type::smallest + 1)) + 5 * metrics::hair;
        const std::size_t everyColumn = std::bit_ceil(static_cast<std::size_t>(std::ceil(needed / width)));
        for (std::size_t i = 0; i < grid.columns.size(); ++i) {
            const qreal x = rect.left() + static_cast<qreal>(i) * width;
            const bool isHot = isContested && isContested(grid.columns[i]);
            if (isHot)
                m_sketch.add(
                    Box{{x, rect.top() - 3 * metrics::hair, width - metrics::hair, 2 * metrics::hair}, m_theme.poor});
            const qreal room = everyColumn > 1 ? needed : width - 2 * metrics::hair;
            if (i % everyColumn == 0)
                m_sketch.fit({x + (width - room) / 2, y - metrics::space, room, metrics::shortestRow},
                             heading(grid.columns[i]), isHot ? type::chip : type::fine,
                             isHot ? m_theme.poor : m_theme.muted, type::smallest + 1);
        }
        const std::size_t everyRow
            = std::bit_ceil(static_cast<std::size_t>(std::ceil((metrics::shortestRow - 2 * metrics::hair) / m_pitch)));
        for (std::size_t i = 0; i < grid.rows.size(); i += everyRow) {
            const QString text
                = isContested ? m_picture.address(static_cast<Address>(grid.rows[i])) : QString::number(grid.rows[i]);
            TextStyle style = type::fine;
            while (style.size > type::smallest && textWidth(text, style) > rulerWidth - metrics::gap - metrics::hair)
                --style.size;
            m_sketch.text(
                {rect.left() - metrics::gap - metrics::hair, rect.top() + (static_cast<qreal>(i) + 0.5) * m_pitch},
                elided(text, style, rulerWidth - metrics::gap - metrics::hair), style, m_theme.muted,
                Label::Align::Right);
        }
    }

    QColor colourOf(LaneMask lanes) const
    {
        const LaneMask lit = m_moment.pointedAt() ? m_moment.pointedAt() : m_group;
        if (!(lanes & lit))
            return m_theme.tint(m_theme.series(0), lanes ? 0.25 : 0);
        const LaneMask peers = lanes & m_group ? m_group : lit;
        const qreal rank = laneCount(peers & (laneBit(firstLane(lanes & lit)) - 1));
        return m_theme.ramp(rank / std::max(laneCount(peers) - 1, 1));
    }

    void drawPieces(const QRectF& rect, const TileGrids::Grid& grid, bool isMemory, bool namesCells = false)
    {
        const QSizeF cell(rect.width() / static_cast<qreal>(grid.columns.size()), m_pitch);
        const qreal gap = std::min(cell.width(), m_pitch) > metrics::textLine ? 2 * metrics::hair : metrics::hair;
        for (std::size_t i = 0; i < grid.pieces.size(); ++i) {
            const std::size_t row = i / grid.columns.size();
            const QPointF corner(static_cast<qreal>(i % grid.columns.size()) * cell.width(),
                                 static_cast<qreal>(row) * m_pitch);
            if (grid.pieces[i])
                drawPiece({rect.topLeft() + corner, cell - QSizeF(gap, gap)}, *grid.pieces[i], isMemory, namesCells);
        }
    }

    void drawPiece(const QRectF& box, const TileGrids::Piece& piece, bool isMemory, bool namesCells)
    {
        const qreal radius = box.height() > metrics::shortestRow ? metrics::radius - metrics::hair : 0;
        const bool isSecret = isMemory && m_frame.blank;
        const LaneMask lanes = isSecret ? 0 : piece.lanes & m_picture.drawnLanes;
        if (!piece.first && !lanes && !isSecret) {
            m_sketch.add(Box{box.adjusted(0.5, 0.5, -0.5, -0.5), {}, m_theme.rule, radius});
            m_sketch.mark({.kind = Hotspot::Kind::Note,
                           .rect = box,
                           .address = piece.address,
                           .bytes = m_grids.pieceBytes,
                           .note = "Padding: no element lies here."});
            return;
        }
        m_sketch.add(Box{box, lanes ? colourOf(lanes) : m_theme.tint(m_theme.rule, 0.55), {}, radius});
        if (isSecret || !piece.first)
            return;

        const bool isLit = lanes & (m_moment.pointedAt() ? m_moment.pointedAt() : m_group);
        const QColor ink = lanes ? m_theme.ink : m_theme.muted;
        if (namesCells)
            m_sketch.fit(box, {QString("%1:%2").arg(piece.first->row).arg(piece.first->column)},
                         isLit ? type::chip : type::fine, isLit ? m_theme.onColour : ink, type::smallest);
        else if (lanes)
            m_sketch.fit(
                box, {qt(laneNumbers(lanes)), QString::number(firstLane(lanes)) + (laneCount(lanes) > 1 ? "+" : "")},
                isLit ? type::chip : type::fine, isLit ? m_theme.onColour : ink, type::smallest);

        // A piece is known on both grids by its address.
        const auto key = static_cast<int>(piece.address / static_cast<Address>(m_grids.pieceBytes) % INT32_MAX);
        if (m_frame.thread == key && !m_frame.blank)
            m_sketch.add(Box{box, {}, m_theme.ink, radius, metrics::boldStroke});
        m_sketch.mark({.kind = Hotspot::Kind::Piece,
                       .rect = box,
                       .lanes = lanes,
                       .index = key,
                       .address = piece.address,
                       .bytes = m_grids.pieceBytes,
                       .note = QString("Row %1, column %2").arg(piece.first->row).arg(piece.first->column)});
    }

    const PlacedTile& m_tile;
    const TileGrids& m_grids;
    LaneMask m_group = 0;
    std::map<int, int> m_contested;
    qreal m_pitch = 0;
};

} // namespace

qreal drawTile(Sketch& sketch, const Picture& picture, const PictureState& frame, const QRectF& room)
{
    return TileDiagram(sketch, picture, frame).draw(room);
}

} // namespace coalescope
