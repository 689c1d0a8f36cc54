#include "app/session/whatif/comparer.h"

#include "app/session/document/workspace.h"
#include "model/analysis/verify.h"
#include "model/workloads/inputtypes.h"
#include "views/scene/qttext.h"

#include <QString>

#include <algorithm>
#include <cassert>

namespace coalescope {

namespace {

/// The first pinned input, if it and the live one are kernels that differ; else null.
const UserInput* kernelBefore(const Scenario& scenario)
{
    for (const Pane& pane : scenario.comparison) {
        if (pane.pinned)
            return typeOf(*pane.pinned).hasSource && typeOf(scenario.input).hasSource && typeOf(*pane.pinned).code
                    && typeOf(scenario.input).code && pane.pinned->inUse() != scenario.input.inUse()
                ? &*pane.pinned
                : nullptr;
    }
    return nullptr;
}

} // namespace

Comparer::Comparer(Workspace& workspace)
    : m_workspace(workspace)
{
    connect(&workspace.evaluator, &Evaluator::backgroundStarted, this, &Comparer::count);
    connect(&m_job, &LatestJob::failed, this,
            [this](const InputError& error) { emit m_workspace.view.message(qt(error.what())); });
}

void Comparer::add(const QString& name, const Pane& pane)
{
    if (m_workspace.document.scenario().comparison.size() + 1 >= mostPanes)
        emit m_workspace.view.message(QString("A comparison has at most %1 panes. Remove one first.").arg(mostPanes));
    else
        m_workspace.document.apply({name, [&](Scenario& scenario) { scenario.comparison.push_back(pane); }});
}

void Comparer::pinAsBefore()
{
    m_workspace.holdSelection();
    const Scenario& scenario = m_workspace.document.scenario();
    add("Pin as before", {"Before", scenario.gpu, scenario.input.inUse()});
}

void Comparer::addGpu()
{
    const Scenario& scenario = m_workspace.document.scenario();
    for (const char* id : {"sm_90", "sm_20", "sm_13", "sm_10", "gfx942"}) {
        const auto uses = [&](const Pane& pane) { return pane.gpu.id == id; };
        if (id != scenario.gpu.id && std::none_of(scenario.comparison.begin(), scenario.comparison.end(), uses))
            return add("Add a GPU", {.gpu = {id}});
    }
}

void Comparer::setGpu(std::size_t pane, const GpuChoice& gpu)
{
    m_workspace.document.apply({"Change GPU", [&](Scenario& scenario) { scenario.comparison.at(pane).gpu = gpu; }});
}

void Comparer::remove(std::size_t pane)
{
    const auto erase = [pane](Scenario& scenario) {
        assert(pane < scenario.comparison.size());
        scenario.comparison.erase(scenario.comparison.begin() + static_cast<std::ptrdiff_t>(pane));
    };
    m_workspace.document.apply({"Remove pane", erase});
}

void Comparer::stop()
{
    m_workspace.document.apply({"Stop comparing", [](Scenario& scenario) { scenario.comparison.clear(); }});
}

void Comparer::count()
{
    const Evaluator& evaluator = m_workspace.evaluator;
    if (evaluator.scenario().comparison == m_countedPanes && evaluator.live().workload == m_countedWorkload)
        return;
    m_countedPanes = evaluator.scenario().comparison;
    m_countedWorkload = evaluator.live().workload;
    m_job.cancel();
    emit outdated();
    if (m_countedPanes.empty())
        return;
    m_job.start([this, exhibits = evaluator.exhibits(), scenario = evaluator.scenario()](const Job& job,
                                                                                         const LatestJob::Post& post) {
        Differences differences = differencesOf(exhibits, job);
        post([this, differences] { emit counted(differences); });
        const UserInput* before = kernelBefore(scenario);
        if (!before || !exhibits.front().workload)
            return;
        differences.proof
            = verifyEdit(*before, scenario.input, scenario.gpu.resolve(), {ProofOptions::fullBudget / 5}, {job.cancel});
        post([this, differences] { emit counted(differences); });
    });
}

} // namespace coalescope
