#pragma once

#include "app/window/workspace.h"

#include <QMainWindow>

class QSplitter;

namespace coalescope {

class Drawer;
class ExportController;
class FileController;
class GpuPicker;
class InputSide;
class ReasonSide;
class Stage;

/// Lays out the parts of the window and remembers where they were.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    Workspace& workspace() { return m_workspace; }
    Stage& stage() const { return *m_stage; }
    InputSide& inputSide() const { return *m_inputSide; }
    ReasonSide& reasonSide() const { return *m_reasonSide; }
    Drawer& drawer() const { return *m_drawer; }
    FileController& files() const { return *m_files; }
    ExportController& exports() const { return *m_exports; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void layOut();
    void restoreLayout();
    void fitInputSide();
    void showTitle();

    Workspace m_workspace;
    Stage* m_stage;
    InputSide* m_inputSide;
    ReasonSide* m_reasonSide;
    Drawer* m_drawer;
    QSplitter* m_columns;
    QSplitter* m_middle;
    FileController* m_files;
    ExportController* m_exports;
    std::optional<bool> m_wideInput;
};

} // namespace coalescope
