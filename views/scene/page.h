#pragma once

#include "views/scene/sketch.h"

#include <functional>

namespace coalescope {

/// What goes around a diagram.
struct FigureParts {
    bool title = true;
    bool numbers = true;
    bool legend = true;
    bool caption = true;
    bool stepNumber = false;
    QString titleText; ///< in place of the verdict
    qreal reservedWidth = 0; ///< kept free beside the headline
    bool maps = true; ///< of the grid and the block, in the launch view

    bool operator==(const FigureParts&) const = default;
};

struct LegendItem {
    enum class Swatch { Filled, Hatched, Outlined, Dot, None };

    Swatch swatch = Swatch::Filled;
    QColor colour;
    QString text;
};

struct PageText {
    QString headline;
    QString detail;
    std::vector<LegendItem> legend;
    QString description;
};

class Sketch;

/// Whether a body of this width is for a column of print or a phone, where type is smaller and lines wrap.
inline bool isNarrow(qreal width)
{
    return width < metrics::narrowestScene - 2 * metrics::margin;
}

/// What a page of this width leaves for its body.
qreal bodyWidthOf(qreal pageWidth);

/// A pane's name and a detail, on as many lines as they need. Returns the height.
qreal drawWrappedHeading(Sketch& sketch, const QString& name, const QColor& colour, const QString& detail, qreal width);

/// Puts a headline above a body and a legend below it. The scene has the width of `room`, and fills its height where
/// it can. A room of no height, which the body is then given too, asks for the natural one.
Scene composePage(const PageText& text, const FigureParts& parts, const Theme& theme, const QSizeF& room,
                  const std::function<Scene(const QSizeF& room)>& body);

/// A headline and a paragraph, where there is no picture to show.
Scene composeNotice(const QString& headline, const QString& text, const Theme& theme, const QSizeF& room);

} // namespace coalescope
