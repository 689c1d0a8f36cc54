#include "app/window/shell/menus.h"

#include "app/session/document/recentfiles.h"
#include "app/window/dialogs/dialogs.h"
#include "app/window/files/exportcontroller.h"
#include "app/window/files/opendialogs.h"
#include "app/window/help/manualpages.h"
#include "app/window/results/drawer.h"
#include "app/window/results/playbackbar.h"
#include "app/window/results/reasonside.h"
#include "app/window/results/totalspage.h"
#include "app/window/shell/mainwindow.h"
#include "app/window/shell/themechoice.h"
#include "app/window/stage/stage.h"
#include "app/window/teaching/gradedialog.h"
#include "app/window/teaching/presenter.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/controls.h"
#include "views/formats/figureformats.h"
#include "views/widgets/inputs/architecturedialog.h"
#include "views/widgets/inputs/gpupicker.h"
#include "views/widgets/picture/requestcanvas.h"
#include "views/widgets/picture/transport.h"
#include "views/widgets/results/glossarylabel.h"

#include <QActionGroup>
#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QOperatingSystemVersion>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace coalescope {
namespace {

class MenuBuilder {
public:
    explicit MenuBuilder(MainWindow& window)
        : m_window(window)
        , m_workspace(window.workspace())
    {
    }

    void build()
    {
        addFileMenu();
        addEditMenu();
        addViewMenu();
        addPlayMenu();
        addWhatIfMenu();
        addTeachMenu();
        if (QOperatingSystemVersion::currentType() == QOperatingSystemVersion::MacOS)
            addWindowMenu();
        addHelpMenu();
        addToolBar();
    }

private:
    /// The window holds each action too, so that its shortcut works while the menus are hidden.
    template <typename Slot>
    QAction* add(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, Slot slot)
    {
        QAction* action = menu->addAction(text);
        action->setObjectName(QString(text).remove('&').remove(u'…'));
        action->setShortcuts(keys);
        QObject::connect(action, &QAction::triggered, &m_window, std::move(slot));
        m_window.addAction(action);
        return action;
    }

    template <typename Slot>
    QAction* addSwitch(QMenu* menu, const QString& text, const QList<QKeySequence>& keys, bool on, Slot slot)
    {
        QAction* action = add(menu, text, keys, std::move(slot));
        action->setCheckable(true);
        action->setChecked(on);
        return action;
    }

    void addFileMenu()
    {
        FileController* files = &m_window.session().files;
        MainWindow* window = &m_window;
        ExportController* exports = &m_window.exports();
        QMenu* menu = m_window.menuBar()->addMenu("&File");
        add(menu, "&New", {QKeySequence::New}, [=] { files->startNew(); });
        m_open = add(menu, "&Open…", {QKeySequence::Open}, [=] { chooseAndOpen(*files, window); });
        add(menu, "Open &folder…", {}, [=] { chooseFolderAndOpen(*files, window); });
        add(menu, "Open Nsight Compute &profile…", {}, [=] { chooseProfileAndOpen(*files, window); });
        QMenu* recent = menu->addMenu("Open &recent");
        recent->setObjectName("Recent files");
        QObject::connect(recent, &QMenu::aboutToShow, files, [=] { fillRecentMenu(recent, *files); });
        menu->addSeparator();
        add(menu, "&Save", {QKeySequence::Save}, [=] { files->save(); });
        add(menu, "Save &as…", {{"Ctrl+Shift+S"}}, [=] { files->saveAs(); });
        m_export = menu->addMenu("&Export");
        add(m_export, "Make a &figure…", {{"Ctrl+E"}}, [=] { window->showFigureDialog(); });
        m_export->addSeparator();
        for (const FigureFormat& format : figureFormats())
            add(m_export, QString(format.title) + u'…', {}, [exports, &format] { exports->exportAs(format); });
        m_export->addSeparator();
        QAction* source = add(m_export, "&Kernel source…", {}, [=] { exports->exportSource(); });
        QObject::connect(&m_workspace.document, &Document::changed, source, [source, document = &m_workspace.document] {
            source->setEnabled(typeOf(document->scenario().input).hasSource);
        });
        m_copy
            = add(m_export, "&Copy picture", {{"Ctrl+Shift+C"}, QKeySequence::Copy}, [=] { exports->copyPicture(); });
        menu->addSeparator();
        add(menu, "&Quit", {{"Ctrl+Q"}}, [=] { window->close(); })->setMenuRole(QAction::QuitRole);
    }

