#pragma once

#include "model/advice/layout.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;

namespace coalescope {

class NumberBox;
class SceneView;
struct Workspace;

/// Tries other layouts of one array. Each change rewrites the source as it was before the first of them.
class LayoutPage : public QWidget {
    Q_OBJECT

public:
    explicit LayoutPage(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();
    void startOver();
    void rewrite();
    const LayoutTarget* target() const;
    LayoutChange change() const;

    Workspace& m_workspace;
    QComboBox* m_array;
    QWidget* m_tileControls;
    NumberBox* m_padding;
    QCheckBox* m_transposed;
    std::array<NumberBox*, 3> m_swizzle;
    QWidget* m_structControls;
    QComboBox* m_structs;
    NumberBox* m_structPadding;
    QComboBox* m_alignment;
    QLabel* m_note;
    SceneView* m_view;
    std::vector<LayoutTarget> m_targets;
    UserInput m_original;
    std::optional<UserInput> m_rewritten; ///< what the controls last made of the original
    QString m_gesture;
};

} // namespace coalescope
