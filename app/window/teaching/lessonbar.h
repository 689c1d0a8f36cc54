#pragma once

#include <QFrame>

#include <vector>

class QLabel;
class QLineEdit;
class QPushButton;

namespace coalescope {

class GlossaryLabel;
class LessonRun;
struct Workspace;

/// Shows the lesson that is under way, above the live picture.
class LessonBar : public QFrame {
    Q_OBJECT

public:
    LessonBar(LessonRun& run, Workspace& workspace, QWidget* parent = nullptr);

    void setLargeType(bool large);

signals:
    void handInRequested();

private:
    void showPage();
    void showWords();
    void showChoices();

    LessonRun& m_run;
    QLabel* m_heading;
    GlossaryLabel* m_text;
    GlossaryLabel* m_prompt;
    QLineEdit* m_guess;
    QPushButton* m_reveal;
    QPushButton* m_solution;
    std::vector<QPushButton*> m_choices;
    GlossaryLabel* m_result;
    QPushButton* m_back;
    QPushButton* m_next;
    QLineEdit* m_name;
    QPushButton* m_handIn;
};

} // namespace coalescope
