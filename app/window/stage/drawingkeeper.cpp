#include "app/window/stage/drawingkeeper.h"

#include "app/session/document/workspace.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"

#include <QScopedValueRollback>

#include <algorithm>
#include <utility>
#include <vector>

namespace coalescope {

DrawingKeeper::DrawingKeeper(Workspace& workspace, QObject* parent)
    : QObject(parent)
    , m_workspace(workspace)
    , m_job(this)
{
    connect(&m_job, &LatestJob::failed, this, [this](const InputError& error) {
        finish(nullptr, qt(error.place().line > 0 ? error.what() : capitalized(error.cause())) + '.');
    });
    connect(&workspace.document, &Document::replaced, this, [this] { m_workload.reset(); });
}

ViewSubject DrawingKeeper::subject() const
{
    const Evaluator& evaluator = m_workspace.evaluator;
    return {evaluator.live(),
            evaluator.exhibits(),
            {m_workspace.view.hex(), m_workspace.view.allParts(), evaluator.scenario().follow}};
}

void DrawingKeeper::update()
{
    Scenario scenario = m_workspace.evaluator.scenario();
    scenario.selection = {};
    if (canKeep(scenario))
        return;

    const ViewType& type = typeOf(scenario.view);
    if (!m_workload || m_drawnFor.view != scenario.view)
        m_drawing.reset();
    m_drawnFor = std::move(scenario);
    m_workload = m_workspace.evaluator.live().workload;
    m_fault.clear();
    m_job.cancel();
    m_isStale = !type.editsLanes;
    if (type.editsLanes)
        return;

    const QScopedValueRollback updating(m_isUpdating, true);
    const auto draw = [this, type, shown = subject()](const Job& job, const LatestJob::Post& post) {
        post(
            [this, drawing = std::make_shared<const Drawing>(type.draw(shown, {job.cancel}))] { finish(drawing, {}); });
    };
    m_job.start(draw, std::chrono::milliseconds(12));
}

/// Near an open end of the playlist, the next stretch is drawn.
bool DrawingKeeper::canKeep(const Scenario& scenario) const
{
    constexpr int margin = 3;
    const std::optional<int> step = shownStep();
    if (m_isStale || !step || scenario != m_drawnFor || m_workload != m_workspace.evaluator.live().workload)
        return false;
    const Drawing::Playlist& playlist = *m_drawing->playlist;
    return !(playlist.startsLate && *step < margin) && !(playlist.endsEarly && *step > m_drawing->lastStep() - margin);
}

void DrawingKeeper::finish(std::shared_ptr<const Drawing> drawing, const QString& fault)
{
    m_drawing = std::move(drawing);
    m_fault = fault;
    m_isStale = false;
    if (!m_isUpdating)
        emit drawn();
}

std::optional<int> DrawingKeeper::shownStep() const
{
    if (!m_drawing || !m_drawing->playlist)
        return std::nullopt;
    const Selection& shown = m_workspace.evaluator.live().shown.selection;
    const std::vector<std::optional<Selection>>& selections = m_drawing->playlist->selections;
    const auto found = std::find_if(selections.begin(), selections.end(), [&](const std::optional<Selection>& each) {
        return each && (shown.request ? each->request == shown.request : each == shown);
    });
    return found == selections.end() ? std::nullopt : std::optional(static_cast<int>(found - selections.begin()));
}

} // namespace coalescope
