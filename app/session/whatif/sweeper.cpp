#include "app/session/whatif/sweeper.h"

#include "app/session/document/workspace.h"
#include "views/scene/qttext.h"

#include <QString>
#include <QStringList>

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

/// A launch with more blocks than this is estimated from this many, at each point.
constexpr std::uint64_t sweptBlocks = 64;

std::vector<GpuChoice> gpusToCompare(const Scenario& scenario)
{
    std::vector<GpuChoice> gpus = gpusOf(scenario);
    if (gpus.size() > 1)
        return gpus;
    for (const char* id : {"sm_10", "sm_13", "sm_20", "sm_35", "sm_90"}) {
        if (id != scenario.gpu.id || !scenario.gpu.custom.empty())
            gpus.push_back({id});
    }
    return gpus;
}

} // namespace

Sweeper::Sweeper(Workspace& workspace)
    : m_workspace(workspace)
{
    connect(&m_job, &LatestJob::progressed, this, &Sweeper::progressed);
    connect(&m_job, &LatestJob::failed, this, &Sweeper::fail);
}

bool Sweeper::updateAxes()
{
    const Evaluator& evaluator = m_workspace.evaluator;
    const std::vector<SweepAxis> before
        = std::exchange(m_axes, sweepableAxes(evaluator.scenario().input, *evaluator.live().workload));
    const auto same
        = [](const SweepAxis& a, const SweepAxis& b) { return a.parameter == b.parameter && a.step == b.step; };
    return !std::equal(before.begin(), before.end(), m_axes.begin(), m_axes.end(), same);
}

int Sweeper::favouriteAxis(const QString& previous) const
{
    QStringList names;
    for (const SweepAxis& axis : m_axes)
        names << qt(axis.parameter);
    // Every pattern has a base, so having had it is no choice.
    if (previous != "base" && names.contains(previous))
        return static_cast<int>(names.indexOf(previous));
    for (const char* word : {"pad", "offset", "stride"}) {
        if (const QStringList telling = names.filter(word, Qt::CaseInsensitive); !telling.isEmpty())
            return static_cast<int>(names.indexOf(telling.front()));
    }
    return 0;
}

Sweeper::Plan Sweeper::planOf(const Choice& choice) const
{
    if (m_axes.empty())
        throw InputError("this input has no parameter to sweep");
    const Scenario& scenario = m_workspace.evaluator.scenario();
    const Workload& workload = *m_workspace.evaluator.live().workload;
    const SweepAxis x = parseSweepAxis(choice.x.toStdString());
    Plan plan{scenario.input.inUse(), {scenario.gpu}, x};
    setSweptValue(plan.input, workload, x.parameter, sweptValue(scenario.input, workload, x.parameter));
    if (!choice.y.isEmpty())
        plan.y = parseSweepAxis(choice.y.toStdString());
    else if (choice.byGpu)
        plan.gpus = gpusToCompare(scenario);
    return plan;
}

void Sweeper::run(const Choice& choice)
{
    assert(m_workspace.evaluator.current());
    try {
        const Plan plan = planOf(choice);
        const Workload& workload = *m_workspace.evaluator.live().workload;
        emit located(sweptValue(plan.input, workload, plan.x.parameter),
                     plan.y ? sweptValue(plan.input, workload, plan.y->parameter) : 0);

        Plan levelled = plan;
        for (const SweepAxis& axis : {plan.x, plan.y.value_or(plan.x)})
            setSweptValue(levelled.input, workload, axis.parameter, 0);
        if (std::exchange(m_plan, levelled) == levelled)
            return;
        m_sweep = {};
        m_isRunning = true;
        emit started();
        m_job.start([this, plan](const Job& job, const LatestJob::Post& post) {
            post([this, sweep = runSweep(plan.input, plan.gpus, plan.x, plan.y, sweptBlocks, job)] {
                m_sweep = sweep;
                m_isRunning = false;
                emit finished();
            });
        });
    } catch (const InputError& error) {
        m_plan.reset();
        m_job.cancel();
        fail(error);
    }
}

void Sweeper::cancel()
{
    if (m_job.running())
        m_plan.reset();
    m_isRunning = false;
    m_job.cancel();
}

void Sweeper::fail(const InputError& error)
{
    m_sweep = {};
    m_isRunning = false;
    emit failed(error);
}

void Sweeper::moveTo(std::int64_t x, std::int64_t y)
{
    // Until then the chart is of another input.
    if (!m_workspace.evaluator.current() || m_sweep.runs.empty())
        return;
    const auto workload = m_workspace.evaluator.live().workload;
    const auto setValues = [&](Scenario& scenario) {
        setSweptValue(scenario.input, *workload, m_sweep.x.parameter, x);
        if (m_sweep.y)
            setSweptValue(scenario.input, *workload, m_sweep.y->parameter, y);
    };
    m_workspace.document.apply({"Set " + qt(m_sweep.x.parameter), setValues});
}

} // namespace coalescope
