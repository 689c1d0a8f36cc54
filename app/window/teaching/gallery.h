#pragma once

#include "model/lessons/course.h"
#include "model/lessons/lesson.h"

#include <QDialog>
#include <QTimer>

class QListWidget;
class QListWidgetItem;
class QTabWidget;

namespace coalescope {

/// The course and the examples, with thumbnails.
class Gallery : public QDialog {
    Q_OBJECT

public:
    explicit Gallery(QWidget* parent = nullptr);

    /// Once it is accepted, one of these is not null.
    const Lesson* lesson() const;
    const LessonPage* example() const;

private:
    QListWidget* addShelf(const QString& name);
    void addItem(QListWidget* shelf, const QString& text, const QString& tip, const Scenario& scenario);
    void addUnit(const CourseUnit& unit);
    void drawNextThumbnail();

    QTabWidget* m_tabs;
    QListWidget* m_lessons;
    QListWidget* m_examples;
    std::vector<std::pair<QListWidgetItem*, const Scenario*>> m_undrawn;
    QTimer m_drawing;
};

} // namespace coalescope
