#pragma once

// The files that go between a teacher and a class. Each function asks where to save, says why if it fails, and returns
// the path that it wrote, or nothing.

#include "model/lessons/grading.h"

#include <QString>

namespace coalescope {

class Prompts;

/// The students' copy of a lesson.
QString saveAssignment(const Lesson& lesson, Prompts& prompts);
/// It needs the student's name, and asks first if tasks are left open.
QString saveHandIn(const HandIn& handIn, const Lesson& assignment, Prompts& prompts);
QString saveGrades(const Gradebook& book, Prompts& prompts);

} // namespace coalescope
