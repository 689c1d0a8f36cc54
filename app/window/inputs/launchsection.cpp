#include "app/window/inputs/launchsection.h"

#include "app/session/document/workspace.h"
#include "app/window/stage/stage.h"
#include "views/controls/controls.h"
#include "views/widgets/inputs/launchmapview.h"
#include "views/widgets/inputs/shapeseditor.h"

#include <QVBoxLayout>

#include <optional>
#include <vector>

namespace coalescope {

LaunchSection::LaunchSection(InputKind kind, const QString& name, Workspace& workspace, Stage& stage)
{
    auto* shapes = new ShapesEditor;
    auto* maps = new LaunchMapView(name);
    QVBoxLayout* column = makeColumn(this);
    column->addWidget(maps);
    column->addWidget(shapes);
    maps->hide();

    connect(&stage, &Stage::picturesChanged, this, [kind, &workspace, &stage, shapes, maps] {
        const Exhibit& live = workspace.evaluator.live();
        if (!live.workload || workspace.evaluator.scenario().input.kind != kind)
            return;

        maps->setLaunch(*live.workload->kernel(), live.shown);
        if (const std::optional<std::vector<ArrayShape>> drawn = stage.drawnArrays())
            shapes->setShapes(*drawn, workspace.evaluator.scenario().input.options().shapes);
    });
    connect(&workspace.view, &ViewState::lanesChanged, maps,
            [&workspace, maps] { maps->setHovered(workspace.view.hovered()); });
    connect(shapes, &ShapesEditor::edited, &workspace.document, &Document::apply);
    connect(maps, &SceneView::hovered, &workspace.view, &ViewState::setHovered);
    connect(maps, &SceneView::threadHovered, &workspace.view, &ViewState::setHoveredThread);
    connect(maps, &SceneView::clicked, &stage, &Stage::followSpot);
}

} // namespace coalescope