    void addEditMenu()
    {
        Workspace* workspace = &m_workspace;
        MainWindow* window = &m_window;
        QMenu* menu = m_window.menuBar()->addMenu("&Edit");
        QAction* undo = workspace->document.undoStack().createUndoAction(window, "&Undo");
        QAction* redo = workspace->document.undoStack().createRedoAction(window, "&Redo");
        undo->setShortcut(QKeySequence::Undo);
        redo->setShortcuts({{"Ctrl+Shift+Z"}, {"Ctrl+Y"}});
        menu->addActions({undo, redo});
        window->addActions({undo, redo});
        menu->addSeparator();
        menu->addAction(m_copy);
        add(menu, "&Paste addresses or code", {QKeySequence::Paste},
            [=] { window->session().files.openMimeData(QApplication::clipboard()->mimeData()); });
        menu->addSeparator();
        add(menu, "Edit as &lanes", {{"Ctrl+L"}}, [=] { workspace->editAsLanes("Edit as lanes"); });
        add(menu, "Set &title…", {}, [=] {
            bool accepted = false;
            const QString title = QInputDialog::getText(
                window, "Title", "A title in place of the verdict; empty for none:", QLineEdit::Normal,
                qt(workspace->document.scenario().title), &accepted);
            if (accepted)
                workspace->document.apply(
                    {"Set title", [&](Scenario& scenario) { scenario.title = title.toStdString(); }});
        });
    }

    void addViewMenu()
    {
        MainWindow* window = &m_window;
        ViewState* view = &m_workspace.view;
        QMenu* menu = m_window.menuBar()->addMenu("&View");
        QMenu* inputs = menu->addMenu("Inp&ut");
        for (const InputType& type : inputTypes()) {
            const QString keys = QString("Ctrl+%1").arg(static_cast<int>(type.kind) + 1);
            add(inputs, qt(type.title), {keys}, [window, &type] { window->workspace().switchTo(type.kind); });
        }
        add(menu, "&Next pane", {Qt::Key_F6}, [=] { window->focusNextPane(); });
        menu->addSeparator();
        const auto zoomBy = [=](qreal factor) {
            return [=] { window->stage().canvas().setZoom(factor > 0 ? window->stage().canvas().zoom() * factor : 1); };
        };
        add(menu, "Zoom &in", {{"Ctrl++"}, {"Ctrl+="}}, zoomBy(1.25));
        add(menu, "Zoom &out", {{"Ctrl+-"}}, zoomBy(0.8));
        add(menu, "&Fit", {{"Ctrl+0"}}, zoomBy(0));
        menu->addSeparator();
        view->setHex(QSettings().value("hex").toBool());
        addSwitch(menu, "&Hexadecimal addresses", {{"Ctrl+H"}, {"Ctrl+Shift+X"}}, view->hex(), [=](bool hex) {
            view->setHex(hex);
            QSettings().setValue("hex", hex);
        });
        QAction* allRows = addSwitch(menu, "Show every &row", {}, false, [=](bool all) { view->setAllRows(all); });
        QObject::connect(view, &ViewState::styleChanged, allRows, [=] { allRows->setChecked(view->allRows()); });
        QAction* drawer
            = addSwitch(menu, "&Drawer", {{"Ctrl+D"}}, true, [=](bool wanted) { window->drawer().setWanted(wanted); });
        QObject::connect(&window->drawer(), &Drawer::wantedChanged, drawer, &QAction::setChecked);
        menu->addSeparator();
        auto* themes = new QActionGroup(menu);
        const std::array names{"Desktop's theme", "Light theme", "Dark theme"};
        for (const ThemeChoice choice : {ThemeChoice::Desktop, ThemeChoice::Light, ThemeChoice::Dark}) {
            themes->addAction(addSwitch(menu, names.at(static_cast<std::size_t>(choice)), {}, chosenTheme() == choice,
                                        [=] { chooseTheme(choice); }));
        }
    }

    void addWindowMenu()
    {
        MainWindow* window = &m_window;
        QMenu* menu = m_window.menuBar()->addMenu("Window");
        add(menu, "Minimize", {{"Ctrl+M"}}, [=] { window->showMinimized(); });
        add(menu, "Zoom", {}, [=] { window->setWindowState(window->windowState() ^ Qt::WindowMaximized); });
        add(menu, "Close", {QKeySequence::Close}, [=] { window->close(); });
    }

