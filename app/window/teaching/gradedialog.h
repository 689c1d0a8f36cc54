#pragma once

#include "app/session/document/latestjob.h"
#include "app/window/dialogs/dialogs.h"
#include "model/lessons/grading.h"

#include <QDialog>
#include <QString>
#include <QWidget>

#include <optional>

class QLabel;
class QPushButton;
class QTableView;

namespace coalescope {

/// Grades a folder of hand-ins against a lesson, in the background.
class GradeDialog : public QDialog {
    Q_OBJECT

public:
    /// `lesson` may be null.
    GradeDialog(const Lesson* lesson, QWidget* parent);

private:
    void chooseLesson();
    void chooseFolder();
    void grade();
    void showBook(std::optional<Gradebook> book, const QString& status);

    DialogPrompts m_prompts{this};
    LatestJob m_job;
    std::optional<Lesson> m_lesson;
    QString m_folder;
    std::optional<Gradebook> m_book;
    QLabel* m_lessonName;
    QLabel* m_folderName;
    QLabel* m_status;
    QTableView* m_students;
    QTableView* m_shares;
    QPushButton* m_save;
};

} // namespace coalescope
