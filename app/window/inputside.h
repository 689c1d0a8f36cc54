#pragma once

#include <QWidget>

class QStackedWidget;

namespace coalescope {

class KernelPage;
class LanesPanel;
class PatternPanel;
class Segments;
class Stage;
struct Workspace;
enum class InputKind;

/// The left of the window: a tab for each kind of input.
class InputSide : public QWidget {
    Q_OBJECT

public:
    InputSide(Workspace& workspace, Stage& stage, QWidget* parent = nullptr);

    void switchTo(InputKind kind);
    /// While presenting, only a kernel's source stays.
    void setLecture(bool lecture);

signals:
    void pasteRequested();
    void openRequested();

private:
    void showInput();
    void showResult();
    void showError();

    Workspace& m_workspace;
    Stage& m_stage;
    Segments* m_tabs;
    QStackedWidget* m_pages;
    PatternPanel* m_pattern;
    LanesPanel* m_lanes;
    KernelPage* m_kernel;
    bool m_lecture = false;
};

} // namespace coalescope