    void addPlayMenu()
    {
        Transport* transport = &m_window.stage().transport();
        PlaybackBar* playback = &m_window.drawer().totals().playback();
        QMenu* menu = m_window.menuBar()->addMenu("&Play");
        add(menu, "&Play or pause", {Qt::Key_F8}, [=] { transport->togglePlay(); });
        add(menu, "&Next step", {Qt::Key_F10}, [=] { transport->step(1); });
        add(menu, "Previous &step", {Qt::Key_F9}, [=] { transport->step(-1); });
        menu->addSeparator();
        add(menu, "Next &request", {{"Ctrl+Right"}}, [=] { playback->go(Playback::Next); });
        add(menu, "Previous re&quest", {{"Ctrl+Left"}}, [=] { playback->go(Playback::Previous); });
        add(menu, "&Worst request", {{"Ctrl+J"}}, [evaluator = &m_workspace.evaluator] { evaluator->showWorst(); });
    }

    void addWhatIfMenu()
    {
        Comparer* comparison = &m_window.session().comparer;
        QMenu* menu = m_window.menuBar()->addMenu("What &if");
        m_compare = menu->addMenu("&Compare");
        add(m_compare, "&Pin this as before", {{"Ctrl+B"}}, [=] { comparison->pinAsBefore(); });
        add(m_compare, "&Add a GPU", {{"Ctrl+G"}}, [=] { comparison->addGpu(); });
        add(m_compare, "&Change a copy of this GPU…", {}, [window = &m_window] {
            if (const auto copy = askForChangedCopy(window->workspace().document.scenario().gpu, window))
                window->workspace().setGpu(*copy);
        });
        QAction* stop = add(m_compare, "&Stop comparing", {}, [=] { comparison->stop(); });
        Document* document = &m_workspace.document;
        QObject::connect(document, &Document::changed, stop,
                         [=] { stop->setEnabled(!document->scenario().comparison.empty()); });
        m_suggest = addSwitch(menu, "Suggest a &fix", {{"Ctrl+F"}}, false,
                              [side = &m_window.reasonSide()](bool wanted) { side->setFixesWanted(wanted); });
        add(menu, "Open in &Tile", {{"Ctrl+T"}}, [tiles = &m_window.session().tiles] { tiles->open(); });
    }

    void addTeachMenu()
    {
        MainWindow* window = &m_window;
        ViewState* view = &m_workspace.view;
        QMenu* menu = m_window.menuBar()->addMenu("&Teach");
        m_gallery = add(menu, "&Examples and lessons…", {{"Ctrl+K"}}, [=] { window->showGallery(); });
        add(menu, "&Build a lesson…", {{"Ctrl+Shift+B"}}, [=] { window->showLessonBuilder(); });
        addHandOutMenu(menu->addMenu("Hand &out"));
        QAction* resume = add(menu, "&Continue from a hand-in…", {}, [=] {
            DialogPrompts prompts(window);
            if (const QString path
                = QFileDialog::getOpenFileName(window, "Your hand-in", lastFolder(), "Hand-ins (*.json)");
                !path.isEmpty())
                window->session().continueFromHandIn(path, prompts);
        });
        resume->setEnabled(false);
        const LessonRun* run = &m_window.session().lesson;
        const auto offerResume = [=] { resume->setEnabled(run->homework()); };
        QObject::connect(run, &LessonRun::pageOpened, resume, offerResume);
        QObject::connect(run, &LessonRun::runningChanged, resume, offerResume);
        add(menu, "&Grade hand-ins…", {}, [=] { GradeDialog(window->session().lesson.lesson(), window).exec(); });
        menu->addSeparator();
        m_present = add(menu, "&Present", {Qt::Key_F5, Qt::Key_F11, {"Shift+F5"}},
                        [=] { window->setPresenting(!window->presenting()); });
        add(menu, "Speaker &notes", {{"Ctrl+Shift+N"}}, [=] { window->showSpeakerNotes(); });
        QAction* hidden = addSwitch(menu, "&Hide numbers", {{"Ctrl+Shift+H"}}, false,
                                    [=](bool hide) { view->setCostHidden(hide); });
        QObject::connect(view, &ViewState::styleChanged, hidden, [=] { hidden->setChecked(view->costHidden()); });
        // Outside a presentation these two keys belong to the editor and the tables.
        for (QAction* action : {add(menu, "&Advance", {Qt::Key_PageDown}, [=] { window->presenter().advance(); }),
                                add(menu, "Go bac&k", {Qt::Key_PageUp}, [=] { window->presenter().retreat(); })}) {
            menu->removeAction(action);
            window->removeAction(action);
            window->presenter().addAction(action);
        }
    }

