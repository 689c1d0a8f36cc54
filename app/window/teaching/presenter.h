#pragma once

#include <QWidget>

namespace coalescope {

class ExpressionEdit;
class GpuPicker;
class LessonRun;
class ParameterSliders;
class Stage;
struct Workspace;

/// The strip under a full-screen picture, which keeps the index, the sliders and the GPU within reach.
/// It also gives a clicker's two keys their meaning.
class Presenter : public QWidget {
    Q_OBJECT

public:
    Presenter(Workspace& workspace, Stage& stage, LessonRun& lesson, QWidget* parent = nullptr);

    /// Reveals a hidden answer, else steps the animation from its start, else turns the page.
    void advance();
    void retreat();
    /// Puts the animation of the lesson's page at its start.
    void startPage();

signals:
    void leaveRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void follow();

    Workspace& m_workspace;
    Stage& m_stage;
    LessonRun& m_lesson;
    ExpressionEdit* m_index;
    ParameterSliders* m_parameters;
    GpuPicker* m_gpu;
    int m_clickedSteps = 0; ///< on this page
    bool m_goesBack = false;
};

} // namespace coalescope
