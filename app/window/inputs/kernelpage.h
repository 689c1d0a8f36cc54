#pragma once

#include "app/window/inputs/inputpage.h"

class QCheckBox;
class QComboBox;
class QLabel;

namespace coalescope {

class CodeEditor;
class ContentsEditor;
class ParameterSliders;
class SizeEdit;
class Stage;
class Workload;

/// The Kernel input: the source, its launch and its parameters.
class KernelPage : public InputPage {
    Q_OBJECT

public:
    KernelPage(InputKind kind, Workspace& workspace, Stage& stage);

    /// Only the source, in larger type.
    void setLecture(bool lecture) override;

private:
    QWidget* makeSettings(InputKind kind);
    void connectEditors();
    void addIncludeFolder();
    bool isInEditor(const Place& place) const;
    void showInput();
    void showResult();
    void showReport();
    void showError();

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
    const Workload* m_revealedFor = nullptr; ///< while the user types, the editor must not scroll by itself
};

} // namespace coalescope