    void addHandOutMenu(QMenu* menu)
    {
        ExportController* exports = &m_window.exports();
        LessonRun* run = &m_window.session().lesson;
        const auto addWorksheet = [&](const QString& text, WorksheetParts parts) {
            add(menu, text, {}, [=] { exports->exportWorksheet(*run->lesson(), parts); });
        };
        add(menu, "Lesson as a web &page…", {}, [=] { exports->exportLessonPage(*run->lesson()); });
        menu->addSeparator();
        add(menu, "A&ssignment…", {}, [=] { exports->exportAssignment(*run->lesson()); });
        add(menu, "Assignment as a w&eb page…", {}, [=] { exports->exportAssignmentPage(*run->lesson()); });
        menu->addSeparator();
        addWorksheet("&Worksheet with its key…", {});
        addWorksheet("Worksheet &alone…", {.key = false});
        addWorksheet("&Key alone…", {.tasks = false});
        for (QAction* action : menu->actions()) {
            action->setEnabled(false);
            QObject::connect(run, &LessonRun::runningChanged, action, &QAction::setEnabled);
        }
        menu->addSeparator();
        add(menu, "The &course as web pages…", {}, [=] { exports->exportCourse(); });
    }

    void addHelpMenu()
    {
        QMenu* menu = m_window.menuBar()->addMenu("&Help");
        MainWindow* window = &m_window;
        add(menu, "&Manual", {QKeySequence::HelpContents}, [=] { window->showManual(); });
        for (const ManualEntry& guide : manualGuides())
            add(menu, guide.title, {}, [=] { window->showManual(guide.page.fileName()); });
        menu->addSeparator();
        add(menu, "&Glossary", {{"Shift+F1"}}, [=] { showGlossary(window); });
        add(menu, "&Keys", {}, [=] { window->showManual("using.md#keys"); });
        add(menu, "&Welcome", {}, [=] { window->showWelcome(); });
        menu->addSeparator();
        add(menu, "&About Coalescope", {}, [=] {
            QMessageBox::about(
                window, "About Coalescope",
                "<h3>Coalescope " COALESCOPE_VERSION "</h3><p>Shows what a GPU does with a memory access. It counts "
                "transactions and wavefronts; it does not predict run time.</p><p>Free software under the GNU "
                "General Public License, version 3.</p>");
        })->setMenuRole(QAction::AboutRole);
    }

    static void addButton(QToolBar* bar, const QString& text, QAction* action)
    {
        QPushButton* button = makeButton(text, action->shortcut().toString(QKeySequence::NativeText));
        QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
        button->setCheckable(action->isCheckable());
        QObject::connect(action, &QAction::toggled, button, &QPushButton::setChecked);
        bar->addWidget(button);
    }

    static void addButton(QToolBar* bar, const QString& text, QMenu* menu)
    {
        auto* button = named(new QToolButton, text);
        button->setText(text);
        button->setMenu(menu);
        button->setPopupMode(QToolButton::InstantPopup);
        bar->addWidget(button);
    }

    static void addGap(QToolBar* bar)
    {
        auto* gap = new QWidget;
        gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        bar->addWidget(gap);
    }

    void addToolBar()
    {
        Workspace* workspace = &m_workspace;
        QToolBar* bar = m_window.addToolBar("Tools");
        bar->setMovable(false);
        addButton(bar, "Open", m_open);
        addButton(bar, "Examples and lessons", m_gallery);
        addGap(bar);
        auto* gpu = new GpuPicker("GPU");
        bar->addWidget(gpu);
        QObject::connect(gpu, &GpuPicker::chosen, &m_window,
                         [=](const GpuChoice& choice) { workspace->setGpu(choice); });
        QObject::connect(&workspace->document, &Document::changed, gpu,
                         [=] { gpu->setChoice(workspace->document.scenario().gpu); });
        addButton(bar, "Compare", m_compare);
        addButton(bar, "Suggest a fix", m_suggest);
        addGap(bar);
        addButton(bar, "Present", m_present);
        addButton(bar, "Export", m_export);
    }

    MainWindow& m_window;
    Workspace& m_workspace;
    QAction* m_open = nullptr;
    QAction* m_copy = nullptr;
    QAction* m_gallery = nullptr;
    QAction* m_suggest = nullptr;
    QAction* m_present = nullptr;
    QMenu* m_compare = nullptr;
    QMenu* m_export = nullptr;
};

} // namespace

void addMenus(MainWindow& window)
{
    MenuBuilder(window).build();
}

} // namespace coalescope
