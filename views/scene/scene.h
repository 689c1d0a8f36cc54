// A scene is a list of shapes and labels, with the hotspots that the mouse can point at. Figures make scenes with a
// Sketch, and know nothing of windows or files. The screen and the exporters draw the same list, so a figure looks as
// it did on the screen.

#pragma once

#include "model/memory/request.h"
#include "views/scene/theme.h"

#include <QLineF>
#include <QPolygonF>
#include <QRectF>

#include <optional>
#include <variant>
#include <vector>

namespace coalescope {

// An invalid colour means that this part is not drawn.

struct Box {
    QRectF rect;
    QColor fill;
    QColor stroke;
    qreal radius = 0;
    qreal strokeWidth = metrics::hair;
    bool dashed = false;
};

/// Diagonal lines over a rectangle.
struct Hatch {
    QRectF rect;
    QColor colour;
};

/// Straight segments, or a filled polygon.
struct Polyline {
    QPolygonF points;
    QColor stroke;
    qreal strokeWidth = metrics::hair;
    bool dashed = false;
    QColor fill;
};

/// A cubic Bézier curve.
struct Curve {
    std::array<QPointF, 4> points;
    QColor stroke;
    qreal strokeWidth = metrics::stroke;
};

struct Label {
    enum class Align { Left, Centre, Right };

    QPointF anchor; ///< on the baseline
    QString text;
    TextStyle style;
    QColor colour;
    Align align = Align::Left;
    bool upright = false; ///< turned to read from bottom to top

    /// How far before the anchor the text starts.
    qreal lead() const;
    /// From the baseline to the top of the capitals.
    QRectF bounds() const;
};

using Shape = std::variant<Box, Hatch, Polyline, Curve, Label>;

/// A region that stands for something.
struct Hotspot {
    enum class Kind { Lane, Memory, Transfer, Bank, Visit, Wavefront, Fold, Note, Element, Thread, Block, Piece };

    Kind kind = Kind::Lane;
    QRectF rect;
    LaneMask lanes = 0; ///< its partners
    int index = 0; ///< of the lane, transfer, bank, wavefront or thread; for an Element, of its array; a Piece's key
    Address address = 0; ///< at its left edge; for a Block, its index in the grid
    int bytes = 0; ///< of memory that it spans
    int pane = 0;
    QString note;

    /// The address under `x`, rounded down to a multiple of `width`.
    Address addressAt(qreal x, int width) const;
};

/// A name for the shapes from here to the next part, which an SVG keeps as a group.
struct ScenePart {
    std::size_t firstShape = 0;
    QString name;
    std::optional<int> pane; ///< nothing for what all panes share
};

/// A picture as plain shapes, in painting order. The screen and every file format draw exactly this.
struct Scene {
    QSizeF size;
    QColor background;
    QString title;
    QString description; ///< alternative text
    std::vector<Shape> shapes;
    std::vector<Hotspot> hotspots;
    std::vector<ScenePart> parts = {};

    void beginPart(const QString& name, std::optional<int> pane = 0) { parts.push_back({shapes.size(), name, pane}); }

    /// The topmost one, or null.
    const Hotspot* hotspotAt(const QPointF& point) const;
    /// Adds all of `other`, moved by `offset`.
    void append(const Scene& other, const QPointF& offset, int pane = 0);
    /// Moves down all that starts below `y`.
    void insertGap(qreal y, qreal height);
    /// From the top down: a height within each band that no shape reaches into.
    std::vector<qreal> seams() const;
};

QRectF boundsOf(const Shape& shape);

/// The lines of a hatch, cut to its rectangle. Neighbouring hatches line up.
std::vector<QLineF> hatchLines(const QRectF& rect);

} // namespace coalescope
