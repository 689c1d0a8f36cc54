#include "app/window/shell/mainwindow.h"

#include "app/window/files/exportcontroller.h"
#include "app/window/files/opendialogs.h"
#include "app/window/help/manualpages.h"
#include "app/window/help/manualwindow.h"
#include "app/window/help/welcomebar.h"
#include "app/window/inputs/inputside.h"
#include "app/window/results/drawer.h"
#include "app/window/results/reasonside.h"
#include "app/window/shell/menus.h"
#include "app/window/stage/stage.h"
#include "app/window/teaching/gallery.h"
#include "app/window/teaching/lessonbar.h"
#include "app/window/teaching/lessonbuilder.h"
#include "app/window/teaching/presenter.h"
#include "app/window/teaching/speakernotes.h"
#include "model/lessons/course.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/starters.h"
#include "views/charts/generationchart.h"
#include "views/controls/controls.h"
#include "views/widgets/picture/focusring.h"
#include "views/widgets/picture/requestcanvas.h"

#include <QApplication>
#include <QClipboard>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QScreen>
#include <QScrollArea>
#include <QSettings>
#include <QSplitter>
#include <QToolBar>

#include <algorithm>

namespace coalescope {
namespace {

/// Text fields would keep the undo keys for themselves, but their text belongs to the document.
class DocumentUndoKeys : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject*, QEvent* event) override
    {
        const auto* key = event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
        if (!key || !(key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)))
            return false;
        event->ignore();
        return true;
    }
};

QString inputWidthKey(bool wide)
{
    return wide ? "window/wideInput" : "window/narrowInput";
}

} // namespace

MainWindow::MainWindow()
    : m_stage(new Stage(workspace()))
    , m_inputSide(new InputSide(workspace(), *m_stage))
    , m_reasonSide(new ReasonSide(m_session, *m_stage))
    , m_drawer(new Drawer(m_session))
    , m_lessonBar(new LessonBar(m_session.lesson, workspace()))
    , m_presenter(new Presenter(workspace(), *m_stage, m_session.lesson))
    , m_welcome(new WelcomeBar)
    , m_columns(new QSplitter)
    , m_middle(new QSplitter(Qt::Vertical))
    , m_exports(new ExportController(workspace(), *m_stage, this))
{
    new FocusRing(this);
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    layOut();
    addMenus(*this);
    restoreLayout();
    connectWelcome();

    Document& document = workspace().document;
    connect(&document, &Document::fileChanged, this, &MainWindow::showTitle);
    connect(&document, &Document::changed, this, &MainWindow::showTitle);
    connect(&document, &Document::changed, this, &MainWindow::fitInputSide);
    connect(m_inputSide, &InputSide::openRequested, this, [this] { chooseAndOpen(m_session.files, this); });
    connect(m_inputSide, &InputSide::pasteRequested, this,
            [this] { m_session.files.openMimeData(QApplication::clipboard()->mimeData()); });
    connect(m_presenter, &Presenter::leaveRequested, this, [this] { setPresenting(false); });
    connect(&m_session.autosaver, &Autosaver::draftRecovered, this, &MainWindow::raiseLessonBuilder);
    // A lesson's words leave the picture no room beside the drawer.
    connect(&m_session.lesson, &LessonRun::runningChanged, this, [this](bool running) {
        if (!presenting())
            m_drawer->setWanted(!running);
    });
    connect(&document, &Document::changed, this, &MainWindow::fitDrawer);
    auto* undoKeys = new DocumentUndoKeys(this);
    connect(qApp, &QApplication::focusChanged, undoKeys, [this, undoKeys](QWidget*, QWidget* focused) {
        if (focused && focused->window() == this)
            focused->installEventFilter(undoKeys);
    });
    document.reset(starterScenario());
    m_stage->canvas().setFocus();
}

