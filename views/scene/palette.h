#pragma once

#include "views/scene/scene.h"

#include <QColor>
#include <QList>
#include <QString>

namespace coalescope {

/// Other colours for the series of a theme.
struct Palette {
    enum class Kind { Standard, ColourBlind, Grey, Own };

    Kind kind = Kind::Standard;
    QList<QColor> colours = {}; ///< the user's own

    Theme appliedTo(Theme::Kind base) const;
};

/// A palette's name, or up to six colours with commas between them. Throws InputError.
Palette parsePalette(const QString& text);

/// Turns each label black or white that could not be read on the user's colour under it.
void keepLabelsLegible(Scene& scene, const Theme& theme);

} // namespace coalescope
