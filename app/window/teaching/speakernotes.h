#pragma once

#include <QDialog>
#include <QWidget>

namespace coalescope {

class GlossaryLabel;
class LessonRun;

/// A window for the lecturer's own screen: the page's notes, its answers, and what comes next.
class SpeakerNotes : public QDialog {
    Q_OBJECT

public:
    SpeakerNotes(LessonRun& run, QWidget* parent);

signals:
    /// The clicker's keys work here too, since this window may have the keyboard.
    void advanceRequested();
    void retreatRequested();

private:
    void showPage();

    LessonRun& m_run;
    GlossaryLabel* m_notes;
    GlossaryLabel* m_answers;
    GlossaryLabel* m_next;
};

} // namespace coalescope
