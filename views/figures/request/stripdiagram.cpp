#include "model/text/wording.h"
#include "views/figures/request/memorystrip.h"
#include "views/scene/page.h"

namespace coalescope {
namespace {

constexpr int widestStrip = 640;

/// Transfers of the same bytes share a box.
struct TransferStack {
    Address address = 0;
    int bytes = 0;
    std::vector<int> transfers;
    int row = 0;
};

std::vector<TransferStack> stacksOf(const Service& service)
{
    std::vector<TransferStack> stacks;
    for (int i = 0; i < static_cast<int>(service.transfers.size()); ++i) {
        const Transfer& transfer = service.transfers[static_cast<std::size_t>(i)];
        const auto same = std::find_if(stacks.begin(), stacks.end(), [&](const TransferStack& stack) {
            return stack.address == transfer.address && stack.bytes == transfer.bytes;
        });
        if (same != stacks.end()) {
            same->transfers.push_back(i);
            continue;
        }
        TransferStack stack{transfer.address, transfer.bytes, {i}};
        const auto collides = [&](const TransferStack& other) {
            const int larger = std::max(other.bytes, stack.bytes);
            return other.row == stack.row && alignDown(other.address, larger) == alignDown(stack.address, larger);
        };
        while (std::any_of(stacks.begin(), stacks.end(), collides))
            ++stack.row;
        stacks.push_back(stack);
    }
    return stacks;
}

class StripDiagram : Diagram {
public:
    StripDiagram(Sketch& sketch, const Picture& picture, const PictureState& frame, StripRange range, bool compact)
        : Diagram(sketch, picture, frame)
        , m_memory(sketch, picture, frame, m_moment)
        , m_range(range)
        , m_compact(compact)
    {
    }

    qreal draw(const QRectF& room)
    {
        const LaneRow lanes(m_picture, m_moment, room);
        std::vector<TransferStack> stacks = stacksOf(m_service);
        std::erase_if(stacks, [&](const TransferStack& stack) { return !MemoryStrip::holds(m_range, stack.address); });
        int rows = 1;
        for (const TransferStack& stack : stacks)
            rows = std::max(rows, stack.row + 1);
        const qreal boxHeight = m_compact || rows > 2 ? metrics::thinTransferHeight : metrics::transferHeight;
        const qreal rulerHeight
            = metrics::textLine + metrics::space + (m_compact ? 0 : metrics::textLine + metrics::space);
        const qreal below = rulerHeight + rows * (boxHeight + metrics::gap);

        const qreal spare = room.bottom() - lanes.bottom() - below;
        const bool natural = room.height() <= 0;
        const qreal usualStrip = isNarrow(room.width()) ? metrics::textLine : metrics::stripHeight;
        const qreal stripHeight
            = natural ? usualStrip : std::clamp(spare / 4, metrics::textLine, 1.5 * metrics::stripHeight);
        const qreal naturalArrows = metrics::usualArrows * (m_compact ? 0.7 : 1.3) * (isNarrow(room.width()) ? 0.6 : 1);
        const qreal arrows = natural ? naturalArrows
                                     : std::clamp(spare - stripHeight, metrics::shortestArrows, metrics::longestArrows);
        m_strip = {room.left(), lanes.bottom() + arrows, room.width(), stripHeight};

        m_sketch.beginPart("memory");
        m_memory.draw(m_strip, m_range);
        m_sketch.beginPart("arrows");
        drawArrows(lanes);
        lanes.draw(m_sketch, m_memory.laneColours(), m_frame);
        m_sketch.beginPart("axis");
        drawRuler();
        m_sketch.beginPart("transactions");
        for (const TransferStack& stack : stacks) {
            QRectF box = span(stack.address, stack.bytes).adjusted(metrics::hair, 0, -metrics::hair, 0);
            box.moveTop(m_strip.bottom() + rulerHeight + stack.row * (boxHeight + metrics::gap));
            box.setHeight(boxHeight);
            drawStack(stack, box);
        }
        return m_strip.bottom() + below - room.top();
    }

private:
    QRectF span(Address address, int bytes) const { return MemoryStrip::span(m_strip, m_range, address, bytes); }

    void drawArrows(const LaneRow& lanes)
    {
        const qreal grown = m_moment.progressOf(AnimationStep::Kind::Reach);
        for (bool lit : {false, true}) {
            for (const Piece& piece : m_service.pieces) {
                if (static_cast<bool>(m_moment.spotlight() & laneBit(piece.lane)) != lit
                    || !MemoryStrip::holds(m_range, piece.address))
                    continue;
                const QRectF cell = span(piece.address, piece.bytes);
                lanes.drawArrow(m_sketch, piece.lane, {cell.center().x(), cell.top()},
                                m_memory.laneColours()[static_cast<std::size_t>(piece.lane)], m_frame, grown);
            }
        }
    }

