#pragma once

#include "model/lessons/lesson.h"

namespace coalescope {

/// Lessons that belong together.
struct CourseUnit {
    struct Entry {
        std::string lesson; ///< its id
        int minutes = 0;
    };

    std::string title;
    std::string aim;
    std::vector<Entry> entries;
    bool isFirstLecture = false;

    int minutes() const;
};

const std::vector<CourseUnit>& courseUnits();

/// The lessons that ship with the program, in the order to take them.
const std::vector<Lesson>& builtInLessons();
/// Null if there is none.
const Lesson* findLesson(std::string_view id);

/// The pages of the course that stand on their own.
std::vector<const LessonPage*> builtInExamples();
/// Throws InputError.
const Scenario& exampleNamed(std::string_view id);

} // namespace coalescope
