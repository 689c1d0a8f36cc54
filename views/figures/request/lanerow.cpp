#include "views/figures/request/lanerow.h"

#include "model/text/wording.h"

namespace coalescope {
namespace {

bool isRun(LaneMask lanes)
{
    return lanes == laneRun(firstLane(lanes), laneCount(lanes));
}

} // namespace

LaneRow::LaneRow(const Picture& picture, const Moment& moment, const QRectF& room)
    : m_picture(picture)
    , m_moment(moment)
    , m_top(room.top())
{
    const int first = firstLane(picture.drawnLanes);
    const int lanes = std::min(lastLane(picture.drawnLanes) + 1, picture.service.warpSize) - first;
    const LaneGroups& groups = groupsOf(picture.service);
    for (int lane = first; lane < first + lanes; ++lane) {
        const auto group = static_cast<int>(
            std::find_if(groups.begin(), groups.end(), [&](LaneMask mask) { return mask & laneBit(lane); })
            - groups.begin());
        if (m_runs.empty() || m_runs.back().second != group)
            m_runs.emplace_back(0, group);
        m_runs.back().first |= laneBit(lane);
    }

    const bool bricks = room.width() / lanes < metrics::narrowestLane;
    const qreal parting
        = bricks || m_runs.size() > 8 ? 0 : metrics::space * moment.progressOf(AnimationStep::Kind::Split);
    const qreal pitch = (room.width() - parting * static_cast<qreal>(m_runs.size() - 1)) / (lanes + (bricks ? 1 : 0));
    const qreal top = m_top + (groups.size() > 1 ? metrics::textLine + metrics::gap : 0);
    const qreal height = bricks ? metrics::textLine : metrics::laneHeight;
    qreal inset = bricks ? 1.5 * metrics::hair : metrics::hair;
    if (pitch < metrics::space)
        inset = metrics::hair / 2;
    for (std::size_t run = 0; run < m_runs.size(); ++run) {
        for (int lane : Lanes(m_runs[run].first)) {
            const qreal left = room.left() + (lane - first) * pitch + static_cast<qreal>(run) * parting;
            const qreal drop = bricks && lane % 2 ? height + 2 * metrics::hair : 0;
            m_chips[static_cast<std::size_t>(lane)]
                = {left + inset, top + drop, (bricks ? 2 : 1) * pitch - 2 * inset, height};
        }
    }
    m_bottom = top + height + (bricks ? height + 2 * metrics::hair : 0);
    m_overlap = bricks ? pitch - 2 * inset : 0;
}

void LaneRow::draw(Sketch& sketch, const LaneColours& colours, const PictureState& frame) const
{
    const Theme& theme = sketch.theme();
    sketch.beginPart("lanes");
    drawGroups(sketch);
    const LaneMask active = m_picture.service.request.addressingLanes();
    const qreal coloured = frame.hideCost ? 0 : m_moment.progressOf(AnimationStep::Kind::Reach);
    for (int lane = 0; lane < m_picture.service.warpSize; ++lane) {
        const QRectF rect = chip(lane);
        if (rect.isNull())
            continue;
        QColor ink = theme.muted;
        if (active & laneBit(lane)) {
            const qreal strength = m_moment.strength(laneBit(lane));
            const QColor colour = mixed(theme.muted, colours[static_cast<std::size_t>(lane)], coloured);
            sketch.add(Box{rect, theme.tint(colour, strength), {}, metrics::radius});
            ink = strength > 0.6 ? theme.onColour : theme.ink;
        } else {
            sketch.add(Box{rect, theme.paper, theme.idle, metrics::radius, metrics::hair, true});
        }
        if (frame.selected & laneBit(lane))
            sketch.add(Box{rect, {}, theme.ink, metrics::radius, metrics::boldStroke});
        if (m_picture.service.warpSize > 10
            && rect.width() < textWidth("48", type::chip.sized(type::smallest)) + metrics::hair)
            sketch.fitUpright(rect, QString::number(lane), type::chip, ink);
        else
            sketch.fit(rect, {QString::number(lane)}, type::chip, ink, type::smallest);
        sketch.mark({Hotspot::Kind::Lane, rect.adjusted(-metrics::hair, 0, metrics::hair, 0), laneBit(lane), lane});
    }
}

void LaneRow::drawArrow(Sketch& sketch, int lane, const QPointF& target, const QColor& colour,
                        const PictureState& frame, qreal grown) const
{
    if (grown <= 0 || !(m_picture.drawnLanes & laneBit(lane)) || (frame.drag && frame.drag->lane == lane))
        return;
    const QColor shade
        = sketch.theme().tint(frame.hideCost ? sketch.theme().muted : colour, m_moment.strength(laneBit(lane)));
    const qreal width = frame.hovered == laneBit(lane) ? metrics::boldStroke : metrics::stroke;
    if (chip(lane).bottom() < m_bottom - metrics::hair)
        sketch.line({port(lane).x(), chip(lane).bottom()}, port(lane), shade, metrics::hair);
    sketch.arrow(port(lane), target, shade, width, grown);
}

void LaneRow::drawGroups(Sketch& sketch) const
{
    const LaneGroups& groups = groupsOf(m_picture.service);
    const qreal shown = m_moment.progressOf(AnimationStep::Kind::Split);
    if (groups.size() < 2 || shown <= 0)
        return;
    const bool matrices = m_picture.service.request.instruction.matrices;
    const QString noun = matrices ? "matrix" : qt(groupNoun(groups, m_picture.service.warpSize));
    const qreal y = m_top + metrics::textLine - metrics::hair;
    for (const auto& [lanes, group] : m_runs) {
        const QColor colour = sketch.theme().tint(sketch.theme().muted, shown);
        const qreal overlap = m_overlap / 2 + 2 * metrics::hair;
        const qreal left = chip(firstLane(lanes)).left() + overlap;
        const qreal right = chip(lastLane(lanes)).right() - overlap;
        sketch.bracket({left, y}, {right, y}, {0, metrics::gap - metrics::hair}, colour);
        const LaneMask members = groups[static_cast<std::size_t>(group)];
        const QString name = isRun(members) ? QString::number(group) : groupName(groups, group);
        const QRectF room(left, m_top, right - left, metrics::textLine - metrics::hair);
        sketch.fit(room, {isRun(members) ? noun + ' ' + name : name, name}, type::fine, colour, type::fine.size);
        sketch.mark(
            {.kind = Hotspot::Kind::Note,
             .rect = room,
             .lanes = members,
             .note = QString("%1 %2: %3").arg(qt(capitalized(noun.toStdString())), name, qt(laneList(members)))});
    }
}

QString groupName(const LaneGroups& groups, int group)
{
    const LaneMask lanes = groups[static_cast<std::size_t>(group)];
    return isRun(lanes) ? qt(laneNumbers(lanes)) : QString(QChar('A' + group % 26));
}

QStringList laneLabels(LaneMask lanes)
{
    if (laneCount(lanes) == 1)
        return {QString::number(firstLane(lanes))};
    return {qt(laneNumbers(lanes)), QString("×%1").arg(laneCount(lanes))};
}

} // namespace coalescope