    void drawRuler()
    {
        const auto at = [&](int offset) { return m_range.first + static_cast<Address>(offset); };
        const qreal widest = std::max(textWidth(m_picture.axisText(at(0)), type::address),
                                      textWidth(m_picture.axisText(at(m_range.bytes)), type::address));
        int every = m_memory.blockBytes();
        while (span(at(0), every).width() < 1.5 * widest + metrics::space)
            every *= 2;
        const qreal y = m_strip.bottom() + metrics::gap + metrics::textLine / 2;
        for (int offset = 0; offset <= m_range.bytes; offset += every) {
            const qreal x = span(at(offset), 0).left();
            m_sketch.line({x, m_strip.bottom()}, {x, m_strip.bottom() + metrics::gap}, m_theme.muted);
            auto align = Label::Align::Centre;
            if (offset == 0)
                align = Label::Align::Left;
            else if (offset == m_range.bytes)
                align = Label::Align::Right;
            m_sketch.text({x, y}, m_picture.axisText(at(offset)), type::address, m_theme.muted, align);
        }
        if (m_compact)
            return;
        const bool cached = m_service.transferRule->family == TransferRule::Family::Blocks;
        const int size = cached || m_service.transfers.empty() ? m_service.lineBytes : segmentBytes();
        // A chosen range may begin and end inside a line.
        for (int offset = -static_cast<int>(m_range.first % static_cast<Address>(size)); offset < m_range.bytes;
             offset += size) {
            const int begin = std::max(offset, 0);
            QRectF line = span(at(begin), std::min(offset + size, m_range.bytes) - begin)
                              .adjusted(metrics::hair, 0, -metrics::hair, 0);
            line.moveTop(y + metrics::textLine / 2 + metrics::gap);
            line.setHeight(metrics::textLine);
            m_sketch.bracket(line.topLeft(), line.topRight(), {0, -metrics::gap}, m_theme.idle);
            const QString name = QString(cached ? "line %1" : "segment %1").arg(blockNumber(at(offset), size));
            const QString sized = QString("%1 · %2 B").arg(name).arg(size);
            m_sketch.fit(line, {cached ? "cache " + sized : sized, sized, name, QString("%1 B").arg(size)}, type::fine,
                         m_theme.muted, type::fine.size);
        }
    }

    /// On CC 1.x the segment depends on the width of a word.
    int segmentBytes() const
    {
        const Transfer& first = m_service.transfers.front();
        const int halfWarp = laneCount(m_service.turns.front().members) * m_service.pieces.front().bytes;
        if (first.alone)
            return std::clamp(halfWarp, first.bytes, m_service.lineBytes);
        return first.segmentBytes;
    }

    /// Counted from the array's start where that gives a short number, else from the strip's.
    qlonglong blockNumber(Address address, int size) const
    {
        const auto fromOrigin = static_cast<std::int64_t>(m_range.first - m_picture.shown.origin);
        const bool close = std::abs(fromOrigin / m_memory.blockBytes()) < 10000;
        return static_cast<std::int64_t>(address - (close ? m_picture.shown.origin : m_range.first)) / size;
    }

    void drawStack(const TransferStack& stack, const QRectF& box)
    {
        int arrived = 0;
        int used = 0;
        LaneMask lanes = 0;
        for (int i : stack.transfers) {
            if (m_moment.served(i) < 1)
                continue;
            ++arrived;
            used += m_service.transfers[static_cast<std::size_t>(i)].usedBytes;
            lanes |= m_service.transfers[static_cast<std::size_t>(i)].lanes;
        }
        if (arrived > 0) {
            const QColor base = arrived > 1 ? m_theme.poor : m_theme.series(stack.transfers.front());
            const QColor colour = m_theme.tint(base, std::max(0.45, m_moment.strength(lanes)));
            const qreal offset = arrived > 1 ? metrics::gap - metrics::hair : 0;
            if (arrived > 1)
                m_sketch.add(Box{box.adjusted(offset, offset, 0, 0), m_theme.paper, colour, metrics::radius});
            const QRectF front = box.adjusted(0, 0, -offset, -offset);
            m_sketch.add(Box{front, m_theme.tint(colour, 0.12), colour, metrics::radius, metrics::stroke});
            labelStack(stack, front.adjusted(metrics::hair, 0, -metrics::hair, 0), arrived, used, lanes, colour);
            m_sketch.mark({Hotspot::Kind::Transfer, box, lanes, stack.transfers.front(), stack.address, stack.bytes});
        }
        for (int i : stack.transfers) {
            const qreal t = m_moment.served(i);
            if (t <= 0 || t >= 1)
                continue;
            const QRectF travelling(box.left(), m_strip.top() + (box.top() - m_strip.top()) * t, box.width(),
                                    m_strip.height() + (box.height() - m_strip.height()) * t);
            m_sketch.add(Box{travelling, {}, m_theme.series(i), metrics::radius, metrics::boldStroke});
        }
    }

