#pragma once

// Homework. A teacher's lesson becomes an assignment, which has no answers in it. A student's work on that is a
// hand-in, and grading.h judges hand-ins against the lesson. A hand-in holds no score.

#include "model/lessons/lesson.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace coalescope {

/// The same pages without answers, solutions, explanations, notes, and what is written on a question's picture. Throws
/// InputError if it has no task.
Lesson assignmentOf(Lesson lesson);

/// Tells one set of tasks from another. It is the same for a lesson and its assignment, whatever their points and the
/// spaces in their words.
std::string fingerprintOf(const Lesson& lesson);

/// What a student did on one page. At most one member is set.
struct Work {
    std::string answer = {}; ///< as typed
    std::optional<int> choice = {};
    std::optional<Scenario> scenario = {}; ///< an attempt at a challenge
    std::map<std::string, std::int64_t> sliders = {}; ///< an attempt that was made on a web page

    bool operator==(const Work&) const = default;
};

/// The page's scenario as the work leaves it. Throws InputError if it sets a slider that the page does not have.
Scenario attemptOf(const LessonPage& page, const Work& work);

struct HandIn {
    std::string assignment; ///< its fingerprint
    std::string title;
    std::string name;
    std::map<int, Work> work; ///< by page, from 0

    bool operator==(const HandIn&) const = default;
};

constexpr std::string_view handInFormat = "coalescope-hand-in";
constexpr int handInVersion = 1;
constexpr std::size_t longestStudentName = 200;

/// Paths in it are dropped. Throws InputError.
HandIn readHandIn(std::string_view text);
std::string writeHandIn(const HandIn& handIn);

} // namespace coalescope
