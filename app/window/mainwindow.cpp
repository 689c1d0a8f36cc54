#include "app/window/mainwindow.h"

#include "app/window/drawer.h"
#include "app/window/exportcontroller.h"
#include "app/window/filecontroller.h"
#include "app/window/inputside.h"
#include "app/window/menus.h"
#include "app/window/reasonside.h"
#include "app/window/stage.h"
#include "model/scenario/starters.h"
#include "views/widgets/controls.h"
#include "views/widgets/requestcanvas.h"

#include <QApplication>
#include <QClipboard>
#include <QCloseEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QSplitter>

namespace coalescope {
namespace {

QString inputWidthKey(bool wide)
{
    return wide ? "window/wideInput" : "window/narrowInput";
}

} // namespace

MainWindow::MainWindow()
    : m_stage(new Stage(m_workspace))
    , m_inputSide(new InputSide(m_workspace, *m_stage))
    , m_reasonSide(new ReasonSide(m_workspace, *m_stage))
    , m_drawer(new Drawer(m_workspace))
    , m_columns(new QSplitter)
    , m_middle(new QSplitter(Qt::Vertical))
    , m_files(new FileController(m_workspace, this))
    , m_exports(new ExportController(m_workspace, *m_stage, this))
{
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    layOut();
    addMenus(*this);
    restoreLayout();

    Document& document = m_workspace.document;
    connect(&document, &Document::fileChanged, this, &MainWindow::showTitle);
    connect(&document, &Document::changed, this, &MainWindow::fitInputSide);
    connect(m_inputSide, &InputSide::openRequested, m_files, &FileController::chooseAndOpen);
    connect(m_inputSide, &InputSide::pasteRequested, this,
            [this] { m_files->openMimeData(QApplication::clipboard()->mimeData()); });
    document.reset(starterScenario());
    m_stage->canvas().setFocus();
}

MainWindow::~MainWindow()
{
    // The widgets refer to the workspace, which as a member would otherwise go first.
    m_workspace.document.blockSignals(true);
    m_workspace.view.blockSignals(true);
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::layOut()
{
    m_middle->addWidget(m_stage);
    m_middle->addWidget(m_drawer);
    m_middle->setStretchFactor(0, 1);
    m_columns->addWidget(m_inputSide);
    m_columns->addWidget(m_middle);
    m_columns->addWidget(scrolled(m_reasonSide));
    m_columns->setStretchFactor(1, 1);
    m_columns->widget(2)->setMinimumWidth(metrics::reasonPanelWidth * 7 / 8);
    for (QSplitter* splitter : {m_columns, m_middle}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
    }
    setCentralWidget(m_columns);
    connect(m_columns, &QSplitter::splitterMoved, this, [this](int, int handle) {
        QSettings().setValue(handle == 1 ? inputWidthKey(m_wideInput.value_or(false)) : "window/reason",
                             m_columns->sizes().at(2 * handle - 2));
    });
}

void MainWindow::restoreLayout()
{
    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray()))
        resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    if (!m_middle->restoreState(settings.value("window/middle").toByteArray()))
        m_middle->setSizes({height() / 2, std::min(metrics::drawerHeight, height() / 4)});
}

/// Code and traces need a wider panel than a pattern does. Each width is remembered.
void MainWindow::fitInputSide()
{
    const InputKind kind = m_workspace.document.scenario().input.kind;
    const bool wide = kind == InputKind::Kernel || kind == InputKind::Trace;
    if (m_wideInput == wide)
        return;
    m_wideInput = wide;
    const QSettings settings;
    const int usual = wide ? std::min(metrics::codePanelWidth, width() * 3 / 10) : metrics::inputPanelWidth;
    const int input = settings.value(inputWidthKey(wide), usual).toInt();
    const int reason = settings.value("window/reason", metrics::reasonPanelWidth).toInt();
    m_columns->setSizes({input, width() - input - reason, reason});
}

void MainWindow::showTitle()
{
    const Document& document = m_workspace.document;
    const QString name
        = document.path().isEmpty() ? "Untitled" : QFileInfo(document.path()).fileName().replace("[*]", "[*][*]");
    setWindowTitle(name + "[*] – Coalescope");
    setWindowModified(document.modified());
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    event->setAccepted(m_files->mayDiscard());
    if (!event->isAccepted() || isFullScreen())
        return;
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    if (m_drawer->isVisible())
        settings.setValue("window/middle", m_middle->saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->hasUrls() || event->mimeData()->hasText())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->acceptProposedAction();
    m_files->openMimeData(event->mimeData());
}

} // namespace coalescope
