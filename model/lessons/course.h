#pragma once

#include "model/lessons/lesson.h"

namespace coalescope {

/// The lessons that ship with the program, in the order to take them.
const std::vector<Lesson>& builtInLessons();
/// Null if there is none.
const Lesson* findLesson(std::string_view id);

/// The pages of the course that stand on their own.
std::vector<const LessonPage*> builtInExamples();
/// Throws InputError.
const Scenario& exampleNamed(std::string_view id);

} // namespace coalescope
