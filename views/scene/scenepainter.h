#pragma once

#include "views/scene/scene.h"

class QPainter;

namespace coalescope {

/// Paints the shapes, not the background. Serves the screen, PNG, GIF and PDF.
void paintScene(QPainter& painter, const Scene& scene);

} // namespace coalescope
