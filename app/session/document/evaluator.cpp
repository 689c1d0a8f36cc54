#include "app/session/document/evaluator.h"

#include "app/session/document/document.h"
#include "model/workloads/inputtypes.h"

namespace coalescope {

using namespace std::chrono_literals;

Evaluator::Evaluator(Document& document, QObject* parent)
    : QObject(parent)
    , m_document(document)
{
    // Totals use every core, so they wait until the frame is painted.
    m_backgroundDelay.setSingleShot(true);
    m_backgroundDelay.setInterval(25ms);
    connect(&m_backgroundDelay, &QTimer::timeout, this, &Evaluator::startBackgroundWork);
    // The old costs stay for a moment, so that the chart does not flicker while a slider moves.
    m_generationsExpiry.setSingleShot(true);
    m_generationsExpiry.setInterval(400ms);
    connect(&m_generationsExpiry, &QTimer::timeout, this, [this] { setGenerations({}); });
    m_reportPatience.setSingleShot(true);
    m_reportPatience.setInterval(150ms);
    connect(&m_reportPatience, &QTimer::timeout, this, &Evaluator::reportChanged);
    connect(&document, &Document::changed, this, &Evaluator::update);
    connect(&document, &Document::replaced, this, [this] { m_sameDocument = false; });
    connect(&m_shownJob, &LatestJob::failed, this, &Evaluator::setError);
    connect(&m_totalsJob, &LatestJob::failed, this, &Evaluator::setError);
}

bool Evaluator::busy() const
{
    return m_shownJob.running() || m_backgroundDelay.isActive() || m_totalsJob.running() || m_generationsJob.running();
}

void Evaluator::restart()
{
    m_reusable = false;
    update();
}

void Evaluator::showWorst()
{
    const std::vector<const AccessReport*> ranked
        = m_report ? m_report->worstFirst() : std::vector<const AccessReport*>();
    if (ranked.empty())
        update();
    else
        m_document.select(Selection(ranked.front()->worst));
}

void Evaluator::update()
{
    Scenario scenario = m_document.scenario();
    m_reusable = m_reusable && scenario.input == m_scenario.input && scenario.gpu == m_scenario.gpu;
    if (!m_reusable)
        m_totalsJob.cancel();
    m_generationsJob.cancel();
    m_backgroundDelay.stop();
    m_current = false;

    // An edit can renumber the accesses; the picture stays with the one it was showing.
    // While only sliders move, so does one that was chosen for being the worst.
    const UserInput& input = scenario.input;
    const bool sameKernel = typeOf(input).hasSource && input.source == m_scenario.input.source
        && input.kernelOptions.kernelName == m_scenario.input.kernelOptions.kernelName;
    const bool follow = m_sameDocument && (scenario.selection.access || sameKernel)
        && scenario.selection == m_scenario.selection && input.kind == m_scenario.input.kind;
    m_shownJob.start(
        [this, scenario, follow, reuse = m_reusable, before = m_live](const Job& job, const LatestJob::Post& post) {
            Exhibit live{reuse ? before.workload : prepareWorkload(scenario.input, scenario.gpu)};
            live.shown = live.workload->show(
                follow ? live.workload->counterpart(*before.workload, before.shown) : scenario.selection, {job.cancel});
            post([this, scenario, live, exhibits = exhibitsOf(scenario, live, {job.cancel})] {
                accept(scenario, exhibits, live);
            });
        },
        10ms);
}

void Evaluator::accept(const Scenario& scenario, std::vector<Exhibit> exhibits, Exhibit live)
{
    const bool newWorkload = live.workload != m_live.workload;
    m_scenario = scenario;
    m_exhibits = std::move(exhibits);
    m_live = std::move(live);
    m_current = true;
    const bool isEdit = std::exchange(m_sameDocument, true);
    m_reusable = true;
    if (newWorkload || !m_totalsStarted || m_report)
        setError(std::nullopt);
    if (newWorkload) {
        m_totalsStarted = false;
        if (!isEdit)
            m_reportPatience.stop();
        else if (m_report)
            m_reportPatience.start();
        m_report.reset();
        emit workloadChanged();
        emit reportChanged();
    }
    emit shownChanged();
    m_backgroundDelay.start();
    m_generationsExpiry.start();
    // A request that was asked for by number is copied into the document, so that it can outlive its trace.
    if (scenario.selection.request && !scenario.selection.kept && m_live.shown.selection.kept)
        m_document.select(Selection(m_live.shown.selection));
}

void Evaluator::startBackgroundWork()
{
    emit backgroundStarted();
    m_generationsJob.start([this, scenario = m_scenario, live = m_live](const Job& job, const LatestJob::Post& post) {
        post([this,
              costs = live.shown.parts.empty()
                  ? std::vector<GenerationCost>()
                  : costOnEveryGeneration(scenario, live, {job.cancel})] { setGenerations(costs); });
    });
    if (std::exchange(m_totalsStarted, true))
        return;
    m_totalsJob.start([this, workload = m_live.workload](const Job& job, const LatestJob::Post& post) {
        const auto publish = [&](const Report& report, bool isFinal) {
            post([this, report, isFinal] {
                m_reportPatience.stop();
                m_report = report;
                m_reportIsFinal = isFinal;
                emit reportChanged();
                // Only now is it known which request of a trace is the worst.
                if (typeOf(m_scenario.input).isRecorded && !m_document.scenario().selection.kept && !report.estimate)
                    showWorst();
            });
        };
        publish(workload->analyze(job, [&](const Report& partial) { publish(partial, false); }), true);
    });
}

void Evaluator::setGenerations(std::vector<GenerationCost> costs)
{
    m_generationsExpiry.stop();
    m_generations = std::move(costs);
    emit generationsChanged();
}

void Evaluator::setError(std::optional<InputError> error)
{
    if (!error && !m_error)
        return;
    m_error = std::move(error);
    emit errorChanged();
}

} // namespace coalescope
