#pragma once

#include <QString>

namespace coalescope {

constexpr int largestFigureSide = 8000;

/// In CSS pixels, of which 96 make an inch.
struct FigureSize {
    qreal width = 900;
    qreal height = 0; ///< 0: as the content needs
    bool isPrinted = false; ///< it was given in a unit of paper, which the file then states too
};

/// "900", "1280x720", "240pt", "85mm", "8.5cm" or "3.3in". Throws InputError.
FigureSize parseFigureSize(const QString& text);

} // namespace coalescope
