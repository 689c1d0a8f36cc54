// A lesson is a list of pages, each a scenario with a few words. The numbers in those words name quantities
// (quantity.h), which the model computes, so a lesson cannot teach a number that the picture does not show.

#pragma once

#include "model/inputs/trace/bytes/input.h"
#include "model/scenario/scenario.h"
#include "model/support/job.h"

#include <array>

namespace coalescope {

constexpr std::string_view lessonFormat = "coalescope-lesson";
constexpr int lessonVersion = 2; ///< it added choices, notes, spotlights and assignments

constexpr int mostLessonPages = 200;
constexpr int mostChoices = 6;
constexpr int mostPointsOfTask = 1000;

struct Goal {
    std::string quantity;
    bool atMost = true;
    std::int64_t value = 0;

    bool operator==(const Goal&) const = default;
};

/// One of the answers that a question offers.
struct Choice {
    std::string text;
    bool isRight = false;
    std::string why; ///< what to tell a student who picks it

    bool operator==(const Choice&) const = default;
};

/// What stands out in a page's picture.
struct Spotlight {
    enum class Kind { Lane, Bank };

    Kind kind = Kind::Lane;
    int index = 0;

    bool operator==(const Spotlight&) const = default;
};

inline constexpr std::array spotlightNames{"lane", "bank"};

/// A live scenario with a few words, and perhaps a question or a challenge.
struct LessonPage {
    std::string example; ///< its id among the examples, if it is one
    std::string title;
    std::string text;
    Scenario scenario;

    std::string question; ///< the cost stays hidden until it is answered
    std::string quantity; ///< the answer to the question, unless it has choices
    std::string challenge;
    std::vector<Goal> goals;
    std::optional<Scenario> solution; ///< one way to meet the goals
    std::string explanation; ///< shown after the answer, or once the goals are met
    std::vector<Choice> choices;
    std::string notes; ///< for the speaker
    std::optional<Spotlight> spotlight;
    bool offersFixes = false; ///< even before its challenge is met
    /// Whether an attempt at the challenge must compute what the page's kernel does. Nothing: if the solution does.
    std::optional<bool> keepsResult;
    std::optional<int> points = {};

    bool hasTask() const { return !question.empty() || !challenge.empty(); }
    int worth() const { return points.value_or(1); }

    bool operator==(const LessonPage&) const = default;
};

struct Lesson {
    std::string id;
    std::string title;
    std::string summary;
    std::vector<LessonPage> pages;
    bool isAssignment = false; ///< the students' copy, which has no answers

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

/// The lanes in a page's spotlight. Throws InputError and Cancelled.
LaneMask spotlitLanes(const LessonPage& page, const Job& job = {});

/// The right answer to a page's question, in words. Throws InputError and Cancelled.
std::string answerOf(const LessonPage& page, const Job& job = {});

/// What the attempt lacks of the page's goals, in sentences. Throws InputError and Cancelled.
std::string unmetGoals(const LessonPage& page, const Scenario& attempt, const Job& job = {});

struct ChallengeResult {
    bool met = false;
    std::string status; ///< what the attempt still lacks
};

/// An attempt must run on the page's GPU and touch as many elements, so that deleting the access does not win.
/// Throws InputError and Cancelled.
ChallengeResult judgeChallenge(const LessonPage& page, const Scenario& attempt, const Job& job = {});

} // namespace coalescope
