#include "views/figures/launch/memoryrow.h"

#include "model/text/wording.h"
#include "views/figures/launch/arraylayout.h"
#include "views/figures/request/lanerow.h"
#include "views/scene/qttext.h"

#include <QColor>
#include <QPointF>
#include <QString>
#include <QStringList>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

class MemoryRow {
public:
    MemoryRow(Sketch& sketch, const LaunchMoment& moment, const QRectF& room, const LaneRects& lanes, qreal curvesTop)
        : m_sketch(sketch)
        , m_theme(sketch.theme())
        , m_moment(moment)
        , m_service(*moment.service)
        , m_shape(moment.replay.arrays[static_cast<std::size_t>(moment.lead->issued.array)])
        , m_room(room)
        , m_lanes(lanes)
        , m_curvesTop(curvesTop)
    {
    }

    void drawMemory()
    {
        const qreal height = std::clamp(m_room.height() * 0.27, metrics::wideSpace, metrics::stripHeight);
        m_row = {m_room.left(), m_room.bottom() - 2 * metrics::arrayRuler - metrics::gap - height, m_room.width(),
                 height};
        chooseBlocks();
        for (int slot = 0; slot < m_axis.size(); ++slot)
            m_sketch.add(Box{rectOf(addressAt(slot), m_blockBytes), CellColours(m_theme).plain});
        drawHistory();
        for (const Transfer& transfer : m_service.transfers) {
            for (int offset = 0; m_moment.showsCost() && m_moment.progress > 0.5 && offset < transfer.bytes;
                 offset += m_blockBytes)
                m_sketch.waste(rectOf(transfer.address + static_cast<Address>(offset), m_blockBytes),
                               2 * m_moment.progress - 1);
        }
        drawPieces();
        drawBoundaries();
        drawNames();

        const QString layout = m_shape.form == ArrayShape::Form::Matrix ? ": row after row" : "";
        const QString units = m_blockBytes < m_service.lineBytes
            ? QString("sectors of %1 B · a bar starts each line of %2 B").arg(m_blockBytes).arg(m_service.lineBytes)
            : QString("a bar starts each line of %1 B").arg(m_service.lineBytes);
        drawTitle(qt(m_shape.name).left(24) + ", as it lies in memory" + layout, units);
    }

