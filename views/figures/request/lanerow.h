#pragma once

#include "views/figures/request/picture.h"
#include "views/scene/sketch.h"

namespace coalescope {

using LaneColours = std::array<QColor, maxLanes>;

/// The row of lane chips at the top of every diagram, with brackets over its lane groups.
class LaneRow {
public:
    /// Only the left, top and width of `room` count.
    LaneRow(const Picture& picture, const Moment& moment, const QRectF& room);

    qreal bottom() const { return m_bottom; }
    QRectF chip(int lane) const { return m_chips[static_cast<std::size_t>(lane)]; }
    /// Where the lane's arrow starts.
    QPointF port(int lane) const { return {chip(lane).center().x(), m_bottom}; }

    void draw(Sketch& sketch, const LaneColours& colours, const PictureState& frame) const;
    /// An arrow from a lane to `target`; none for a lane that is being dragged.
    void drawArrow(Sketch& sketch, int lane, const QPointF& target, const QColor& colour, const PictureState& frame,
                   qreal grown) const;

private:
    void drawGroups(Sketch& sketch) const;

    const Picture& m_picture;
    const Moment& m_moment;
    std::vector<std::pair<LaneMask, int>> m_runs; ///< consecutive lanes of one group, and that group
    std::array<QRectF, maxLanes> m_chips;
    qreal m_top;
    qreal m_bottom;
    qreal m_overlap; ///< of neighbours that are laid like bricks
};

/// "0–15" for consecutive lanes; a letter for the groups that are not.
QString groupName(const LaneGroups& groups, int group);
/// Ways to write a set of lanes in a small box, longest first.
QStringList laneLabels(LaneMask lanes);

} // namespace coalescope
