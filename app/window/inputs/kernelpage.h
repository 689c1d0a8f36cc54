#pragma once

#include "app/window/inputs/inputpage.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;

namespace coalescope {

class ContentsEditor;
class ParameterSliders;
class NumberBox;
class SizeEdit;
class SourceCompiler;
class SourcePane;
class Stage;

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
    void showCompiler();
    void showInput();
    void showResult();

    Stage& m_stage;
    SourceCompiler* m_compiler;
    SourcePane* m_source;
    QComboBox* m_kernel;
    QLabel* m_launchTitle;
    SizeEdit* m_grid;
    SizeEdit* m_block;
    QCheckBox* m_merge;
    QLabel* m_mergeNote;
    ParameterSliders* m_parameters;
    ContentsEditor* m_contents;
    QWidget* m_sharedRow;
    NumberBox* m_sharedBytes;
    QPushButton* m_compile;
};

} // namespace coalescope