    void labelStack(const TransferStack& stack, const QRectF& box, int count, int used, LaneMask lanes,
                    const QColor& colour)
    {
        const QString size
            = count > 1 ? QString("%1 × %2 B").arg(count).arg(stack.bytes) : QString("%1 B").arg(stack.bytes);
        const QString shortest = count > 1 ? QString("×%1").arg(count) : QString::number(stack.bytes);
        const QColor ink = mixed(colour, m_theme.ink, 0.25);
        if (box.height() < metrics::laneHeight) {
            const bool roomy = box.width() >= textWidth(size + " · lanes 00–00", type::chip) + metrics::space;
            m_sketch.fit(box, {roomy ? size + " · " + qt(laneList(lanes)) : size, size, shortest}, type::chip, ink,
                         type::chip.size - 1);
            return;
        }
        QRectF upper = box.adjusted(0, metrics::gap, 0, -box.height() / 2);
        QStringList names{size, shortest};
        const bool blocks = m_service.transferRule->family == TransferRule::Family::Blocks;
        const auto nameAt = [&](Address address) {
            return QString("%1 %2").arg(qt(costUnit(m_service))).arg(blockNumber(address, stack.bytes));
        };
        // Either every box has room for its name, or none shows it.
        const auto fits = [&](const Transfer& transfer) {
            return textWidth(nameAt(transfer.address), type::section.sized(type::section.size - 1)) + metrics::hair
                <= box.width();
        };
        if (!blocks || count > 1)
            names.prepend(size + " · " + qt(laneList(lanes)));
        else if (std::all_of(m_service.transfers.begin(), m_service.transfers.end(), fits))
            names.prepend(nameAt(stack.address));
        m_sketch.fit(upper, names, type::section, ink, type::section.size - 1);
        upper.moveTop(box.center().y());
        const int moved = count * stack.bytes;
        m_sketch.fit(upper,
                     {QString("%1 of %2 B").arg(used).arg(moved), qt(percent(static_cast<double>(used) / moved))},
                     type::fine, m_theme.muted);
    }

    MemoryStrip m_memory;
    StripRange m_range;
    bool m_compact;
    QRectF m_strip;
};

/// Whole transfers around the bytes that were chosen.
std::optional<StripRange> chosenRange(const std::vector<const Picture*>& pictures)
{
    const Picture& first = *pictures.front();
    NumberRange chosen = *first.drawnBytes;
    int grain = 1;
    for (const Picture* picture : pictures) {
        if (!picture->drawnBytes || picture->shown.origin != first.shown.origin)
            return std::nullopt;
        chosen = {std::min(chosen.first, picture->drawnBytes->first), std::max(chosen.last, picture->drawnBytes->last)};
        for (const Transfer& transfer : picture->service.transfers)
            grain = std::max(grain, transfer.bytes);
    }
    const Address begin = alignDown(first.shown.origin + static_cast<Address>(chosen.first), grain);
    const Address bytes = alignDown(first.shown.origin + static_cast<Address>(chosen.last), grain) - begin
        + static_cast<Address>(grain);
    return bytes <= widestStrip ? std::optional(StripRange{begin, static_cast<int>(bytes)}) : std::nullopt;
}

} // namespace

std::optional<StripRange> stripRange(const std::vector<const Picture*>& pictures)
{
    if (pictures.front()->drawnBytes)
        return chosenRange(pictures);
    std::optional<Address> anchor;
    std::int64_t low = 0;
    std::int64_t high = 0;
    int line = 1;
    int width = 1;
    for (const Picture* picture : pictures) {
        // Real GPUs share one scale, even where their lines are short.
        const Service& service = picture->service;
        line = std::max({line, service.lineBytes, service.warpSize >= 32 ? profilerLineBytes : 0});
    }
    for (const Picture* picture : pictures) {
        width = std::max(width, picture->service.request.instruction.width);
        for (const Transfer& transfer : picture->service.transfers) {
            anchor = anchor.value_or(alignDown(transfer.address, line));
            const auto offset = static_cast<std::int64_t>(alignDown(transfer.address, line) - *anchor);
            if (offset > widestStrip || offset < -widestStrip)
                return std::nullopt;
            low = std::min(low, offset);
            high = std::max(high, offset + (transfer.bytes > line ? line : 0));
        }
    }
    // A spare line keeps the scale still as an offset grows, and gives a dragged arrow somewhere to go.
    const int bytes
        = std::max(static_cast<int>(high - low) + line, width >= 4 ? 2 * std::min(line, profilerLineBytes) : line);
    if (bytes > widestStrip)
        return std::nullopt;
    return StripRange{anchor.value_or(pictures.front()->shown.origin) + static_cast<Address>(low), bytes};
}

qreal drawStrip(Sketch& sketch, const Picture& picture, const PictureState& frame, const QRectF& room, StripRange range,
                bool compact)
{
    return StripDiagram(sketch, picture, frame, range, compact).draw(room);
}

} // namespace coalescope
