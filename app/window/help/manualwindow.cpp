#include "app/window/help/manualwindow.h"

#include "app/window/help/manualpages.h"
#include "app/window/help/manualview.h"
#include "views/controls/controls.h"
#include "views/scene/theme.h"

#include <QLineEdit>
#include <QListWidget>
#include <QShortcut>

namespace coalescope {

ManualWindow::ManualWindow(QWidget* parent)
    : QDialog(parent, Qt::Window)
    , m_contents(named(new QListWidget, "Pages of the manual"))
    , m_search(named(new QLineEdit, "Find in the manual"))
    , m_notFound(makeParagraph("Not in the manual", "poor"))
    , m_back(makeButton("Back", "To where you were before (Alt+Left)"))
    , m_view(new ManualView)
{
    setWindowTitle("Coalescope manual");
    m_search->setPlaceholderText("Find, then Enter");
    m_notFound->hide();
    m_contents->setProperty("role", "contents");
    m_contents->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    listPages();

    auto* side = new QWidget;
    side->setFixedWidth(metrics::reasonPanelWidth - metrics::panelPadding);
    QVBoxLayout* column = makeColumn(side, metrics::panelPadding);
    column->addLayout(makeRow({m_back, m_search}));
    column->addWidget(m_notFound);
    column->addWidget(m_contents, 1);
    makeRow({side, m_view}, this)->setSpacing(0);
    setMinimumSize(static_cast<int>(metrics::usualSceneWidth), metrics::smallestWindowHeight / 2);
    resize(QSize(1200, 840).boundedTo(parent->size() - QSize(2, 2) * metrics::controlHeight));

    connect(m_view, &ManualView::moved, this, &ManualWindow::showPlace);
    connect(m_back, &QPushButton::clicked, m_view, &ManualView::goBack);
    connect(m_contents, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item)
            m_view->open(item->data(Qt::UserRole).toUrl());
    });
    connect(m_search, &QLineEdit::textEdited, m_notFound, &QWidget::hide);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        const QString words = m_search->text().trimmed();
        showText(m_notFound,
                 words.isEmpty() || m_view->findInManual(words) ? "" : "The manual does not have these words.");
    });
    new QShortcut(QKeySequence::Back, this, [this] { m_view->goBack(); });
    new QShortcut(QKeySequence::Find, this, [this] {
        m_search->setFocus();
        m_search->selectAll();
    });
    turnTo(manualContentsUrl());
}

void ManualWindow::turnTo(const QUrl& page)
{
    m_view->open(page);
    m_view->setFocus();
}

void ManualWindow::listPages()
{
    for (const ManualEntry& entry : manualContents()) {
        auto* item = new QListWidgetItem(entry.title, m_contents);
        item->setData(Qt::UserRole, entry.page);
        item->setSizeHint(
            {0, static_cast<int>(metrics::laneHeight) + (entry.page.isEmpty() ? metrics::panelPadding : 0)});
        if (entry.page.isEmpty()) {
            item->setFlags(Qt::NoItemFlags);
            item->setFont(fontOf(type::section));
        }
    }
}

void ManualWindow::showPlace()
{
    const QSignalBlocker blocker(m_contents);
    m_contents->setCurrentItem(nullptr);
    for (int row = 0; row < m_contents->count(); ++row) {
        if (m_contents->item(row)->data(Qt::UserRole).toUrl() == m_view->page())
            m_contents->setCurrentRow(row);
    }
    m_back->setEnabled(m_view->canGoBack());
}

} // namespace coalescope
