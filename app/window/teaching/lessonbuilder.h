#pragma once

#include "model/lessons/lesson.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace coalescope {

class LessonDraft;
class NumberBox;

/// The form of a LessonDraft. The main window, where the teacher sets up its scenarios, stays usable beside it.
class LessonBuilder : public QDialog {
    Q_OBJECT

public:
    LessonBuilder(LessonDraft& draft, QWidget* parent);

signals:
    void tryRequested(int page);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makePageList();
    QWidget* makePageForm();
    /// Null if none is chosen.
    const LessonPage* page() const;
    void showLesson();
    void listPages(int current);
    void showPage();
    void readForm();
    void movePage(int direction);

    LessonDraft& m_draft;
    QLineEdit* m_title;
    QListWidget* m_pages;
    QWidget* m_pageForm = nullptr;
    QFormLayout* m_form = nullptr;
    QPlainTextEdit* m_text;
    QComboBox* m_task;
    QLineEdit* m_prompt;
    QComboBox* m_quantity;
    QLineEdit* m_goals;
    QPushButton* m_solution;
    QLineEdit* m_explanation;
    QPlainTextEdit* m_choices;
    QLineEdit* m_notes;
    QComboBox* m_spotlight;
    NumberBox* m_spotlit;
    NumberBox* m_points;

    bool m_showing = false;
};

} // namespace coalescope
