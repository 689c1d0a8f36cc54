#include "app/session/document/workspace.h"

#include "model/workloads/inputtypes.h"
#include "views/scene/qttext.h"

namespace coalescope {

void Workspace::switchTo(InputKind kind)
{
    const UserInput& input = document.scenario().input;
    if (kind == input.kind)
        return;
    if (kind == InputKind::Lanes && input.lanes.addresses.empty() && !evaluator.live().shown.parts.empty())
        return editAsLanes("Switch to lanes");

    const auto switchInput = [kind](Scenario& scenario) {
        scenario.input.kind = kind;
        typeOf(kind).start(scenario.input);
        scenario.selection = {};
        scenario.title.clear();
    };
    document.apply({"Switch to " + qt(nameOf(kind)), switchInput});
}

void Workspace::editAsLanes(const QString& name, const std::function<void(LanesInput&, std::size_t)>& change)
{
    const Exhibit live = evaluator.live();
    const UserInput shownInput = evaluator.scenario().input;
    const bool wasLanes = document.scenario().input.kind == InputKind::Lanes;
    if (live.shown.parts.empty() || (wasLanes && shownInput.kind != InputKind::Lanes))
        return;
    const bool wholeBlock = typeOf(shownInput).isOneAccess;
    const int warp = wholeBlock ? live.shown.selection.position.value_or(RequestPosition()).warp : 0;
    try {
        LanesInput lanes = wasLanes ? document.scenario().input.lanes
                                    : typeOf(shownInput).asLanes(shownInput, *live.workload, live.shown);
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
    document.apply({"Change GPU", [&](Scenario& scenario) {
                        for (Pane& pane : scenario.comparison) {
                            if (pane.pinned && pane.gpu == scenario.gpu)
                                pane.gpu = gpu;
                        }
                        scenario.gpu = gpu;
                    }});
}

} // namespace coalescope
