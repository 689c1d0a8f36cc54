#pragma once

#include "model/explain/diagnosis.h"
#include "model/explain/steps.h"
#include "model/scenario/framing.h"
#include "model/workloads/arrayshape.h"
#include "model/workloads/shown.h"

#include <QPointF>
#include <QString>

#include <limits>
#include <memory>

namespace coalescope {

struct TileGrids;

/// One request on one GPU, ready to draw.
struct Picture {
    Picture(const Architecture& gpu, Shown shown, bool hex);

    Shown shown;
    QString role; ///< in a comparison: "Before"
    QString setting; ///< its GPU, in words
    bool isAfter = false; ///< as in Exhibit
    bool isOtherAccess = false; ///< the same
    Service service;
    Diagnosis diagnosis;
    std::vector<AnimationStep> steps;
    std::shared_ptr<const TileGrids> tileGrids; ///< for a request of a tile
    bool hex = false;
    LaneMask drawnLanes = ~LaneMask{0};
    std::optional<NumberRange> drawnBytes; ///< from the origin
    std::optional<ArrayShape> axisArray; ///< if the axis counts its elements

    /// Names its pane.
    QString heading() const { return role.isEmpty() ? setting : role + " · " + setting; }
    QString address(Address at) const;
    /// The same as the axis has it.
    QString axisText(Address at) const;
    QString axisDistance(std::int64_t bytes) const;
    bool drawsAnyOf(Address address, int bytes) const;
    /// Draws only a part. Returns false, and changes nothing, if no lane is left in it.
    bool narrowTo(const std::optional<NumberRange>& lanes, const std::optional<NumberRange>& bytes);
    /// "lanes 0–7 of 32 are drawn"; empty if all is.
    QString narrowingText() const;
    int lastStep() const { return static_cast<int>(steps.size()) - 1; }
};

/// A lane's arrow in the user's hand.
struct LaneDrag {
    int lane = 0;
    QPointF at;
    int pane = 0;
};

/// All that a picture depends on besides the request, the theme and the size.
struct PictureState {
    /// In steps. At a whole number that step is complete; just below it, the step is under way.
    double time = std::numeric_limits<double>::infinity();
    LaneMask hovered = 0;
    LaneMask selected = 0;
    bool allRows = false; ///< never fold rows to fit the height
    bool blank = false; ///< only the lanes and the empty memory, for a student to fill in
    bool hideCost = false; ///< no words or colours that give the count away
    std::optional<LaneDrag> drag;
    std::optional<int> thread; ///< of the block: the one under the pointer. In a tile it is a piece
};

/// A picture at a moment of its animation.
class Moment {
public:
    Moment(const Picture& picture, const PictureState& frame);

    const AnimationStep& step() const { return m_picture.steps[static_cast<std::size_t>(m_step)]; }
    /// How far the current step has come, eased, from 0 to 1.
    qreal progress() const { return m_progress; }
    /// How far the first step of this kind has come; 0 if there is none.
    qreal progressOf(AnimationStep::Kind kind) const;
    /// How far this transfer or wavefront has been served.
    qreal served(int index) const;
    /// The strength of whatever belongs to these lanes: less than 1 while others are in the spotlight.
    qreal strength(LaneMask lanes) const;
    /// The hovered lanes, or else the selected ones.
    LaneMask pointedAt() const { return m_hovered; }
    /// The lanes pointed at, or else those of the current step.
    LaneMask spotlight() const { return m_hovered ? m_hovered : step().lanes; }

private:
    qreal progressOfStep(int index) const;

    const Picture& m_picture;
    LaneMask m_hovered;
    int m_step;
    qreal m_progress;
};

} // namespace coalescope
