#pragma once

#include <QStackedWidget>
#include <QWidget>

#include <vector>

namespace coalescope {

class InputPage;
class Segments;
class Stage;
struct Workspace;

/// The left of the window: a tab for each kind of input.
class InputSide : public QWidget {
    Q_OBJECT

public:
    InputSide(Workspace& workspace, Stage& stage, QWidget* parent = nullptr);

    /// While presenting, only a kernel's source stays.
    void setLecture(bool lecture);

signals:
    void pasteRequested();
    void openRequested();

private:
    void showCurrentPage();

    Workspace& m_workspace;
    Segments* m_tabs;
    QStackedWidget* m_stack;
    std::vector<InputPage*> m_pages; ///< in the order of InputKind
    bool m_lecture = false;
};

} // namespace coalescope
