#include "app/window/inputs/patternpage.h"

#include "app/session/document/workspace.h"
#include "app/window/inputs/launchsection.h"
#include "app/window/stage/stage.h"
#include "views/controls/controls.h"
#include "views/widgets/inputs/patternpanel.h"

#include <optional>

namespace coalescope {

PatternPage::PatternPage(InputKind kind, Workspace& workspace, Stage& stage)
    : InputPage(kind, workspace)
    , m_panel(new PatternPanel)
{
    makeColumn(this)->addWidget(scrolled(m_panel));

    connect(&workspace.document, &Document::changed, this, &PatternPage::showInput);
    connect(&stage, &Stage::picturesChanged, this, &PatternPage::showResult);
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, &PatternPage::showError);

    connect(m_panel, &PatternPanel::edited, &workspace.document, &Document::apply);
    m_panel->addSection(new LaunchSection(kind, "Warps of the block", workspace, stage));
}

void PatternPage::showInput()
{
    if (isEdited())
        m_panel->setInput(m_workspace.document.scenario().input);
    showError();
}

void PatternPage::showResult()
{
    const Exhibit& live = m_workspace.evaluator.live();
    if (isEvaluated())
        m_panel->setResult(*live.workload->kernel());
}

void PatternPage::showError()
{
    m_panel->setError(isEdited() ? m_workspace.evaluator.error() : std::nullopt);
}

} // namespace coalescope