MainWindow::~MainWindow()
{
    // The widgets refer to the workspace, which as a member would otherwise go first.
    workspace().document.blockSignals(true);
    workspace().view.blockSignals(true);
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

/// In a low window, the arrays of a launch need the drawer's room. Ctrl+D brings it back.
void MainWindow::fitDrawer()
{
    constexpr int lowestWithBoth = 800;
    const bool isLaunch = workspace().document.scenario().view == View::Launch;
    if (std::exchange(m_showsLaunch, isLaunch) == isLaunch || presenting() || m_session.lesson.lesson())
        return;
    if (isLaunch && height() < lowestWithBoth && m_drawer->wanted()) {
        m_hasFoldedDrawer = true;
        m_drawer->setWanted(false);
    } else if (std::exchange(m_hasFoldedDrawer, false)) {
        m_drawer->setWanted(true);
    }
}

void MainWindow::layOut()
{
    auto* centre = new QWidget;
    QVBoxLayout* column = makeColumn(centre);
    column->setSpacing(0);
    column->addWidget(m_lessonBar);
    connect(m_lessonBar, &LessonBar::handInRequested, this, [this] { m_session.handIn(m_prompts); });
    column->addWidget(m_stage, 1);
    column->addWidget(m_presenter);
    m_middle->addWidget(centre);
    m_middle->addWidget(m_drawer);
    m_middle->setStretchFactor(0, 1);
    m_columns->setObjectName("Columns");
    m_columns->addWidget(m_inputSide);
    m_columns->addWidget(m_middle);
    m_columns->addWidget(scrolled(m_reasonSide));
    m_columns->setStretchFactor(1, 1);
    m_columns->widget(2)->setMinimumWidth(metrics::reasonPanelWidth * 7 / 8);
    for (QSplitter* splitter : {m_columns, m_middle}) {
        splitter->setHandleWidth(1);
        splitter->setChildrenCollapsible(false);
    }
    auto* whole = new QWidget;
    QVBoxLayout* rows = makeColumn(whole);
    rows->setSpacing(0);
    rows->addWidget(m_welcome);
    rows->addWidget(m_columns, 1);
    setCentralWidget(whole);
    setMinimumSize(metrics::smallestWindowWidth, metrics::smallestWindowHeight);
    connect(m_columns, &QSplitter::splitterMoved, this, [this](int, int handle) {
        QSettings().setValue(handle == 1 ? inputWidthKey(m_wideInput.value_or(false)) : "window/reason",
                             m_columns->sizes().at(2 * handle - 2));
    });
}

void MainWindow::restoreLayout()
{
    const QSettings settings;
    if (!restoreGeometry(settings.value("window/geometry").toByteArray()))
        resize(QSize(1440, 900).boundedTo(screen()->availableSize() - QSize(0, metrics::controlHeight)));
    if (!m_middle->restoreState(settings.value("window/middle").toByteArray()))
        m_middle->setSizes({height() / 2, std::min(metrics::drawerHeight, height() * 27 / 100)});
}

/// Code and traces need a wider panel than a pattern does. Each width is remembered.
void MainWindow::fitInputSide()
{
    const InputType& type = typeOf(workspace().document.scenario().input);
    const bool wide = type.hasSource || type.isRecorded;
    if (m_wideInput == wide)
        return;
    m_wideInput = wide;
    const QSettings settings;
    const int usual = wide ? std::min(metrics::codePanelWidth, width() * 3 / 10) : metrics::inputPanelWidth;
    const int input = presenting() ? width() * 35 / 100 : settings.value(inputWidthKey(wide), usual).toInt();
    const int reason = presenting() ? 0 : settings.value("window/reason", metrics::reasonPanelWidth).toInt();
    m_columns->setSizes({input, width() - input - reason, reason});
}

void MainWindow::showTitle()
{
    const Document& document = workspace().document;
    const QString name = document.name().replace("[*]", "[*][*]");
    setWindowTitle((name.isEmpty() ? "Untitled" : name) + "[*] – Coalescope");
    setWindowModified(document.modified());
}

void MainWindow::connectWelcome()
{
    const auto putAway = [this] { setWelcoming(false); };
    connect(m_welcome, &WelcomeBar::answered, this, putAway);
    connect(m_welcome, &WelcomeBar::learnChosen, this, &MainWindow::startCourse);
    connect(m_welcome, &WelcomeBar::analyseChosen, this, &MainWindow::askForKernel);
    connect(m_welcome, &WelcomeBar::figureChosen, this, &MainWindow::showFigureDialog);
    connect(m_welcome, &WelcomeBar::manualRequested, this, [this] { showManual(); });
    // A user who has found a way in alone needs the room more than the welcome.
    connect(&workspace().document, &Document::replaced, this, putAway);
    connect(&workspace().document, &Document::changed, this, [this] {
        const Scenario& scenario = workspace().document.scenario();
        if (!typeOf(scenario.input).hasIndex || !scenario.comparison.empty())
            setWelcoming(false);
    });
}

void MainWindow::welcomeNewUser()
{
    setWelcoming(WelcomeBar::isDue());
}

void MainWindow::showWelcome()
{
    if (!m_session.files.mayDiscard())
        return;
    setPresenting(false);
    m_session.lesson.stop();
    workspace().document.reset(starterScenario());
    setWelcoming(true);
}

/// The welcome takes the drawer's room.
void MainWindow::setWelcoming(bool welcoming)
{
    if (welcoming != m_welcome->isHidden())
        return;
    if (m_welcome->isAncestorOf(focusWidget()))
        m_stage->canvas().setFocus();
    m_welcome->setVisible(welcoming);
    m_drawer->setWanted(!welcoming && !m_session.lesson.lesson());
}

/// The welcome invites the user to move the sliders, and that is no work to ask about.
void MainWindow::startCourse()
{
    if (workspace().document.scenario().input.pattern == starterScenario().input.pattern)
        workspace().document.markSaved();
    m_session.startLesson(builtInLessons().front());
}

/// The example is selected, so that pasting replaces it.
void MainWindow::askForKernel()
{
    workspace().switchTo(std::ranges::find_if(inputTypes(), &InputType::hasSource)->kind);
    auto* editor = m_inputSide->findChild<QPlainTextEdit*>("Kernel source");
    editor->setFocus();
    editor->selectAll();
    emit workspace().view.message("Paste your own kernel over this example, or open its file with Open. A badge "
                                  "on each line then tells how well it uses memory.");
}

void MainWindow::showManual(const QString& page)
{
    if (!m_manual)
        m_manual = new ManualWindow(this);
    m_manual->show();
    m_manual->raise();
    m_manual->activateWindow();
    if (!page.isEmpty())
        m_manual->turnTo(manualUrl(page));
}

void MainWindow::showFigureDialog()
{
    m_exports->showDialog({m_drawer->chart(), &m_reasonSide->chart()});
}

void MainWindow::focusNextPane()
{
    coalescope::focusNextPane({m_welcome, m_inputSide, m_lessonBar, &m_stage->canvas(), m_drawer, m_reasonSide});
}

void MainWindow::showGallery()
{
    Gallery gallery(this);
    if (gallery.exec() != QDialog::Accepted)
        return;
    if (gallery.lesson())
        m_session.startLesson(*gallery.lesson());
    else if (m_session.files.mayDiscard())
        workspace().document.reset(gallery.example()->scenario);
}

void MainWindow::showLessonBuilder()
{
    const bool isOpen = m_builder && m_builder->isVisible();
    if (const Lesson* lesson = m_session.lesson.lesson(); lesson && !lesson->isAssignment && !isOpen)
        m_session.draft.edit(*lesson);
    raiseLessonBuilder();
}

void MainWindow::raiseLessonBuilder()
{
    if (!m_builder) {
        m_builder = new LessonBuilder(m_session.draft, this);
        // In the corner, it leaves the input and the top of the picture in view.
        m_builder->move(geometry().bottomRight() - m_builder->rect().bottomRight()
                        - QPoint(metrics::panelPadding, metrics::controlHeight));
        connect(m_builder, &LessonBuilder::tryRequested, this, [this](int page) { m_session.tryDraft(page); });
    }
    m_builder->show();
    m_builder->raise();
    m_builder->activateWindow();
}

void MainWindow::showSpeakerNotes()
{
    if (!m_notes) {
        m_notes = new SpeakerNotes(m_session.lesson, this);
        connect(m_notes, &SpeakerNotes::advanceRequested, m_presenter, &Presenter::advance);
        connect(m_notes, &SpeakerNotes::retreatRequested, m_presenter, &Presenter::retreat);
        // They are for the screen that the room does not see.
        for (const QScreen* other : QGuiApplication::screens()) {
            if (other != screen())
                m_notes->move(other->availableGeometry().center() - m_notes->rect().center());
        }
    }
    m_notes->setVisible(!m_notes->isVisible());
}

void MainWindow::setPresenting(bool on)
{
    if (on == presenting())
        return;
    setWelcoming(false);
    const bool drawerWas = m_drawerBeforePresenting.value_or(m_drawer->wanted());
    m_drawerBeforePresenting = on ? std::optional(drawerWas) : std::nullopt;
    for (QWidget* widget : std::initializer_list<QWidget*>{menuBar(), findChild<QToolBar*>(), m_columns->widget(2)})
        widget->setVisible(!on);
    m_drawer->setWanted(!on && drawerWas);
    m_presenter->setVisible(on);
    m_lessonBar->setLargeType(on);
    m_stage->setLecture(on);
    m_inputSide->setLecture(on);
    m_presenter->startPage();
    m_wideInput.reset();
    fitInputSide();
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, on));
    m_stage->canvas().setFocus();
}

void MainWindow::keyPressEvent(QKeyEvent* event)
{
    switch (presenting() ? event->key() : 0) {
    case Qt::Key_Escape:
        // Notes that cover the picture go first.
        if (m_notes && m_notes->isVisible() && m_notes->screen() == screen())
            m_notes->hide();
        else
            setPresenting(false);
        break;
    case Qt::Key_B:
    case Qt::Key_Period: workspace().view.setCostHidden(!workspace().view.costHidden()); break;
    case Qt::Key_N: showSpeakerNotes(); break;
    case Qt::Key_1:
    case Qt::Key_2:
    case Qt::Key_3:
    case Qt::Key_4:
    case Qt::Key_5:
    case Qt::Key_6: m_session.lesson.choose(event->key() - Qt::Key_1); break;
    case Qt::Key_Right: m_presenter->advance(); break;
    case Qt::Key_Left: m_presenter->retreat(); break;
    default: QMainWindow::keyPressEvent(event);
    }
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    event->setAccepted(m_session.close());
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
    m_session.files.openMimeData(event->mimeData());
}

} // namespace coalescope
