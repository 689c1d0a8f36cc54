#pragma once

#include "model/lessons/lesson.h"
#include "views/scene/scene.h"

namespace coalescope {

/// A4 pages with a lesson's questions over blank diagrams, then the answer key. Throws InputError if it has none.
std::vector<Scene> composeWorksheet(const Lesson& lesson, const Theme& theme);

} // namespace coalescope
