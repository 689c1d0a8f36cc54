#include "app/window/whatif/layoutspage.h"

#include "app/session/session.h"
#include "app/window/whatif/rewritedialog.h"
#include "model/scenario/inputforms.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/controls.h"
#include "views/figures/tile/layoutgridview.h"
#include "views/scene/qttext.h"
#include "views/widgets/picture/sceneview.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QSizeF>
#include <QSizePolicy>
#include <QString>
#include <QVBoxLayout>

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

namespace coalescope {

LayoutsPage::LayoutsPage(Session& session, QWidget* parent)
    : QWidget(parent)
    , m_bench(session.tiles)
    , m_workspace(session.workspace)
    , m_title(named(makeLabel({}, "section"), "Layouts title"))
    , m_derivation(makeParagraph("Derivation", "note"))
    , m_view(new SceneView("Layouts"))
    , m_try(named(makeButton({}, "Moves that array's addresses, and leaves its source alone"), "Try on the array"))
    , m_rewrite(named(makeButton("Rewrite source…", "Shows the edit as a diff, to copy or apply"), "Rewrite source"))
{
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_derivation->setFont(fontOf(type::note));
    QHBoxLayout* header = makeRow({m_title, m_try, m_rewrite});
    header->setStretch(0, 1);
    for (QPushButton* button : {m_try, m_rewrite})
        button->setProperty("role", "tab");
    QVBoxLayout* column = makePageColumn(this);
    column->setSpacing(static_cast<int>(metrics::gap) / 2);
    column->addLayout(header);
    column->addWidget(m_view, 1);
    column->addWidget(m_derivation);

    m_view->setComposer([this](const Theme& theme, const QSizeF& room) {
        return m_bench.grid() ? composeLayoutGrid(*m_bench.grid(), theme, room) : Scene{room, theme.paper};
    });
    connect(m_view, &SceneView::clicked, this,
            [this](const Hotspot& spot) { m_bench.tryLayout(static_cast<std::size_t>(spot.index)); });
    connect(&m_bench, &TileBench::gridChanged, this, &LayoutsPage::showGrid);
    connect(&m_workspace.document, &Document::changed, this, &LayoutsPage::showOrigin);
    connect(m_try, &QPushButton::clicked, &m_bench, &TileBench::tryOnOrigin);
    connect(m_rewrite, &QPushButton::clicked, &m_bench, &TileBench::rewriteOrigin);
    connect(&m_bench, &TileBench::rewritten, this, [&session, this](const Fix& fix) {
        showRewrite(fix, m_workspace.document.scenario().input, session.fixes, this);
    });
}

void LayoutsPage::showGrid()
{
    const LayoutGrid* grid = m_bench.grid();
    m_view->refresh();
    showText(m_derivation, grid ? qt(grid->derivation) : QString());
    if (!grid)
        return m_title->setText(m_bench.refusal());
    const std::string ideal = grid->gpus.size() > 1 ? fmt::format("on {}", fmt::join(grid->gpus, " / "))
                                                    : grouped(grid->cells[grid->best].sum().idealCost()) + " is ideal";
    m_title->setText(qt(fmt::format("{}s of all accesses · {} · click to try", capitalized(grid->unit), ideal)));
}

void LayoutsPage::showOrigin()
{
    const std::optional<TileOrigin>& origin = m_workspace.document.scenario().input.tile.origin;
    const auto form = std::find_if(inputForms().begin(), inputForms().end(),
                                   [&](const InputForm& each) { return origin && each.id == origin->input; });
    const InputType* type = form == inputForms().end() ? nullptr : &typeOf(form->kind);
    m_try->setVisible(type && type->setRelayout);
    m_rewrite->setVisible(type && type->code);
    if (type)
        m_try->setText("Try on the " + qt(origin->input));
}

} // namespace coalescope
