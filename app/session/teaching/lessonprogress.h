#pragma once

#include "model/lessons/lesson.h"

namespace coalescope {

/// How far the user has come in a lesson.
struct LessonProgress {
    int page = 0;
    bool finished = false;
};

LessonProgress progressOf(const Lesson& lesson);
void rememberProgress(const Lesson& lesson, const LessonProgress& progress);

} // namespace coalescope
