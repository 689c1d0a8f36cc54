#include "views/figures/request/memorystrip.h"

#include <map>

namespace coalescope {

MemoryStrip::MemoryStrip(Sketch& sketch, const Picture& picture, const PictureState& frame, const Moment& moment)
    : m_sketch(sketch)
    , m_picture(picture)
    , m_frame(frame)
    , m_moment(moment)
    , m_blockBytes(std::min(picture.service.transferRule->blockBytes, profilerSectorBytes))
{
    const Service& service = picture.service;
    if (service.transferRule->blockBytes < service.lineBytes)
        m_blockBytes = service.transferRule->blockBytes;
    std::map<Address, Cell> cells;
    for (const Piece& piece : service.pieces) {
        const auto serving
            = std::find_if(service.transfers.begin(), service.transfers.end(), [&](const Transfer& transfer) {
                  return (transfer.lanes & laneBit(piece.lane))
                      && holds({transfer.address, transfer.bytes}, piece.address);
              });
        const auto transfer = static_cast<int>(serving - service.transfers.begin());
        Cell& cell = cells.try_emplace(piece.address, Cell{piece.address, piece.bytes, 0, transfer}).first->second;
        cell.lanes |= laneBit(piece.lane);
        cell.transfer = std::min(cell.transfer, transfer);
        if (QColor& colour = m_laneColours[static_cast<std::size_t>(piece.lane)]; !colour.isValid())
            colour = sketch.theme().series(transfer);
    }
    for (const auto& [address, cell] : cells)
        m_cells.push_back(cell);
}

QRectF MemoryStrip::span(const QRectF& rect, StripRange range, Address address, int bytes)
{
    const qreal scale = rect.width() / range.bytes;
    return {rect.left() + static_cast<qreal>(address - range.first) * scale, rect.top(), bytes * scale, rect.height()};
}

void MemoryStrip::draw(const QRectF& rect, StripRange range) const
{
    const Theme& theme = m_sketch.theme();
    const std::vector<Transfer>& transfers = m_picture.service.transfers;
    drawEmptyCells(rect, range);
    m_sketch.mark({Hotspot::Kind::Memory, rect, 0, -1, range.first, range.bytes});

    std::map<std::pair<Address, int>, qreal> moved;
    for (int i = 0; i < static_cast<int>(transfers.size()); ++i) {
        const Transfer& transfer = transfers[static_cast<std::size_t>(i)];
        if (!holds(range, transfer.address) || m_moment.served(i) <= 0)
            continue;
        qreal& strength = moved[{transfer.address, transfer.bytes}];
        strength = std::max(strength, m_moment.served(i) * std::max(0.5, m_moment.strength(transfer.lanes)));
        m_sketch.mark({Hotspot::Kind::Memory, span(rect, range, transfer.address, transfer.bytes), transfer.lanes, i,
                       transfer.address, transfer.bytes});
    }
    for (const auto& [block, strength] : moved)
        m_sketch.waste(span(rect, range, block.first, block.second), strength);

    const qreal reached = std::clamp(5 * m_moment.progressOf(AnimationStep::Kind::Reach) - 4, 0.0, 1.0);
    for (const Cell& cell : m_cells) {
        if (!holds(range, cell.address))
            continue;
        const QRectF area = span(rect, range, cell.address, cell.bytes);
        m_sketch.mark({Hotspot::Kind::Memory, area, cell.lanes, cell.transfer, cell.address, cell.bytes});
        if (reached <= 0)
            continue;
        const qreal served = m_moment.served(cell.transfer);
        const qreal strength
            = reached * (0.4 + 0.6 * served) * std::max(m_moment.strength(cell.lanes), m_moment.pointedAt() ? 0 : 0.6);
        const qreal seam = area.width() > metrics::gap ? metrics::hair : 0;
        const QColor colour = m_frame.hideCost ? theme.muted : theme.series(cell.transfer);
        if (seam > 0)
            m_sketch.add(Box{area, theme.paper});
        m_sketch.add(Box{area.adjusted(0, 0, -seam, 0), theme.tint(colour, strength)});
    }

    for (int offset = 0; offset <= range.bytes; offset += m_blockBytes) {
        const bool line
            = (range.first + static_cast<Address>(offset)) % static_cast<Address>(m_picture.service.lineBytes) == 0;
        const qreal x = span(rect, range, range.first + static_cast<Address>(offset), 0).left();
        m_sketch.line({x, rect.top()}, {x, rect.bottom()}, line ? theme.muted : theme.idle);
    }
    drawSegment(rect, range);
}

void MemoryStrip::drawEmptyCells(const QRectF& rect, StripRange range) const
{
    const Theme& theme = m_sketch.theme();
    int cell = m_picture.service.pieces.empty() ? 4 : m_picture.service.pieces.front().bytes;
    while (cell * rect.width() / range.bytes < 1.5 * metrics::gap)
        cell *= 2;
    for (int offset = cell; offset < range.bytes; offset += cell) {
        const qreal x = span(rect, range, range.first + static_cast<Address>(offset), 0).left();
        m_sketch.add(Box{{x - metrics::hair, rect.top(), metrics::hair, rect.height()}, theme.tint(theme.rule, 0.55)});
    }
    for (qreal y : {rect.top(), rect.bottom() - metrics::hair})
        m_sketch.add(Box{{rect.left(), y, rect.width(), metrics::hair}, theme.rule});
}

void MemoryStrip::drawSegment(const QRectF& rect, StripRange range) const
{
    const AnimationStep& step = m_moment.step();
    if (step.kind != AnimationStep::Kind::Choose && step.kind != AnimationStep::Kind::Shrink)
        return;
    const Address address = m_picture.service.transfers[static_cast<std::size_t>(step.first)].address;
    if (!holds(range, address))
        return;
    const bool shrinking = step.kind == AnimationStep::Kind::Shrink;
    const int before = shrinking ? 2 * step.bytes : step.bytes;
    const QRectF from = span(rect, range, alignDown(address, before), before);
    const QRectF to = span(rect, range, alignDown(address, step.bytes), step.bytes);
    const qreal t = m_moment.progress();
    const qreal reach = std::min(metrics::gap, rect.height() / 8);
    const QRectF outline(from.left() + (to.left() - from.left()) * t, rect.top() - reach,
                         from.width() + (to.width() - from.width()) * t, rect.height() + 2 * reach);
    const Theme& theme = m_sketch.theme();
    m_sketch.add(Box{outline, {}, theme.tint(theme.ink, shrinking ? 1 : t), reach, metrics::boldStroke, true});
}

} // namespace coalescope
