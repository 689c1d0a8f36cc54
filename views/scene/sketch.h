#pragma once

#include "views/scene/qttext.h"
#include "views/scene/scene.h"

#include <QStringList>

namespace coalescope {

/// Shortens text with an ellipsis until it fits.
QString elided(const QString& text, const TextStyle& style, qreal width);
QStringList wrapped(const QString& text, const TextStyle& style, qreal width);

/// A scene being drawn, with the strokes that the diagrams share.
class Sketch {
public:
    static constexpr qreal lineSpacing = 1.4;

    explicit Sketch(const Theme& theme);

    const Theme& theme() const { return *m_theme; }
    Scene& scene() { return m_scene; }

    void add(Shape shape) { m_scene.shapes.push_back(std::move(shape)); }
    void beginPart(const QString& name) { m_scene.beginPart(name); }
    void mark(Hotspot spot) { m_scene.hotspots.push_back(std::move(spot)); }
    void line(const QPointF& from, const QPointF& to, const QColor& colour, qreal width = metrics::hair,
              bool dashed = false);
    /// Tinted and hatched, at a strength from 0 to 1.
    void waste(const QRectF& rect, qreal strength = 1);
    /// An S-shaped arrow that leaves and arrives vertically, drawn up to the fraction `grown`.
    void arrow(const QPointF& from, const QPointF& to, const QColor& colour, qreal width, qreal grown = 1);
    /// A line from `from` to `to` whose ends turn by `hook`.
    void bracket(const QPointF& from, const QPointF& to, const QPointF& hook, const QColor& colour);

    /// `middle` is at half the height of the capitals. Returns the text's width.
    qreal text(const QPointF& middle, const QString& text, const TextStyle& style, const QColor& colour,
               Label::Align align = Label::Align::Left);
    /// Centres the first of `choices` that fits, at down to `smallest` pixels. Returns whether one did.
    bool fit(const QRectF& room, const QStringList& choices, const TextStyle& style, const QColor& colour,
             int smallest = type::smallest + 1);
    /// The same for one string, turned to read from bottom to top.
    bool fitUpright(const QRectF& room, const QString& text, const TextStyle& style, const QColor& colour);
    /// Returns the height used.
    qreal paragraph(const QRectF& room, const QString& text, const TextStyle& style, const QColor& colour);

private:
    const Theme* m_theme;
    Scene m_scene;
};

} // namespace coalescope
