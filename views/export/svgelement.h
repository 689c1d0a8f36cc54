#pragma once

#include "views/scene/scene.h"

#include <QColor>
#include <QString>

#include <utility>
#include <vector>

namespace coalescope {

/// A shape as SVG has it. Its colours stand apart, since they change with the reader's scheme.
struct SvgElement {
    const char* name = "";
    std::vector<std::pair<const char*, QString>> attributes = {};
    QString text = {};
};

/// An invalid colour is not drawn.
struct ShapeColours {
    QColor fill;
    QColor stroke;
};

SvgElement svgElementOf(const Shape& shape);
ShapeColours coloursOf(const Shape& shape);
/// The font of a picture's labels, with fallbacks.
QString svgFontFamily();
/// XML has no way to write most control characters.
QString xmlSafe(QString text);

} // namespace coalescope
