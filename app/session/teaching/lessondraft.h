#pragma once

#include "model/lessons/lesson.h"

#include <QObject>
#include <QString>

#include <optional>

namespace coalescope {

class Prompts;
struct Workspace;

/// The lesson that a teacher is building out of scenarios from the window. Pages count from 0.
class LessonDraft : public QObject {
    Q_OBJECT

public:
    LessonDraft(Workspace& workspace, Prompts& prompts);

    const Lesson& lesson() const { return m_lesson; }
    /// The lesson, if no file holds it as it is.
    std::optional<Lesson> unsaved() const;
    /// Whether each input tab of the window is as it started, or as a page or a solution has it.
    bool holdsAllInputs() const;

    void setTitle(const QString& title);
    void setPage(int index, const LessonPage& page);
    /// These three take the document's scenario, as it is shown.
    void addPage(int index);
    void retakeScenario(int index);
    void takeSolution(int index);
    /// Asks first if the page has words. Returns whether it was removed.
    bool removePage(int index);
    /// False at either end.
    bool movePage(int index, int direction);

    /// Starts from a copy of this lesson, after asking about unsaved work.
    void edit(const Lesson& lesson);
    /// Takes up a lesson that no file holds.
    void restore(const Lesson& lesson);

    /// As a student's copy of the program would read it. Nothing if it is not complete, which the user is then told.
    std::optional<Lesson> finished();
    bool save();
    /// The students' copy. The lesson is saved first, since grading needs its answers.
    void saveAsAssignment();
    /// Asks about unsaved work. False if the teacher would rather stay.
    bool mayDiscard();

signals:
    void changed();
    /// Another lesson has taken its place.
    void replaced();
    void pageRefused(int index);

private:
    LessonPage& pageAt(int index) { return m_lesson.pages.at(static_cast<std::size_t>(index)); }
    Scenario shownScenario() const;

    Workspace& m_workspace;
    Prompts& m_prompts;
    Lesson m_lesson;
    Lesson m_saved;
    QString m_path; ///< where it was last saved
};

} // namespace coalescope
