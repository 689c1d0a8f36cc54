#include "app/session/whatif/tilebench.h"

#include "app/session/document/workspace.h"
#include "model/advice/tilefixes.h"
#include "model/inputs/tile/tileedits.h"
#include "model/scenario/opening.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/tileofarray.h"
#include "views/scene/qttext.h"

namespace coalescope {

TileBench::TileBench(Workspace& workspace)
    : m_workspace(workspace)
{
    connect(&workspace.evaluator, &Evaluator::backgroundStarted, this, &TileBench::searchGrid);
    connect(&workspace.document, &Document::changed, &m_errand, &LatestJob::cancel);
    connect(&m_errand, &LatestJob::failed, this, &TileBench::tell);
    connect(&m_gridJob, &LatestJob::failed, this, [this](const InputError& error) {
        m_grid.reset();
        m_refusal = qt(capitalized(error.cause())) + '.';
        emit gridChanged();
    });
}

void TileBench::tell(const InputError& error)
{
    emit m_workspace.view.message(qt(capitalized(error.what())) + '.');
}

bool TileBench::canOpen() const
{
    const Shown& shown = m_workspace.evaluator.live().shown;
    return !shown.tile && !shown.parts.empty() && shown.request().instruction.space == Space::Shared;
}

void TileBench::open()
{
    if (!canOpen() || !m_workspace.evaluator.current())
        return tell(InputError("show an access to shared memory first"));
    m_openedFrom = {m_workspace.evaluator.live().shown.selection.access};
    m_errand.start([this, scenario = m_workspace.evaluator.scenario(),
                    shown = m_workspace.evaluator.live().shown](const Job& job, const LatestJob::Post& post) {
        post([this, tile = tileOfArray(scenario.input, scenario.gpu, shown, {job.cancel})] {
            m_workspace.document.apply({"Open in Tile", [&](Scenario& edited) { openInTile(edited, tile); }});
        });
    });
}

void TileBench::searchGrid()
{
    const Scenario& scenario = m_workspace.evaluator.scenario();
    const auto wanted = std::optional(std::pair(scenario.input.tile, gpusOf(scenario)));
    if (!typeOf(scenario.input).hasTile || std::exchange(m_gridIsFor, wanted) == wanted)
        return;
    m_gridJob.start([this, wanted](const Job& job, const LatestJob::Post& post) {
        post([this, grid = layoutGridOf(wanted->first, wanted->second, {job.cancel})] {
            m_grid = grid;
            emit gridChanged();
        });
    });
}

void TileBench::tryLayout(std::size_t cell)
{
    if (!m_grid || cell >= m_grid->cells.size())
        return;
    m_workspace.holdSelection();
    m_workspace.document.apply({"Try layout", [layout = m_grid->cells[cell].layout.layout()](Scenario& scenario) {
                                    scenario.input.tile = withLayout(scenario.input.tile, layout);
                                }});
}

void TileBench::tryOnOrigin()
{
    try {
        const Scenario& scenario = m_workspace.document.scenario();
        const UserInput relaid = relaidOrigin(scenario.input, scenario.gpu.resolve());
        m_workspace.document.apply({"Try layout on the array", [&](Scenario& edited) {
                                        edited.input = relaid;
                                        edited.selection = m_openedFrom;
                                    }});
    } catch (const InputError& error) {
        tell(error);
    }
}

void TileBench::rewriteOrigin()
{
    m_errand.start([this, scenario = m_workspace.document.scenario()](const Job& job, const LatestJob::Post& post) {
        post([this, fix = rewriteForTile(scenario.input, gpusOf(scenario), {job.cancel})] { emit rewritten(fix); });
    });
}

} // namespace coalescope
