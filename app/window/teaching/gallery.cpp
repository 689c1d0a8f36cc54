#include "app/window/teaching/gallery.h"

#include "app/session/teaching/lessonprogress.h"
#include "model/lessons/course.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/export/exporters.h"
#include "views/export/figureexport.h"

#include <QListWidget>
#include <QTabBar>
#include <QTabWidget>

namespace coalescope {
namespace {

constexpr QSize thumbnailSize(232, 116);
constexpr int lessonRole = Qt::UserRole + 1; ///< its place in the course

} // namespace

Gallery::Gallery(QWidget* parent)
    : QDialog(parent)
    , m_tabs(named(new QTabWidget, "Gallery"))
    , m_lessons(addShelf("Course"))
    , m_examples(addShelf("Examples"))
{
    setWindowTitle("Examples and lessons");
    for (const CourseUnit& unit : courseUnits())
        addUnit(unit);
    for (const LessonPage* page : builtInExamples())
        addItem(m_examples, qt(page->title), "--example " + qt(page->example), page->scenario);
    if (!m_lessons->currentItem())
        m_lessons->setCurrentRow(1);
    // A shelf that is not laid out yet scrolls too far, and would hide the first heading.
    if (m_lessons->currentRow() <= std::ssize(courseUnits().front().entries))
        QMetaObject::invokeMethod(m_lessons, &QListWidget::scrollToTop, Qt::QueuedConnection);
    m_examples->setCurrentRow(0);

    QPushButton* cancel = makeButton("Cancel");
    QPushButton* open = named(makeButton("Open"), "Open from the gallery");
    open->setProperty("role", "primary");
    open->setDefault(true);
    QLabel* about = makeLabel(m_lessons->currentItem()->data(Qt::UserRole).toString(), "note");
    about->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QVBoxLayout* column = makeColumn(this, metrics::panelPadding);
    QHBoxLayout* footer = makeRow({about, cancel, open});
    footer->setStretch(0, 1);
    named(m_tabs->tabBar(), "Shelves");
    column->addWidget(m_tabs);
    column->addLayout(footer);
    resize(QSize(1080, 680).boundedTo(parent ? parent->size() : QSize(1080, 680)));
    m_lessons->setFocus();

    const auto describe = [this, about] {
        about->setText((lesson() ? m_lessons : m_examples)->currentItem()->data(Qt::UserRole).toString());
    };
    for (QListWidget* shelf : {m_lessons, m_examples})
        connect(shelf, &QListWidget::currentRowChanged, this, describe);
    connect(m_tabs, &QTabWidget::currentChanged, this, describe);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(open, &QPushButton::clicked, this, &QDialog::accept);
    connect(&m_drawing, &QTimer::timeout, this, &Gallery::drawNextThumbnail);
    m_drawing.start(0);
}

/// The heading is as wide as any shelf, so it has a row to itself. The first lesson that is not finished is chosen.
void Gallery::addUnit(const CourseUnit& unit)
{
    auto* heading = new QListWidgetItem(m_lessons);
    heading->setFlags(Qt::NoItemFlags);
    heading->setSizeHint({4 * (thumbnailSize.width() + static_cast<int>(metrics::wideSpace)),
                          static_cast<int>(2 * metrics::laneHeight)});
    QLabel* title = makeLabel(qt(unit.title) + QString(" · %1 minutes").arg(unit.minutes())
                              + (unit.isFirstLecture ? " · start here" : ""));
    title->setFont(fontOf(type::figure));
    auto* words = new QWidget;
    QVBoxLayout* column = makeColumn(words);
    column->setContentsMargins(static_cast<int>(metrics::space), 0, 0, 0);
    column->setSpacing(0);
    column->addStretch();
    column->addWidget(title);
    column->addWidget(makeLabel(qt(unit.aim), "note"));
    m_lessons->setItemWidget(heading, words);

    for (const CourseUnit::Entry& entry : unit.entries) {
        const Lesson& each = *findLesson(entry.lesson);
        const auto index = static_cast<int>(&each - builtInLessons().data());
        const LessonProgress progress = progressOf(each);
        QString state = QString(" (%1\u00A0min)").arg(entry.minutes);
        if (progress.finished)
            state = " ✓";
        else if (progress.page > 0)
            state = QString(" (page %1 of %2)").arg(progress.page + 1).arg(each.pages.size());
        addItem(m_lessons, QString("%1. %2%3").arg(index + 1).arg(qt(each.title), state), qt(each.summary),
                each.pages.front().scenario);
        m_lessons->item(m_lessons->count() - 1)->setData(lessonRole, index);
        if (!progress.finished && !m_lessons->currentItem())
            m_lessons->setCurrentRow(m_lessons->count() - 1);
    }
}

QListWidget* Gallery::addShelf(const QString& name)
{
    auto* shelf = named(new QListWidget, name);
    shelf->setProperty("role", "boxed");
    shelf->setViewMode(QListView::IconMode);
    shelf->setMovement(QListView::Static);
    shelf->setResizeMode(QListView::Adjust);
    shelf->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    shelf->setWordWrap(true);
    shelf->setIconSize(thumbnailSize);
    shelf->setSpacing(static_cast<int>(metrics::gap));
    m_tabs->addTab(shelf, name);
    connect(shelf, &QListWidget::itemActivated, this, &QDialog::accept);
    return shelf;
}

void Gallery::addItem(QListWidget* shelf, const QString& text, const QString& tip, const Scenario& scenario)
{
    auto* item = new QListWidgetItem(text, shelf);
    item->setData(Qt::UserRole, tip);
    item->setToolTip(plainTip(tip));
    item->setSizeHint(thumbnailSize
                      + QSize(static_cast<int>(metrics::wideSpace), static_cast<int>(2 * metrics::laneHeight)));
    m_undrawn.emplace(m_undrawn.begin(), item, &scenario);
}

/// One at a time, so that the gallery opens at once.
void Gallery::drawNextThumbnail()
{
    const auto [item, scenario] = m_undrawn.back();
    m_undrawn.pop_back();
    if (m_undrawn.empty())
        m_drawing.stop();
    Scenario alone = *scenario;
    alone.comparison.clear();
    const QSize room = thumbnailSize * 3;
    Scene scene
        = stillOf(scenarioFigure(alone),
                  {.parts = {.title = false, .numbers = false, .legend = false, .caption = false, .maps = false},
                   .theme = themeOf(this).kind,
                   .size = {QSizeF(room).width(), QSizeF(room).height()}});
    scene.size = room;
    scene.shapes.emplace_back(
        Box{QRectF({}, scene.size).adjusted(2, 2, -2, -2), {}, themeOf(this).rule, metrics::wideSpace, metrics::gap});
    QImage image = toImage(scene, {.scale = 1})
                       .scaled(thumbnailSize * devicePixelRatioF(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatioF());
    QIcon icon(QPixmap::fromImage(image));
    icon.addPixmap(QPixmap::fromImage(image), QIcon::Selected);
    item->setIcon(icon);
}

const Lesson* Gallery::lesson() const
{
    if (m_tabs->currentWidget() == m_lessons)
        return &builtInLessons().at(m_lessons->currentItem()->data(lessonRole).toUInt());
    return nullptr;
}

const LessonPage* Gallery::example() const
{
    if (lesson())
        return nullptr;
    return builtInExamples().at(static_cast<std::size_t>(m_examples->currentRow()));
}

} // namespace coalescope
