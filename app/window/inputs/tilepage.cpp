#include "app/window/inputs/tilepage.h"

#include "app/session/document/workspace.h"
#include "app/window/stage/stage.h"
#include "model/frontends/layout/writelayout.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/widgets/inputs/tilepanel.h"
#include "views/widgets/inputs/tileuselist.h"

#include <QVBoxLayout>
#include <QWidget>

#include <optional>

namespace coalescope {

TilePage::TilePage(InputKind kind, Workspace& workspace, Stage& stage)
    : InputPage(kind, workspace)
    , m_panel(new TilePanel)
    , m_uses(new TileUseList)
{
    auto* content = new QWidget;
    QVBoxLayout* column = makeColumn(content, metrics::panelPadding);
    column->addWidget(m_panel);
    column->addWidget(m_uses);
    column->addStretch();
    makeColumn(this)->addWidget(scrolled(content));

    connect(&workspace.document, &Document::changed, this, &TilePage::showInput);
    connect(&stage, &Stage::picturesChanged, this, &TilePage::showResult);
    connect(&workspace.evaluator, &Evaluator::errorChanged, this, &TilePage::showError);
    // The picture stays with its access, though a new layout may make another one the worst.
    connect(m_panel, &TilePanel::edited, this, [this](const Edit& edit) {
        m_workspace.holdSelection();
        m_workspace.document.apply(edit);
    });
    connect(m_uses, &TileUseList::edited, &workspace.document, &Document::apply);
    connect(m_uses, &TileUseList::picked, this, [this](int index) {
        if (m_workspace.evaluator.live().shown.selection.access != index)
            m_workspace.document.select({index});
    });
}

void TilePage::showInput()
{
    if (isEdited()) {
        m_panel->setInput(m_workspace.document.scenario().input.tile);
        m_uses->setUses(m_workspace.document.scenario().input.tile.uses);
    }
    // A quick result comes before the cards that it belongs on.
    showResult();
    showError();
}

void TilePage::showResult()
{
    if (!isEvaluated())
        return;
    const Exhibit& live = m_workspace.evaluator.live();
    const PlacedTile& tile = *live.workload->tile();
    const Report report = live.workload->analyze();
    m_panel->setElement(tile.element);
    m_panel->setNote(qt(swizzleUnitText(tile.layout, tile.element.bytes)));
    m_uses->setResult(tile, m_workspace.view.costHidden() ? nullptr : &report, live.shown.selection.access);
    showError();
}

void TilePage::showError()
{
    const std::optional<InputError>& found = m_workspace.evaluator.error();
    const InputError* error = found && isEdited() ? &*found : nullptr;
    const bool isOfLayout = error && (error->place().file == layoutField || error->place().file.empty());
    m_panel->setError(isOfLayout ? error : nullptr);
    m_uses->setError(error);
}

} // namespace coalescope
