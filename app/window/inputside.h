#pragma once

#include <QWidget>

class QStackedWidget;

namespace coalescope {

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
};

} // namespace coalescope
