#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;

namespace coalescope {

class CodeEditor;
class ContentsEditor;
class ParameterSliders;
class SceneView;
class SizeEdit;
class Stage;
class Workload;
struct Workspace;

/// The Kernel input: the source, its launch and its parameters.
class KernelPage : public QWidget {
    Q_OBJECT

public:
    KernelPage(Workspace& workspace, Stage& stage, QWidget* parent = nullptr);

    /// Only the source, in larger type.
    void setLecture(bool lecture);

private:
    QWidget* makeSettings();
    void connectEditors();
    void showInput();
    void showResult();
    void showReport();
    void showError();
    bool showsKernel() const;

    Workspace& m_workspace;
    Stage& m_stage;
    CodeEditor* m_editor;
    QLabel* m_error;
    QComboBox* m_kernel;
    QLabel* m_launchTitle;
    SizeEdit* m_grid;
    SizeEdit* m_block;
    QCheckBox* m_merge;
    QLabel* m_mergeNote;
    ParameterSliders* m_parameters;
    ContentsEditor* m_contents;
    SceneView* m_array;
    const Workload* m_revealedFor = nullptr; ///< while the user types, the editor must not scroll by itself
};

} // namespace coalescope