    void drawBanks()
    {
        const BankRule& rule = *m_service.bankRule;
        const qreal queueHeight = std::clamp(m_room.height() * 0.3, metrics::shortestRow, metrics::transferHeight);
        m_row = {m_room.left(), m_room.bottom() - metrics::arrayRuler - metrics::gap - queueHeight - metrics::textLine,
                 m_room.width(), metrics::textLine};
        const qreal pitch = std::min(m_row.width() / rule.banks, metrics::usualArrows);
        m_row.adjust((m_row.width() - pitch * rule.banks) / 2, 0, -(m_row.width() - pitch * rule.banks) / 2, 0);

        std::vector<std::vector<LaneMask>> queues(static_cast<std::size_t>(rule.banks));
        for (const Wavefront& wavefront : m_service.wavefronts) {
            for (const BankVisit& visit : wavefront.visits)
                queues[static_cast<std::size_t>(visit.bank)].push_back(visit.lanes);
        }
        LaneMask joined = 0;
        for (int bank = 0; bank < rule.banks; ++bank) {
            const QRectF box(m_row.left() + bank * pitch, m_row.top(), pitch - metrics::hair, m_row.height());
            const std::vector<LaneMask>& queue = queues[static_cast<std::size_t>(bank)];
            const LaneMask lanes
                = m_moment.showsCost() ? std::accumulate(queue.begin(), queue.end(), LaneMask{0}, std::bit_or<>()) : 0;
            m_sketch.add(Box{box, lanes ? m_theme.muted : CellColours(m_theme).plain, {}, metrics::radius / 2});
            if (!m_sketch.fit(box, {QString("bank %1").arg(bank), QString::number(bank)}, type::fine,
                              lanes ? m_theme.onColour : m_theme.muted,
                              pitch > metrics::transferHeight + metrics::space ? type::smallest : type::fine.size)
                && !m_sketch.fit(box, {QString::number(bank)}, type::fine, lanes ? m_theme.onColour : m_theme.muted,
                                 type::smallest))
                m_sketch.fitUpright(box, QString::number(bank), type::fine, lanes ? m_theme.onColour : m_theme.muted);
            m_sketch.mark({.kind = Hotspot::Kind::Bank,
                           .rect = box,
                           .lanes = lanes,
                           .index = bank,
                           .note = QString("Bank %1: %2").arg(bank).arg(lanes ? qt(laneList(lanes)) : "idle")});
            for (int lane : Lanes(lanes & ~joined))
                drawCurve(lane, box.center().x());
            joined |= lanes;
            if (lanes)
                drawQueue(queue, {box.left(), box.bottom() + 2 * metrics::hair, box.width(), queueHeight});
        }
        drawTitle(qt(m_shape.name).left(24) + " in the banks", "each bank serves one word at a time");
    }

private:
    /// The row is ruled in what this GPU moves: sectors, or lines.
    void chooseBlocks()
    {
        constexpr qreal narrowestBlock = 7;
        m_blockBytes = m_service.transferRule->blockBytes;
        const int inLine = std::max(m_service.lineBytes / m_blockBytes, 1);
        std::vector<std::int64_t> moved;
        for (const Transfer& transfer : m_service.transfers) {
            for (int offset = 0; offset < transfer.bytes; offset += m_blockBytes)
                moved.push_back(blockOf(transfer.address + static_cast<Address>(offset)));
        }
        const auto [low, high] = std::minmax_element(moved.begin(), moved.end());
        const std::int64_t lines = floorDivided(*high, inLine) - floorDivided(*low, inLine) + 1;
        const auto most = static_cast<std::int64_t>(m_row.width() / narrowestBlock);
        const auto capacity
            = static_cast<int>(std::min(std::max<std::int64_t>(std::min(lines, most), 2) * inLine, most));
        const std::int64_t bytes
            = m_shape.elementBytes * (m_shape.form == ArrayShape::Form::Matrix ? m_shape.rows : 1) * m_shape.columns;
        m_axis = CellAxis(
            moved,
            roundedUp(std::max<std::int64_t>(blockOf(m_shape.start + static_cast<Address>(bytes) - 1) + 1, capacity),
                      inLine),
            capacity, inLine);
    }

    std::int64_t blockOf(Address address) const
    {
        return floorDivided(static_cast<std::int64_t>(address - m_shape.origin), m_blockBytes);
    }

    Address addressAt(int slot) const
    {
        return m_shape.origin + static_cast<Address>(m_axis.indexAt(slot)) * static_cast<Address>(m_blockBytes);
    }

    /// Null for bytes that are not drawn.
    QRectF rectOf(Address address, int bytes) const
    {
        const int slot = m_axis.slotOf(blockOf(address));
        if (slot < 0)
            return {};
        const qreal block = m_row.width() / m_axis.length();
        const auto within = static_cast<int>(address - addressAt(slot));
        return {m_row.left() + (m_axis.offsetOf(slot) + static_cast<qreal>(within) / m_blockBytes) * block, m_row.top(),
                block * std::min(bytes, m_blockBytes - within) / m_blockBytes, m_row.height()};
    }

    void drawHistory()
    {
        std::map<std::pair<Address, int>, CellHistory> pieces;
        for (const LaunchReplay::Beat& beat : m_moment.replay.beats) {
            const Request& request = beat.issued.request;
            for (int lane : Lanes(beat.issued.array == m_moment.lead->issued.array && beat.step < m_moment.step
                                      ? request.addressingLanes()
                                      : 0)) {
                if (m_axis.slotOf(blockOf(request.addresses[lane])) >= 0)
                    pieces[{request.addresses[lane], request.instruction.width}].note(beat, m_moment.step);
            }
        }
        const CellColours colours(m_theme);
        for (const auto& [piece, history] : pieces)
            m_sketch.add(Box{rectOf(piece.first, piece.second), history.colour(colours)});
    }

