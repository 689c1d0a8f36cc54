// The window is three columns: the input, the stage with the picture, and the reasons, with a drawer of tables and
// charts below. This class builds them around a Session and connects their signals.

#pragma once

#include "app/session/session.h"
#include "app/window/dialogs/dialogs.h"

#include <QMainWindow>

class QSplitter;

namespace coalescope {

class Drawer;
class ExportController;
class InputSide;
class LessonBar;
class LessonBuilder;
class ManualWindow;
class Presenter;
class ReasonSide;
class SpeakerNotes;
class Stage;
class WelcomeBar;

/// Lays out the parts of the window and remembers where they were.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Session& session() { return m_session; }
    Workspace& workspace() { return m_session.workspace; }
    Stage& stage() const { return *m_stage; }
    ReasonSide& reasonSide() const { return *m_reasonSide; }
    Drawer& drawer() const { return *m_drawer; }
    ExportController& exports() const { return *m_exports; }
    Presenter& presenter() const { return *m_presenter; }

    /// Shows the welcome, unless the user has answered it at an earlier start.
    void welcomeNewUser();
    /// Goes back to the first example too, which the welcome speaks of.
    void showWelcome();
    /// `page` is a file of the folder docs. Without it, the manual opens where it was left.
    void showManual(const QString& page = {});
    void showFigureDialog();
    void focusNextPane();
    void showGallery();
    /// With the lesson under way, if there is one.
    void showLessonBuilder();
    void showSpeakerNotes();
    bool presenting() const { return m_drawerBeforePresenting.has_value(); }
    void setPresenting(bool presenting);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOut();
    void connectWelcome();
    void setWelcoming(bool welcoming);
    void startCourse();
    void askForKernel();
    void restoreLayout();
    void fitInputSide();
    void fitDrawer();
    void showTitle();
    void raiseLessonBuilder();

    DialogPrompts m_prompts{this};
    Session m_session{m_prompts};
    Stage* m_stage;
    InputSide* m_inputSide;
    ReasonSide* m_reasonSide;
    Drawer* m_drawer;
    LessonBar* m_lessonBar;
    Presenter* m_presenter;
    WelcomeBar* m_welcome;
    ManualWindow* m_manual = nullptr;
    LessonBuilder* m_builder = nullptr;
    SpeakerNotes* m_notes = nullptr;
    QSplitter* m_columns;
    QSplitter* m_middle;
    ExportController* m_exports;
    bool m_showsLaunch = false;
    bool m_hasFoldedDrawer = false;
    std::optional<bool> m_wideInput;
    std::optional<bool> m_drawerBeforePresenting;
};

} // namespace coalescope
