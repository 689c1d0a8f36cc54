#pragma once

#include "views/figures/request/lanerow.h"

namespace coalescope {

/// What every diagram of a request draws from, and on.
class Diagram {
protected:
    Diagram(Sketch& sketch, const Picture& picture, const PictureState& frame)
        : m_sketch(sketch)
        , m_theme(sketch.theme())
        , m_picture(picture)
        , m_service(picture.service)
        , m_frame(frame)
        , m_moment(picture, frame)
    {
    }

    Sketch& m_sketch;
    const Theme& m_theme;
    const Picture& m_picture;
    const Service& m_service;
    const PictureState& m_frame;
    Moment m_moment;
};

/// The bytes that a strip shows.
struct StripRange {
    Address first = 0;
    int bytes = 0;
};

/// The range that holds all these requests in one strip; nothing if they are too far apart for one.
std::optional<StripRange> stripRange(const std::vector<const Picture*>& pictures);

// Each diagram fills the height of `room` as well as it can and returns the height it took, which may be more.
// A room of no height asks for the diagram's natural size.

/// A request that spans a few lines: one strip, with an arrow from every lane.
qreal drawStrip(Sketch& sketch, const Picture& picture, const PictureState& frame, const QRectF& room, StripRange range,
                bool compact);
/// A wider one: a row for each line that it touches.
qreal drawLineRows(Sketch& sketch, const Picture& picture, const PictureState& frame, const QRectF& room);
/// A request of a tile: the tile beside its place in memory.
qreal drawTile(Sketch& sketch, const Picture& picture, const PictureState& frame, const QRectF& room);

/// Shared or constant memory: banks are columns and wavefronts are rows.
qreal drawBanks(Sketch& sketch, const Picture& picture, const PictureState& frame, const QRectF& room);

} // namespace coalescope
