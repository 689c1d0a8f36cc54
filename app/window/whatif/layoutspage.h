#pragma once

#include <QWidget>

class QLabel;
class QPushButton;

namespace coalescope {

class SceneView;
class TileBench;
struct Session;
struct Workspace;

/// The grid of a tile's layouts, and the ways back to the array that it was opened from.
class LayoutsPage : public QWidget {
public:
    explicit LayoutsPage(Session& session, QWidget* parent = nullptr);

private:
    void showGrid();
    void showOrigin();

    TileBench& m_bench;
    Workspace& m_workspace;
    QLabel* m_title;
    QLabel* m_derivation;
    SceneView* m_view;
    QPushButton* m_try;
    QPushButton* m_rewrite;
};

} // namespace coalescope