    void drawPieces()
    {
        std::map<Address, Piece> pieces;
        std::map<Address, LaneMask> lanesAt;
        for (const Piece& piece : m_service.pieces) {
            pieces[piece.address] = piece;
            lanesAt[piece.address] |= laneBit(piece.lane);
        }
        for (const auto& [address, lanes] : lanesAt) {
            QRectF rect = rectOf(address, pieces[address].bytes);
            if (rect.isNull())
                continue;
            rect.setWidth(
                std::max(rect.width() - (rect.width() > metrics::gap ? metrics::hair : 0), 1.5 * metrics::hair));
            drawCurve(firstLane(lanes & m_moment.pointedAt() ? lanes & m_moment.pointedAt() : lanes),
                      rect.center().x());
            m_sketch.add(
                Box{rect, m_theme.tint(m_moment.colourOf(lanes), std::clamp(3 * m_moment.progress - 1, 0.0, 1.0))});
            if (rect.width() >= (m_service.warpSize > 10 ? metrics::panelPadding : metrics::space))
                m_sketch.fit(rect, laneLabels(lanes), type::chip, m_moment.inkOn(lanes), type::smallest);
            m_sketch.mark({Hotspot::Kind::Element, rect.adjusted(-metrics::hair, 0, metrics::hair, 0), lanes,
                           m_moment.lead->issued.array, address});
        }
        // A note on a transaction points at all of it.
        for (int index = 0; const Transfer& transfer : m_service.transfers) {
            const QRectF rect = rectOf(transfer.address, transfer.bytes);
            if (!rect.isNull())
                m_sketch.scene().hotspots.insert(m_sketch.scene().hotspots.begin(),
                                                 {Hotspot::Kind::Transfer, rect, transfer.lanes, index,
                                                  transfer.address, 0, 0, qt(capitalized(laneList(transfer.lanes)))});
            ++index;
        }
    }

    void drawBoundaries()
    {
        for (int slot = 0; slot < m_axis.size(); ++slot) {
            const qreal x = rectOf(addressAt(slot), 1).left();
            if (addressAt(slot) % static_cast<Address>(m_service.lineBytes) == 0)
                m_sketch.line({x, m_row.top() - metrics::hair}, {x, m_row.bottom() + metrics::gap}, m_theme.muted,
                              metrics::stroke);
            else
                m_sketch.add(Box{{x - metrics::hair, m_row.top(), 2 * metrics::hair, m_row.height()}, m_theme.paper});
        }
    }

    /// The rows of a matrix; for any other array, the bytes at which lines start.
    void drawNames()
    {
        const bool hasRows = m_shape.form == ArrayShape::Form::Matrix;
        const auto keyAt = [&](int slot) {
            return hasRows
                ? m_shape.cellAt(addressAt(slot) + static_cast<Address>(m_blockBytes / 2)).row
                : floorDivided(static_cast<std::int64_t>(addressAt(slot) - m_shape.origin), m_service.lineBytes);
        };
        qreal taken = m_row.left() - metrics::wideSpace;
        for (int first = 0, end = 1; first < m_axis.size(); first = end++) {
            while (end < m_axis.size() && keyAt(end) == keyAt(first))
                ++end;

            const QString text = hasRows ? QString("row %1").arg(keyAt(first))
                                         : "byte " + qt(addressText(addressAt(first), m_shape.origin, false));
            const qreal width = textWidth(text, type::arrayRuler);
            const qreal left = rectOf(addressAt(first), 1).left() + metrics::gap;
            if (left >= taken + metrics::panelPadding && left + width <= m_row.right())
                taken = left
                    + m_sketch.text({left, m_row.bottom() + metrics::hair + metrics::arrayRuler / 2}, text,
                                    type::arrayRuler, m_theme.muted);
        }
    }

    void drawQueue(const std::vector<LaneMask>& queue, const QRectF& room)
    {
        const qreal pitch = std::min(room.height() / conflictDepth(), metrics::textLine);
        for (std::size_t place = 0; place < queue.size(); ++place) {
            const QRectF box(room.left(), room.top() + static_cast<qreal>(place) * pitch, room.width(),
                             pitch - (pitch > metrics::gap - 1 ? metrics::hair : 0));
            m_sketch.add(Box{
                box, m_theme.tint(m_moment.colourOf(queue[place]), std::clamp(3 * m_moment.progress - 1, 0.0, 1.0))});
            m_sketch.fit(box, laneLabels(queue[place]), type::chip, m_moment.inkOn(queue[place]), type::smallest);
        }
    }

