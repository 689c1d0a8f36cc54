#include "app/window/teaching/presenter.h"

#include "app/session/document/workspace.h"
#include "app/session/teaching/lessonrun.h"
#include "app/window/stage/stage.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/controls.h"
#include "views/widgets/editors/sourceedit.h"
#include "views/widgets/inputs/gpupicker.h"
#include "views/widgets/inputs/parametersliders.h"
#include "views/widgets/inputs/patternpanel.h"
#include "views/widgets/picture/transport.h"

#include <QScopedValueRollback>

namespace coalescope {

Presenter::Presenter(Workspace& workspace, Stage& stage, LessonRun& lesson, QWidget* parent)
    : QWidget(parent)
    , m_workspace(workspace)
    , m_stage(stage)
    , m_lesson(lesson)
    , m_index(new ExpressionEdit("Presented index"))
    , m_parameters(new ParameterSliders(Qt::Horizontal))
    , m_gpu(new GpuPicker("Presented GPU"))
{
    QPushButton* hideNumbers = makeButton("Hide numbers", "B, or a clicker's blank key");
    QPushButton* leave = makeButton("Stop presenting", "Esc");
    hideNumbers->setCheckable(true);
    m_index->setFont(fontOf(type::code.sized(type::lectureSize)));
    QHBoxLayout* row = makeRow({m_index, m_parameters, m_gpu, hideNumbers, leave}, this);
    row->setContentsMargins(static_cast<int>(metrics::margin), static_cast<int>(metrics::gap),
                            static_cast<int>(metrics::margin), static_cast<int>(metrics::gap));
    row->setStretch(0, 1);
    row->setStretch(1, 1);
    row->insertStretch(2, 0);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    hide();

    Document& document = workspace.document;
    connect(leave, &QPushButton::clicked, this, &Presenter::leaveRequested);
    connect(hideNumbers, &QPushButton::clicked, &workspace.view, &ViewState::setCostHidden);
    connect(&workspace.view, &ViewState::styleChanged, this,
            [this, hideNumbers] { hideNumbers->setChecked(m_workspace.view.costHidden()); });
    connect(m_index, &SourceEdit::sourceEdited, this,
            [&document](const std::string& text, const QString& gesture) { document.apply(indexEdit(text, gesture)); });
    connect(m_parameters, &ParameterSliders::edited, &document, &Document::apply);
    connect(m_gpu, &GpuPicker::chosen, this, [this](const GpuChoice& gpu) { m_workspace.setGpu(gpu); });
    connect(&lesson, &LessonRun::pageOpened, &stage.transport(), &Transport::pause);
    connect(&lesson, &LessonRun::pageShown, this, &Presenter::startPage);
    connect(&document, &Document::changed, this, &Presenter::follow);
    connect(&workspace.evaluator, &Evaluator::shownChanged, this, &Presenter::follow);
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, &Presenter::follow);
}

void Presenter::showEvent(QShowEvent*)
{
    follow();
}

void Presenter::startPage()
{
    m_clickedSteps = 0;
    if (isVisible() && m_lesson.lesson() && !m_goesBack)
        m_stage.rewindNextPicture();
}

void Presenter::follow()
{
    if (!isVisible())
        return;
    const Scenario& scenario = m_workspace.document.scenario();
    const Evaluator& evaluator = m_workspace.evaluator;
    const std::optional<InputError>& error = evaluator.error();
    m_index->setVisible(typeOf(scenario.input).hasIndex);
    m_index->setSource(scenario.input.pattern.index);
    m_index->setError(error && error->place().file == indexField ? std::optional(error->place()) : std::nullopt);
    m_gpu->setChoice(scenario.gpu);
    const Kernel* kernel = evaluator.live().workload ? evaluator.live().workload->kernel() : nullptr;
    m_parameters->setParameters(kernel ? kernel->parameters : std::vector<Parameter>());
    m_parameters->setValues(scenario.input.options().values);
}

void Presenter::advance()
{
    // After a few of thirty passes the room has seen the point, and the rest go by at once.
    constexpr int mostClickedSteps = 6;
    constexpr int fewestRushedSteps = 3;
    Transport& transport = m_stage.transport();
    const double stepsLeft = transport.lastStep() - transport.destination();
    if (m_workspace.view.costHidden()) {
        m_workspace.view.setCostHidden(false);
        // The launch view stays at the request that was asked about.
        if (!m_stage.playsRequests())
            m_stage.rewindNextPicture();
    } else if (transport.isRushing()) {
        // The page is not turned before its totals have been seen.
        transport.seek(transport.lastStep());
    } else if (m_clickedSteps >= mostClickedSteps && stepsLeft >= fewestRushedSteps) {
        transport.rush();
    } else if (stepsLeft > 0 || !m_lesson.lesson()) {
        m_clickedSteps = stepsLeft > 0 ? m_clickedSteps + 1 : 0;
        transport.step(1);
    } else if (!m_lesson.turnPage(1)) {
        emit m_workspace.view.message("This is the last page.");
    }
}

void Presenter::retreat()
{
    const QScopedValueRollback goesBack(m_goesBack, true);
    m_clickedSteps = 0;
    if (m_stage.transport().destination() > 0)
        m_stage.transport().step(-1);
    else
        m_lesson.turnPage(-1);
}

} // namespace coalescope
