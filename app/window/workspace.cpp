#include "app/window/workspace.h"

namespace coalescope {

void Workspace::editAsLanes(const QString& name, const std::function<void(LanesInput&, std::size_t)>& change)
{
    const Exhibit live = evaluator.live();
    const UserInput shownInput = evaluator.scenario().input;
    const bool wasLanes = document.scenario().input.kind == InputKind::Lanes;
    if (live.shown.parts.empty() || (wasLanes && shownInput.kind != InputKind::Lanes))
        return;
    const bool wholeBlock = shownInput.kind == InputKind::Pattern || wasLanes;
    const int warp = wholeBlock ? live.shown.selection.position.value_or(RequestPosition()).warp : 0;
    try {
        LanesInput lanes = wasLanes ? document.scenario().input.lanes : lanesOf(shownInput, *live.workload, live.shown);
        if (change)
            change(lanes, static_cast<std::size_t>(warp * live.workload->gpu().warpSize));
        document.apply({name, [&](Scenario& scenario) {
                            scenario.input.kind = InputKind::Lanes;
                            scenario.input.lanes = lanes;
                            scenario.selection = {wholeBlock ? live.shown.part : 0, RequestPosition{0, warp}};
                        }});
        if (!wasLanes)
            emit view.message("This is now a table of lanes. Undo brings back what it came from.");
    } catch (const InputError& error) {
        emit view.message(QString::fromUtf8(error.what()));
    }
}

void Workspace::holdSelection()
{
    if (evaluator.current())
        document.select(Selection(evaluator.live().shown.selection));
}

void Workspace::setGpu(const GpuChoice& gpu)
{
    document.apply({"Change GPU", [&](Scenario& scenario) { scenario.gpu = gpu; }});
}

} // namespace coalescope