    /// The most words that wait at one bank.
    qreal conflictDepth() const { return static_cast<qreal>(std::max<std::size_t>(m_service.wavefronts.size(), 1)); }

    void drawCurve(int lane, qreal x)
    {
        const QRectF& cell = m_lanes[static_cast<std::size_t>(lane)];
        if (cell.isNull())
            return;
        const bool isPointedAt = m_moment.pointedAt() & laneBit(lane);
        const qreal usual = m_service.warpSize > 16 ? 0.8 * metrics::hair : metrics::stroke;
        const qreal width = isPointedAt ? metrics::boldStroke : usual;
        const QColor colour = m_moment.colourOf(laneBit(lane));
        if (m_moment.progress <= 0)
            return;

        // It goes straight down past taller arrays, and turns aside above the maps, which stand left of the room.
        QPointF from(cell.center().x(), m_curvesTop);
        const auto leadTo = [&](const QPointF& to) {
            const QPointF pull(0, (to.y() - from.y()) / 2);
            m_sketch.add(Curve{{from, from + pull, to - pull, to}, colour, width});
            from = to;
        };
        if (m_room.top() > from.y() + metrics::gap)
            leadTo({from.x(), m_room.top()});
        if (from.x() < m_room.left())
            leadTo({x, m_room.top() + metrics::wideSpace});
        m_sketch.arrow(from, {x, m_row.top() - metrics::hair}, colour, width, std::min(1.0, 1.5 * m_moment.progress));
    }

    void drawTitle(const QString& title, const QString& note)
    {
        const qreal y = m_room.bottom() - metrics::arrayRuler / 2;
        const qreal width
            = m_sketch.text({m_room.left(), y}, elided(title, type::chip, m_room.width()), type::chip, m_theme.muted);
        if (width + metrics::wideSpace + textWidth(note, type::fine) <= m_room.width())
            m_sketch.text({m_room.right(), y}, note, type::fine, m_theme.muted, Label::Align::Right);
    }

    Sketch& m_sketch;
    const Theme& m_theme;
    const LaunchMoment& m_moment;
    const Service& m_service;
    const ArrayShape& m_shape;
    QRectF m_room;
    const LaneRects& m_lanes;
    qreal m_curvesTop;
    QRectF m_row;
    CellAxis m_axis; ///< in blocks from the array's origin
    int m_blockBytes = profilerSectorBytes;
};

/// Where there is no memory to draw, a sentence stands in its place.
QString sentenceFor(const LaunchMoment& moment)
{
    if (!moment.lead)
        return "Every warp of the block waits here until all have arrived. What they stored before, all may read "
               "after.";
    const Request& request = moment.lead->issued.request;
    if (moment.lead->issued.array < 0 || !request.addressingLanes())
        return "This request touches none of the arrays.";
    if (request.instruction.space == Space::Local)
        return "Each thread has a copy of this array. The Request view shows how the copies are interleaved in memory.";
    return request.instruction.space == Space::Constant ? "Constant memory serves one address at a time." : "";
}

} // namespace

void drawMemoryRow(Sketch& sketch, const LaunchMoment& moment, const QRectF& room, const LaneRects& lanes,
                   qreal curvesTop)
{
    if (const QString sentence = sentenceFor(moment); !sentence.isEmpty()) {
        const Theme& theme = sketch.theme();
        const QRectF box = room.adjusted(0, metrics::panelPadding, 0, -metrics::gap);
        sketch.add(Box{box, theme.tint(theme.accent, 0.08), moment.lead ? QColor() : theme.accent, metrics::radius});
        const QStringList lines = wrapped(sentence, type::body, box.width() - metrics::margin);
        for (qsizetype line = 0; line < lines.size(); ++line)
            sketch.text(box.center()
                            + QPointF(0, static_cast<qreal>(2 * line + 1 - lines.size()) * metrics::textLine / 2),
                        lines[line], type::body, theme.ink, Label::Align::Centre);
    } else if (moment.service->bankRule) {
        MemoryRow(sketch, moment, room, lanes, curvesTop).drawBanks();
    } else {
        MemoryRow(sketch, moment, room, lanes, curvesTop).drawMemory();
    }
}

} // namespace coalescope
