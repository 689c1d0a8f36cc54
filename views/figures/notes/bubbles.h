#pragma once

// A callout is a bubble of text with a line to its target. The bubble goes where nothing is drawn, as near as can be
// and so that its line misses the labels. Where that is too far, the picture is parted to make room.

#include "views/scene/scene.h"

#include <QRectF>
#include <QString>

#include <optional>

namespace coalescope {

struct SceneGap {
    qreal y = 0;
    qreal height = 0;
};

/// Returns the gap that it has inserted, if it needed one.
std::optional<SceneGap> addBubble(Scene& scene, QRectF target, const QString& text, const Theme& theme);

} // namespace coalescope
