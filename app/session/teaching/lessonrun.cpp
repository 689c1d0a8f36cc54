#include "app/session/teaching/lessonrun.h"

#include "app/session/document/workspace.h"
#include "app/session/teaching/lessonprogress.h"
#include "model/lessons/course.h"
#include "model/lessons/quantity.h"
#include "model/lessons/typedanswer.h"
#include "views/scene/qttext.h"

#include <QScopedValueRollback>
#include <QString>

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace coalescope {

namespace {

/// A teacher's changed copy keeps the id, and is no part of the course.
const Lesson* inCourse(const Lesson& lesson)
{
    const Lesson* builtIn = findLesson(lesson.id);
    return builtIn && *builtIn == lesson ? builtIn : nullptr;
}

int rightChoiceOf(const LessonPage& page)
{
    return static_cast<int>(std::find_if(page.choices.begin(), page.choices.end(), std::mem_fn(&Choice::isRight))
                            - page.choices.begin());
}

} // namespace

LessonRun::LessonRun(Workspace& workspace)
    : m_workspace(workspace)
{
    connect(&workspace.view, &ViewState::styleChanged, this, &LessonRun::changed);
    connect(&workspace.evaluator, &Evaluator::backgroundStarted, this, &LessonRun::judge);
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, [this] {
        if (m_lesson && !page().challenge.empty() && m_workspace.evaluator.error()) {
            m_judgeJob.cancel();
            setStatus("Not yet. The input has an error.");
        }
    });
    connect(&workspace.document, &Document::changed, this, &LessonRun::keepAttempt);
    // What the user opens or saves is no page of a lesson, to be left behind at the next turn. Homework is never left
    // behind, so it goes on.
    connect(&workspace.document, &Document::pathSet, this, [this] {
        if (!m_homework)
            stop();
    });
    connect(&workspace.document, &Document::replaced, this, [this] {
        if (!m_turning)
            stop();
    });
    for (LatestJob* job : {&m_wordsJob, &m_judgeJob}) {
        connect(job, &LatestJob::failed, this,
                [this](const InputError& error) { setStatus("This page cannot be computed: " + qt(error.cause())); });
    }
}

void LessonRun::start(Lesson lesson, std::optional<int> page)
{
    const LessonProgress progress = progressOf(lesson);
    const bool isFirst = !m_lesson;
    m_page = page.value_or(progress.finished ? 0 : progress.page);
    m_lesson = std::move(lesson);
    m_homework.reset();
    if (m_lesson->isAssignment) {
        m_homework = std::make_unique<Homework>(*m_lesson);
        connect(m_homework.get(), &Homework::couldNotKeep, this, [this](const QString& why) {
            emit m_workspace.view.message("Your work could not be kept, so save the hand-in before you close: " + why);
        });
    }
    if (isFirst)
        emit runningChanged(true);
    openPage(isFirst);
}

void LessonRun::stop()
{
    if (!std::exchange(m_lesson, std::nullopt))
        return;
    m_homework.reset();
    m_wordsJob.cancel();
    m_judgeJob.cancel();
    m_workspace.view.setFixesHidden(false);
    m_workspace.view.setCostHidden(false);
    emit runningChanged(false);
}

const Lesson* LessonRun::nextLesson() const
{
    const Lesson* builtIn = inCourse(*m_lesson);
    return builtIn && builtIn != &builtInLessons().back() ? builtIn + 1 : nullptr;
}

const Lesson* LessonRun::previousLesson() const
{
    const Lesson* builtIn = inCourse(*m_lesson);
    return builtIn && builtIn != &builtInLessons().front() ? builtIn - 1 : nullptr;
}

void LessonRun::resetPage()
{
    if (m_homework && !page().challenge.empty())
        m_homework->setWork(m_page, {});
    openPage(false);
}

void LessonRun::typeAnswer(const QString& answer)
{
    if (m_homework)
        m_homework->setWork(m_page, {answer.trimmed().toStdString()});
}

void LessonRun::continueFrom(const HandIn& handIn)
{
    if (handIn.assignment != m_homework->handIn().assignment)
        throw InputError("it answers another assignment, or another version of this one");
    std::map<int, Work> taken = handIn.work;
    for (auto& [index, work] : taken) {
        if (index >= std::ssize(m_lesson->pages))
            throw InputError("it answers a page that the assignment does not have");
        if (!work.sliders.empty())
            work = {.scenario = attemptOf(m_lesson->pages[static_cast<std::size_t>(index)], work)};
    }
    // What was done here stays.
    for (const auto& [index, work] : taken) {
        if (m_homework->workOn(index) == Work())
            m_homework->setWork(index, work);
    }
    if (m_homework->handIn().name.empty())
        m_homework->setName(qt(handIn.name));
    openPage(false);
}

void LessonRun::keepAttempt()
{
    if (!m_homework || m_turning || page().challenge.empty())
        return;
    // Undo may lead back to another page, and a look at another tab or GPU is no attempt either.
    const Scenario attempt = selfContained(m_workspace.document.scenario());
    if (m_workspace.document.undoStack().index() < m_firstEdit || attempt.input.kind != page().scenario.input.kind
        || attempt.gpu != page().scenario.gpu)
        return;
    m_homework->setWork(m_page, attempt.input == page().scenario.input ? Work() : Work{.scenario = attempt});
}

