#pragma once

#include "model/analysis/launchreplay.h"
#include "views/figures/request/picture.h"
#include "views/scene/theme.h"

#include <QColor>
#include <QString>

#include <optional>

namespace coalescope {

/// A replay at one moment: the request to speak of, what it costs, and how far its step has come.
struct LaunchMoment {
    using Beat = LaunchReplay::Beat;

    /// An infinite time is the step of the shown request.
    LaunchMoment(const LaunchReplay& played, const PictureState& pictureState, const Theme& colours);

    const LaunchReplay& replay;
    const PictureState& state;
    const Theme& theme;
    int step = 0;
    qreal progress = 1; ///< of the step, eased, from 0 to 1
    const Beat* lead = nullptr; ///< null at a barrier
    std::optional<Service> service; ///< of the lead
    Diagnosis diagnosis;

    /// Whether the lead is in this array.
    bool isIn(int array) const { return lead && lead->issued.array == array; }

    bool showsCost() const { return !state.hideCost && !state.blank; }

    /// The hovered lanes, or else those in the spotlight.
    LaneMask pointedAt() const { return state.hovered ? state.hovered : state.selected; }

    /// The colour of the first of these lanes, paler while others are pointed at.
    QColor colourOf(LaneMask lanes) const;
    QColor inkOn(LaneMask lanes) const;

    /// The followed warp's first request in this array after this step; null if it has none.
    const Beat* nextIn(int array) const;
    /// The request that a lens on this array should hold: the lead, or else the next, or else the last before.
    const Beat* focusIn(int array) const;
    /// "8 sectors".
    QString costOf(const Beat& beat) const;
};

/// The colours of the cells, which the arrays, the memory and the legend share.
struct CellColours {
    explicit CellColours(const Theme& theme);

    QColor plain;
    QColor later;
    QColor written;
    QColor otherWarps;

    /// Deeper for a cell that was read more often.
    QColor read(int times) const;

private:
    const Theme* m_theme;
};

/// What became of one cell before a step.
struct CellHistory {
    int reads = 0; ///< since it was last written
    bool isWritten = false;
    bool isNow = false; ///< another warp touches it in this step
    bool isLater = false;

    void note(const LaunchReplay::Beat& beat, int step);
    /// Invalid for a cell that nothing touches.
    QColor colour(const CellColours& colours) const;
};

/// A lane's colour wherever the launch is drawn.
QColor laneColour(int lane, int warpSize, const Theme& theme);

} // namespace coalescope
