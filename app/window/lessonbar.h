#pragma once

#include "app/latestjob.h"
#include "model/lessons/lesson.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QPushButton;

namespace coalescope {

class GlossaryLabel;
struct Workspace;

/// Leads through a lesson, page by page, above the live picture.
class LessonBar : public QFrame {
    Q_OBJECT

public:
    explicit LessonBar(Workspace& workspace, QWidget* parent = nullptr);

    /// Replaces the document with the lesson's page. By default, that is where the user left off.
    void start(Lesson lesson, std::optional<int> page = {});
    void stop();
    /// Null when no lesson is under way.
    const Lesson* lesson() const { return m_lesson ? &*m_lesson : nullptr; }
    /// After the last page comes the next lesson of the course. Returns whether there was a page to turn to.
    bool turnPage(int direction);
    void setLargeType(bool large);

signals:
    void runningChanged(bool running);

private:
    struct Words {
        QString text;
        QString prompt;
        QString explanation;
        double answer = 0;
    };

    const LessonPage& page() const { return m_lesson->pages.at(static_cast<std::size_t>(m_page)); }
    void openPage();
    void showWords();
    void judge();

    Workspace& m_workspace;
    QLabel* m_heading;
    GlossaryLabel* m_text;
    GlossaryLabel* m_prompt;
    QLineEdit* m_guess;
    QPushButton* m_reveal;
    QPushButton* m_solution;
    GlossaryLabel* m_result;
    QPushButton* m_back;
    QPushButton* m_next;
    LatestJob* m_wordsJob;
    LatestJob* m_judgeJob;
    std::optional<Lesson> m_lesson;
    int m_page = 0;
    std::optional<Words> m_words;
    bool m_turning = false;
};

} // namespace coalescope