bool LessonRun::turnPage(int direction)
{
    if (!m_lesson)
        return false;
    if (m_page + direction < 0) {
        const Lesson* previous = previousLesson();
        if (previous)
            start(*previous, static_cast<int>(previous->pages.size()) - 1);
        return previous != nullptr;
    }
    if (m_page + direction < std::ssize(m_lesson->pages)) {
        m_page += direction;
        openPage(false);
        return true;
    }
    rememberProgress(*m_lesson, {0, true});
    const Lesson* next = nextLesson();
    if (next)
        start(*next, 0);
    return next != nullptr;
}

void LessonRun::showSolution()
{
    m_workspace.document.apply(
        {"Show a solution", [this](Scenario& scenario) { scenario = page().solution.value_or(scenario); }});
}

void LessonRun::choose(int index)
{
    if (!m_lesson || index < 0 || index >= std::ssize(page().choices))
        return;
    m_chosen = index;
    if (m_homework)
        m_homework->setWork(m_page, {.choice = index});
    if (page().choices[static_cast<std::size_t>(index)].isRight)
        m_workspace.view.setCostHidden(false);
    emit changed();
}

void LessonRun::openPage(bool isFirst)
{
    const QScopedValueRollback turning(m_turning, true);
    rememberProgress(*m_lesson, {m_page, progressOf(*m_lesson).finished});
    m_words.reset();
    const Work work = m_homework ? m_homework->workOn(m_page) : Work();
    m_chosen = work.choice;
    m_status.clear();
    m_judgeJob.cancel();
    emit pageOpened();

    m_workspace.view.setSelected(0);
    m_workspace.view.setAllParts(false);
    m_workspace.view.setFixesHidden(!page().challenge.empty() && !page().offersFixes);
    m_workspace.view.setCostHidden(!page().question.empty());
    // Undo brings back what the student did on the page before.
    Document& document = m_workspace.document;
    if (m_homework)
        document.letGoOfFile();
    if (!isFirst && document.undoStack().count() > 0)
        document.moveOn("Turn the page", work.scenario.value_or(page().scenario));
    else
        document.reset(work.scenario.value_or(page().scenario));
    m_firstEdit = document.undoStack().index();
    emit changed();
    fillInWords();
    emit pageShown();
}

void LessonRun::fillInWords()
{
    const auto fill = [this, shown = page(), hasAnswers = !m_lesson->isAssignment](const Job& job,
                                                                                   const LatestJob::Post& post) {
        const auto filled = [&](const std::string& text) { return qt(filledText(text, shown.scenario, {job.cancel})); };
        Words words{filled(shown.text), filled(shown.question + shown.challenge), filled(shown.explanation),
                    filled(shown.notes)};
        for (const Choice& choice : shown.choices)
            words.choices.push_back({filled(choice.text), filled(choice.why)});
        if (!shown.question.empty() && hasAnswers)
            words.answerText = qt(answerOf(shown, {job.cancel}));
        if (!shown.quantity.empty())
            words.answer = evaluateQuantity(shown.scenario, shown.quantity, {job.cancel});
        post([this, words, spotlit = spotlitLanes(shown, {job.cancel})] {
            m_words = words;
            if (spotlit)
                m_workspace.view.setSelected(spotlit);
            emit changed();
            judge();
        });
    };
    // Most pages take less than this, and then they never show without their text.
    m_wordsJob.start(fill, std::chrono::milliseconds(100));
}

bool LessonRun::awaitsAnswer() const
{
    return !page().question.empty() && (m_workspace.view.costHidden() || m_homework);
}

QString LessonRun::feedback(const QString& guess) const
{
    if (m_homework && page().choices.empty() && !page().question.empty() && !guess.isEmpty()
        && std::ranges::none_of(guess, [](QChar c) { return c.isDigit(); }))
        return "Answer with one number, in digits.";
    if (!m_words || page().question.empty() || m_homework)
        return m_status;
    if (m_chosen && !page().choices[static_cast<std::size_t>(*m_chosen)].isRight) {
        const ChoiceWords& choice = m_words->choices.at(static_cast<std::size_t>(*m_chosen));
        return "Not quite. " + choice.why;
    }
    if (awaitsAnswer())
        return {};
    if (!page().choices.empty())
        return (m_chosen ? "Right. " : "The answer is " + QString(QChar('A' + rightChoiceOf(page()))) + ". ")
            + m_words->explanation;

    QString opening = "Not " + guess + ", but ";
    if (!guess.isEmpty() && !numberIn(guess.toStdString(), page().quantity))
        opening = "That is not one number. The answer is ";
    else if (answerMatches(guess.toStdString(), page().quantity, m_words->answer))
        opening = "Right: ";
    else if (guess.isEmpty())
        opening = "The answer is ";
    // "8. 4 would do" would read as one number.
    const QString& explanation = m_words->explanation;
    const bool numberFollows = !explanation.isEmpty() && explanation.front().isDigit();
    return opening + m_words->answerText + (numberFollows ? "; " : ". ") + explanation;
}

void LessonRun::judge()
{
    if (!m_lesson || !m_words || page().challenge.empty() || !m_workspace.evaluator.current())
        return;
    m_judgeJob.start([this, shown = page(), attempt = m_workspace.evaluator.scenario()](const Job& job,
                                                                                        const LatestJob::Post& post) {
        post([this, attempt, result = judgeChallenge(shown, attempt, {job.cancel})] {
            if (result.met && m_homework && attempt.input.kind != page().scenario.input.kind)
                m_homework->setWork(m_page, {.scenario = selfContained(attempt)});
            if (result.met)
                m_workspace.view.setFixesHidden(false);
            setStatus(result.met ? "Solved. " + m_words->explanation : "Not yet. " + qt(result.status));
        });
    });
}

void LessonRun::setStatus(const QString& status)
{
    m_status = status;
    emit changed();
}

} // namespace coalescope
