#include "app/window/results/tracechartpage.h"

#include "app/session/document/workspace.h"
#include "model/workloads/traceworkload.h"
#include "views/charts/tracechart.h"
#include "views/controls/controls.h"

namespace coalescope {

TraceChartPage::TraceChartPage(Workspace& workspace, QWidget* parent)
    : QWidget(parent)
    , m_workspace(workspace)
    , m_kind(makeCombo("Chart kind", {"Cost", "Addresses", "Histogram"}))
    , m_space(makeCombo("Chart memory", {"Global", "Shared", "Constant", "Local"}))
    , m_title(makeLabel({}, "note"))
    , m_chart(new TraceChart)
{
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QHBoxLayout* header = makeRow({m_kind, m_space, m_title});
    header->setStretch(2, 1);
    QVBoxLayout* column = makePageColumn(this);
    column->setSpacing(0);
    column->addLayout(header);
    column->addWidget(onPaper(m_chart), 1);

    connect(m_kind, &QComboBox::activated, this, &TraceChartPage::showChart);
    connect(m_space, &QComboBox::activated, this, &TraceChartPage::showChart);
    connect(&workspace.evaluator, &Evaluator::reportChanged, this, &TraceChartPage::showChart);
    connect(&workspace.evaluator, &Evaluator::shownChanged, this, [this] {
        if (const Shown& shown = m_workspace.evaluator.live().shown; !shown.parts.empty() && !m_chart->underMouse())
            m_space->setCurrentIndex(static_cast<int>(shown.request().instruction.space));
        showChart();
    });
    connect(m_chart, &TraceChart::requestPicked, this, [this](const TraceRequest& request) {
        m_workspace.document.select(selectionOf(request, m_workspace.evaluator.live().workload->traceSummary().get()));
    });
}

void TraceChartPage::showChart()
{
    const Exhibit& live = m_workspace.evaluator.live();
    m_chart->setData(live.workload->traceSummary(), TraceChart::Kind{m_kind->currentIndex()},
                     allSpaces.at(static_cast<std::size_t>(m_space->currentIndex())), live.shown.selection.request);
    m_title->setText(m_chart->title());
}

} // namespace coalescope
