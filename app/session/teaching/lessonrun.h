#pragma once

#include "app/session/document/latestjob.h"
#include "app/session/teaching/homework.h"
#include "model/lessons/lesson.h"

#include <QObject>
#include <QString>

#include <memory>
#include <optional>

namespace coalescope {

struct Workspace;

/// A lesson under way: the page, its words with the model's numbers filled in, and how the student is doing.
class LessonRun : public QObject {
    Q_OBJECT

public:
    struct ChoiceWords {
        QString text;
        QString why;
    };

    struct Words {
        QString text;
        QString prompt;
        QString explanation;
        QString notes;
        std::vector<ChoiceWords> choices;
        QString answerText;
        double answer = 0; ///< of a question without choices
    };

    explicit LessonRun(Workspace& workspace);

    /// Replaces the document with the lesson's page. By default, that is where the user left off.
    void start(Lesson lesson, std::optional<int> page = {});
    void stop();
    /// In the course, it goes on into the next lesson or back into the one before. Returns whether there was a page.
    bool turnPage(int direction);
    /// Brings back the page's own scenario.
    void resetPage();
    void showSolution();
    /// Picks one of the question's choices. The right one reveals the cost, and a wrong one gets its explanation.
    void choose(int index);
    std::optional<int> chosen() const { return m_chosen; }

    /// Null when no lesson is under way. The functions below need one.
    const Lesson* lesson() const { return m_lesson ? &*m_lesson : nullptr; }
    int pageIndex() const { return m_page; }
    const LessonPage& page() const { return m_lesson->pages.at(static_cast<std::size_t>(m_page)); }
    bool isOnLastPage() const { return m_page + 1 == std::ssize(m_lesson->pages); }
    /// Null unless this is a lesson of the course, and not its last.
    const Lesson* nextLesson() const;
    const Lesson* previousLesson() const;

    /// Nothing until the numbers are computed.
    const std::optional<Words>& words() const { return m_words; }
    bool awaitsAnswer() const;
    /// Null unless the lesson is an assignment. There, answers are kept and never marked.
    Homework* homework() const { return m_homework.get(); }
    void typeAnswer(const QString& answer);
    /// Takes up the work of a hand-in, such as one that was saved on a web page. Throws InputError.
    void continueFrom(const HandIn& handIn);
    /// What to tell a student who has typed `guess`, or who is working on the challenge. Often empty.
    QString feedback(const QString& guess) const;

signals:
    void runningChanged(bool running);
    /// Before the document takes the page's scenario, and after.
    void pageOpened();
    void pageShown();
    /// The words or the feedback.
    void changed();

private:
    void openPage(bool isFirst);
    void keepAttempt();
    void fillInWords();
    void judge();
    void setStatus(const QString& status);

    Workspace& m_workspace;
    LatestJob m_wordsJob;
    LatestJob m_judgeJob;
    std::optional<Lesson> m_lesson;
    std::unique_ptr<Homework> m_homework;
    int m_page = 0;
    std::optional<Words> m_words;
    QString m_status; ///< the verdict on a challenge, or why the page cannot be computed
    std::optional<int> m_chosen;
    int m_firstEdit = 0; ///< where the undo stack stood when the page was opened
    bool m_turning = false;
};

} // namespace coalescope
