#include "app/session/teaching/lessondraft.h"

#include "app/session/document/prompts.h"
#include "app/session/document/safefile.h"
#include "app/session/document/workspace.h"
#include "app/session/teaching/classfiles.h"
#include "app/session/teaching/goalstext.h"
#include "model/lessons/quantity.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/starters.h"
#include "views/scene/qttext.h"

#include <QByteArray>
#include <QFileInfo>
#include <QRegularExpression>
#include <QRegularExpressionMatch>
#include <QString>

#include <algorithm>
#include <cassert>
#include <optional>

namespace coalescope {

namespace {

/// What to tell the teacher about braces that look like a quantity and are none; empty if there are no such.
QString misspeltQuantity(const Lesson& lesson)
{
    static const QRegularExpression braces(R"(\{[A-Za-z_.]+(@\w+)?\})");
    for (const LessonPage& page : lesson.pages) {
        const QString words = qt(page.text + page.question + page.challenge + page.explanation);
        for (const QRegularExpressionMatch& match : braces.globalMatch(words)) {
            if (placeholdersIn(match.captured().toStdString()).empty())
                return ' ' + match.captured() + " is no quantity, so students will see it as it stands.";
        }
    }
    return {};
}

/// Drops what its task does not use. Throws InputError.
void finishPage(LessonPage& page)
{
    if (!page.question.empty() && page.quantity.empty() && page.choices.empty())
        throw InputError("Write its choices, one to a line, with a star and a space before the right one");
    if (page.challenge.empty())
        page.solution.reset();
    else if (!areReadable(page.goals))
        throw InputError("Write its goals with <=, >= or =, as in: conflicts <= 0, efficiency >= 90");
    checkLessonPage(page);
}

} // namespace

LessonDraft::LessonDraft(Workspace& workspace, Prompts& prompts)
    : m_workspace(workspace)
    , m_prompts(prompts)
{
}

std::optional<Lesson> LessonDraft::unsaved() const
{
    return m_lesson == m_saved || m_lesson.pages.empty() ? std::nullopt : std::optional(m_lesson);
}

bool LessonDraft::holdsAllInputs() const
{
    return std::all_of(inputTypes().begin(), inputTypes().end(), [&](const InputType& type) {
        const UserInput tab = m_workspace.document.scenario().input.only(type.kind);
        const auto holdsTab = [&](const LessonPage& page) {
            return page.scenario.input == tab || (page.solution && page.solution->input == tab);
        };
        return tab == UserInput().only(type.kind) || tab == starterScenario().input.only(type.kind)
            || std::any_of(m_lesson.pages.begin(), m_lesson.pages.end(), holdsTab);
    });
}

Scenario LessonDraft::shownScenario() const
{
    Scenario scenario = m_workspace.document.scenario();
    if (m_workspace.evaluator.current())
        scenario.selection = m_workspace.evaluator.live().shown.selection;
    return withoutIdleInputs(scenario);
}

void LessonDraft::setTitle(const QString& title)
{
    m_lesson.title = title.toStdString();
    // Under another title it is another lesson, with its own progress.
    m_lesson.id.clear();
    emit changed();
}

void LessonDraft::setPage(int index, const LessonPage& page)
{
    pageAt(index) = page;
    emit changed();
}

void LessonDraft::addPage(int index)
{
    assert(index >= 0 && index <= std::ssize(m_lesson.pages));
    m_lesson.pages.insert(m_lesson.pages.begin() + index, {.scenario = shownScenario()});
    emit changed();
}

void LessonDraft::retakeScenario(int index)
{
    pageAt(index).scenario = shownScenario();
    emit changed();
    emit m_workspace.view.message("The page now has this scenario.");
}

void LessonDraft::takeSolution(int index)
{
    pageAt(index).solution = shownScenario();
    emit changed();
    emit m_workspace.view.message("This scenario is now the page's solution.");
}

bool LessonDraft::removePage(int index)
{
    const bool hasWords = pageAt(index) != LessonPage{.scenario = pageAt(index).scenario};
    if (hasWords && m_prompts.ask("Remove this page and its words?", "&Remove", "&Keep", {}) != Answer::Yes)
        return false;
    m_lesson.pages.erase(m_lesson.pages.begin() + index);
    emit changed();
    return true;
}

bool LessonDraft::movePage(int index, int direction)
{
    if (index + direction < 0 || index + direction >= std::ssize(m_lesson.pages))
        return false;
    std::swap(pageAt(index), pageAt(index + direction));
    emit changed();
    return true;
}

void LessonDraft::edit(const Lesson& lesson)
{
    if (lesson == m_lesson || !mayDiscard())
        return;
    m_saved = lesson;
    restore(lesson);
}

void LessonDraft::restore(const Lesson& lesson)
{
    if (lesson.title != m_lesson.title)
        m_path.clear();
    m_lesson = lesson;
    emit replaced();
    emit changed();
}

std::optional<Lesson> LessonDraft::finished()
{
    Lesson lesson = m_lesson;
    for (int index = 0; index < std::ssize(lesson.pages); ++index) {
        try {
            finishPage(lesson.pages[static_cast<std::size_t>(index)]);
        } catch (const InputError& error) {
            emit pageRefused(index);
            m_prompts.showRefusal(QString("Page %1 is not complete.").arg(index + 1), InputError(error.cause()));
            return std::nullopt;
        }
    }
    try {
        return readLesson(writeLesson(lesson));
    } catch (const InputError& error) {
        m_prompts.showRefusal("The lesson is not complete.", InputError(error.cause()));
        return std::nullopt;
    }
}

bool LessonDraft::save()
{
    const std::optional<Lesson> lesson = finished();
    if (!lesson)
        return false;
    const QString path = m_prompts.askWhereToSave("Save the lesson", m_path.isEmpty() ? "lesson.coalescope" : m_path);
    if (path.isEmpty())
        return false;
    try {
        writeFileSafely(path, QByteArray::fromStdString(writeLesson(*lesson)));
    } catch (const InputError& error) {
        m_prompts.showRefusal("The lesson could not be saved.", error);
        return false;
    }
    m_saved = m_lesson;
    m_path = path;
    emit changed();
    emit m_workspace.view.message("The lesson is saved as " + QFileInfo(path).fileName() + '.'
                                  + misspeltQuantity(*lesson));
    return true;
}

void LessonDraft::saveAsAssignment()
{
    const std::optional<Lesson> lesson = finished();
    if (!lesson || (unsaved() && !save()))
        return;
    if (const QString path = saveAssignment(*lesson, m_prompts); !path.isEmpty())
        emit m_workspace.view.message(QFileInfo(path).fileName()
                                      + " is for the students. Keep the lesson, which has the answers.");
}

bool LessonDraft::mayDiscard()
{
    return !unsaved() || m_prompts.mayGoOn("Save the lesson that you are building?", [this] { return save(); });
}

} // namespace coalescope
