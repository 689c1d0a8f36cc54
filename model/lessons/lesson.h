// A lesson is a list of pages, each a scenario with a few words. The numbers in those words name quantities
// (quantity.h), which the model computes, so a lesson cannot teach a number that the picture does not show.

#pragma once

#include "model/inputs/trace/bytes/input.h"
#include "model/scenario/scenario.h"
#include "model/support/job.h"

namespace coalescope {

constexpr std::string_view lessonFormat = "coalescope-lesson";
constexpr int lessonVersion = 2; ///< it follows that of the scenarios inside

struct Goal {
    std::string quantity;
    bool atMost = true;
    std::int64_t value = 0;

    bool operator==(const Goal&) const = default;
};

/// A live scenario with a few words, and perhaps a question or a challenge.
struct LessonPage {
    std::string example; ///< its id among the examples, if it is one
    std::string title;
    std::string text;
    Scenario scenario;

    std::string question; ///< the cost stays hidden until it is answered
    std::string quantity; ///< the answer to the question
    std::string challenge;
    std::vector<Goal> goals;
    std::optional<Scenario> solution; ///< one way to meet the goals
    std::string explanation; ///< shown after the answer, or once the goals are met

    bool operator==(const LessonPage&) const = default;
};

struct Lesson {
    std::string id;
    std::string title;
    std::string summary;
    std::vector<LessonPage> pages;

    bool operator==(const Lesson&) const = default;
};

/// A draft is the builder's own copy: its texts may be too long, and its goals missing or wrong.
enum class LessonState { Finished, Draft };

/// Nothing if the input is no lesson. Throws InputError, naming it.
std::optional<Lesson> openLesson(const Input& input);
/// A lesson stands alone: paths in it are dropped. Throws InputError.
Lesson readLesson(std::string_view text, LessonState state = LessonState::Finished);
std::string writeLesson(const Lesson& lesson);
/// Throws InputError if a finished lesson could not have this page.
void checkLessonPage(const LessonPage& page);

struct ChallengeResult {
    bool met = false;
    std::string status; ///< what the attempt still lacks
};

/// An attempt must run on the page's GPU and touch as many bytes, so that deleting the access does not win.
/// Throws InputError and Cancelled.
ChallengeResult judgeChallenge(const LessonPage& page, const Scenario& attempt, const Job& job = {});
/// Whether a typed answer is the value, give or take how it was written or rounded.
bool answerMatches(std::string_view typed, std::string_view quantity, double value);

} // namespace coalescope
