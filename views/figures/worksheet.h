#pragma once

#include "model/lessons/lesson.h"
#include "views/scene/scene.h"

namespace coalescope {

struct WorksheetParts {
    bool tasks = true;
    bool key = true;
};

/// A4 pages with a lesson's questions and challenges, then the answer key. Throws InputError if it has none.
std::vector<Scene> composeWorksheet(const Lesson& lesson, const Theme& theme, WorksheetParts parts = {});

} // namespace coalescope
