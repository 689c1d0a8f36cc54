#include "app/window/inputs/lanespage.h"

#include "app/session/document/workspace.h"
#include "app/window/stage/stage.h"
#include "views/controls/controls.h"
#include "views/widgets/inputs/lanespanel.h"

#include <optional>

namespace coalescope {

LanesPage::LanesPage(InputKind kind, Workspace& workspace, Stage& stage)
    : InputPage(kind, workspace)
    , m_stage(stage)
    , m_panel(new LanesPanel)
{
    makeColumn(this)->addWidget(m_panel);

    ViewState& view = workspace.view;
    connect(&workspace.document, &Document::changed, this, &LanesPage::showInput);
    connect(&view, &ViewState::styleChanged, this, &LanesPage::showInput);
    connect(&stage, &Stage::picturesChanged, this, &LanesPage::showResult);
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, &LanesPage::showError);
    connect(&view, &ViewState::lanesChanged, this, [this] {
        m_panel->setHovered(m_workspace.view.hovered());
        m_panel->setSelected(m_workspace.view.selected());
    });

    connect(m_panel, &LanesPanel::edited, &workspace.document, &Document::apply);
    connect(m_panel, &LanesPanel::hovered, &view, &ViewState::setHovered);
    connect(m_panel, &LanesPanel::lanesSelected, &view, &ViewState::setSelected);
    connect(m_panel, &LanesPanel::pasteRequested, this, &InputPage::pasteRequested);
}

void LanesPage::showInput()
{
    if (isEdited()) {
        const Scenario& scenario = m_workspace.document.scenario();
        const Evaluator& evaluator = m_workspace.evaluator;
        const Selection& selection = evaluator.current() ? evaluator.live().shown.selection : scenario.selection;
        const int warp = selection.position.value_or(RequestPosition()).warp;
        m_panel->setInput(scenario.input.lanes, warp, scenario.gpu.resolve().warpSize, m_workspace.view.hex());
    }
    showError();
}

void LanesPage::showResult()
{
    if (!isEvaluated())
        return;
    showInput();
    m_panel->setPicture(m_workspace.view.costHidden() ? nullptr : m_stage.livePicture());
}

void LanesPage::showError()
{
    const std::optional<InputError>& error = m_workspace.evaluator.error();
    m_panel->setError(isEdited() ? error : std::nullopt);
    if (error)
        m_panel->setPicture(nullptr);
}

} // namespace coalescope
