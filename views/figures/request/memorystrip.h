#pragma once

#include "views/figures/request/diagrams.h"

namespace coalescope {

/// Draws stretches of global or local memory: what is requested, what moves, and what is wasted.
class MemoryStrip {
public:
    /// Bytes that some lanes touch.
    struct Cell {
        Address address = 0;
        int bytes = 0;
        LaneMask lanes = 0;
        int transfer = 0; ///< the first to serve it
    };

    MemoryStrip(Sketch& sketch, const Picture& picture, const PictureState& frame, const Moment& moment);

    const LaneColours& laneColours() const { return m_laneColours; }
    const std::vector<Cell>& cells() const { return m_cells; }
    /// The block size at which the strip is ruled.
    int blockBytes() const { return m_blockBytes; }

    static bool holds(StripRange range, Address address)
    {
        return address - range.first < static_cast<Address>(range.bytes);
    }
    static QRectF span(const QRectF& rect, StripRange range, Address address, int bytes);

    void draw(const QRectF& rect, StripRange range) const;

private:
    void drawEmptyCells(const QRectF& rect, StripRange range) const;
    void drawSegment(const QRectF& rect, StripRange range) const;

    Sketch& m_sketch;
    const Picture& m_picture;
    const PictureState& m_frame;
    const Moment& m_moment;
    std::vector<Cell> m_cells;
    LaneColours m_laneColours;
    int m_blockBytes;
};

} // namespace coalescope
