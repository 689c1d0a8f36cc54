#include "app/window/results/reasonside.h"

#include "app/session/document/workspace.h"
#include "app/session/session.h"
#include "app/session/whatif/fixsearch.h"
#include "app/window/stage/stage.h"
#include "app/window/whatif/fixlist.h"
#include "views/charts/generationchart.h"
#include "views/controls/controls.h"
#include "views/controls/fold.h"
#include "views/widgets/results/layoutcode.h"

namespace coalescope {

ReasonSide::ReasonSide(Session& session, Stage& stage, QWidget* parent)
    : ReasonPanel(parent)
    , m_workspace(session.workspace)
    , m_search(session.fixes)
    , m_fixes(new FixList(m_search, m_workspace.document))
    , m_chartTitle(makeLabel({}, "note"))
    , m_chart(new GenerationChart)
{
    auto* chart = new QWidget;
    QVBoxLayout* column = makeColumn(chart);
    column->addWidget(m_chartTitle);
    column->addWidget(m_chart);
    m_chartSection = new Fold("On other GPUs", chart);
    m_chartSection->rememberAs("window/generations");
    m_chartSection->hide();
    QPushButton* open = makeButton("Open in Tile", "Try other layouts on this array's real accesses");
    auto* code = new LayoutCode;
    open->hide();
    connect(open, &QPushButton::clicked, &session.tiles, &TileBench::open);
    addSection(named(m_fixes, "Fixes"));
    addSection(open);
    addSection(code);
    addSection(m_chartSection);

    connect(&stage, &Stage::picturesChanged, this, [this, &stage, &session, open, code] {
        const Exhibit& live = m_workspace.evaluator.live();
        const Picture* picture = m_workspace.view.costHidden() ? nullptr : stage.livePicture();
        setPicture(picture, picture ? countAllParts(live.workload->gpu(), live.shown) : Counts());
        open->setVisible(picture && session.tiles.canOpen() && !m_workspace.view.fixesHidden());
        code->setTile(m_workspace.view.costHidden() ? nullptr : live.shown.tile);
        m_chartSection->setVisible(picture && !m_chart->costs().empty());
        showWarnings();
    });
    connect(&m_workspace.evaluator, &Evaluator::reportChanged, this, &ReasonSide::showWarnings);
    connect(&m_workspace.evaluator, &Evaluator::generationsChanged, this, &ReasonSide::showGenerations);
    connect(&m_workspace.view, &ViewState::styleChanged, this, &ReasonSide::showFixes);
    connect(&m_workspace.view, &ViewState::fixesHiddenChanged, this, &ReasonSide::showFixes);
    connect(this, &ReasonPanel::hovered, &m_workspace.view, &ViewState::setHovered);
    connect(m_chart, &GenerationChart::gpuPicked, this,
            [this](const std::string& id) { m_workspace.setGpu(m_workspace.document.scenario().gpu.switchedTo(id)); });
}

void ReasonSide::setFixesWanted(bool wanted)
{
    m_wantsFixes = wanted;
    m_search.setWanted(wanted);
    showFixes();
    if (wanted && m_fixes->isHidden())
        emit m_workspace.view.message("Fixes would give the answer away. They appear once you have it.");
}

void ReasonSide::showFixes()
{
    m_fixes->setVisible(m_wantsFixes && !m_workspace.view.costHidden() && !m_workspace.view.fixesHidden());
}

void ReasonSide::showWarnings()
{
    const Evaluator& evaluator = m_workspace.evaluator;
    if (evaluator.reportIsImminent())
        return;
    std::vector<Diagnostic> warnings = evaluator.live().shown.warnings;
    if (evaluator.reportIsFinal())
        warnings = evaluator.report()->warnings;
    setWarnings(warnings);
}

void ReasonSide::showGenerations()
{
    m_chart->setCosts(m_workspace.evaluator.generations());
    m_chartTitle->setText(m_chart->title());
    m_chartSection->setVisible(!m_chart->costs().empty() && !m_workspace.view.costHidden());
}

} // namespace coalescope
