#include "app/window/results/totalspage.h"

#include "app/session/document/workspace.h"
#include "app/window/results/playbackbar.h"
#include "model/analysis/reporttext.h"
#include "model/workloads/inputtypes.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/widgets/results/accesstable.h"

#include <QProgressBar>

namespace coalescope {

TotalsPage::TotalsPage(Workspace& workspace, QWidget* parent)
    : QWidget(parent)
    , m_workspace(workspace)
    , m_status(makeParagraph("Totals status", "note"))
    , m_progress(named(new QProgressBar, "Counting"))
    , m_cancel(named(makeButton("Cancel"), "Cancel counting"))
    , m_playback(new PlaybackBar(workspace))
    , m_table(new AccessTable)
    , m_bulkCopies(makeParagraph("Bulk copies", "note"))
{
    constexpr int progressSteps = 1000;
    QPushButton* worst = makeButton("Worst", "Show the worst request of the worst access");
    worst->setProperty("role", "tab");
    m_cancel->setProperty("role", "tab");
    m_progress->setRange(0, progressSteps);
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(metrics::drawerHeight / 3);
    QHBoxLayout* header = makeRow({m_status, m_progress, m_cancel, worst, m_playback});
    header->setStretch(0, 1);
    header->setContentsMargins(static_cast<int>(metrics::margin), 0, static_cast<int>(metrics::space), 0);
    QVBoxLayout* column = makeColumn(this);
    column->setSpacing(0);
    column->addLayout(header);
    column->addWidget(m_table, 1);
    column->addWidget(m_bulkCopies);
    m_bulkCopies->setContentsMargins(static_cast<int>(metrics::margin), 0, 0, static_cast<int>(metrics::gap));
    m_bulkCopies->hide();

    Evaluator& evaluator = workspace.evaluator;
    connect(&evaluator, &Evaluator::reportChanged, this, &TotalsPage::showReport);
    connect(&evaluator, &Evaluator::errorChanged, this, &TotalsPage::showStatus);
    connect(&evaluator, &Evaluator::shownChanged, this, [this] {
        m_table->setCurrent(m_workspace.evaluator.live().shown.selection.access);
        // The launch view has its own way to play the requests.
        const Scenario& scenario = m_workspace.evaluator.scenario();
        m_playback->setVisible(!typeOf(scenario.input).isOneAccess && scenario.view != View::Launch);
    });
    connect(&evaluator, &Evaluator::workloadChanged, m_progress, &QProgressBar::reset);
    connect(&evaluator.totalsJob(), &LatestJob::runningChanged, this, &TotalsPage::showStatus);
    connect(&evaluator.totalsJob(), &LatestJob::progressed, this, [this](double fraction) {
        m_progress->setValue(qRound(fraction * m_progress->maximum()));
        showStatus();
    });
    connect(m_table, &AccessTable::selected, &workspace.document, &Document::select);
    connect(worst, &QPushButton::clicked, &evaluator, &Evaluator::showWorst);
    connect(m_cancel, &QPushButton::clicked, this, [&evaluator] {
        if (evaluator.totalsJob().running())
            evaluator.totalsJob().cancel();
        else
            evaluator.restart();
    });
}

void TotalsPage::showReport()
{
    const Evaluator& evaluator = m_workspace.evaluator;
    if (!evaluator.reportIsImminent())
        m_table->setEnabled(evaluator.report().has_value());
    if (evaluator.report()) {
        m_table->setReport(*evaluator.report());
        showBulkCopies(evaluator.report()->bulkCopies);
        m_table->setCurrent(evaluator.live().shown.selection.access);
    }

    showStatus();
}

void TotalsPage::showBulkCopies(const std::vector<BulkCopyReport>& copies)
{
    constexpr qsizetype mostShown = 3;
    QStringList lines;
    for (const BulkCopyReport& copy : copies)
        lines << "TMA, without a request from any lane · " + qt(bulkCopyText(copy));
    m_bulkCopies->setToolTip(plainTip(lines.join('\n')));
    if (lines.size() > mostShown)
        lines = lines.first(mostShown - 1)
            << QString("… and %1 more, which the tooltip lists").arg(lines.size() - mostShown + 1);
    showText(m_bulkCopies, lines.join('\n'));
}

void TotalsPage::showStatus()
{
    Evaluator& evaluator = m_workspace.evaluator;
    const std::optional<Report>& report = evaluator.report();
    const bool running = evaluator.totalsJob().running();
    const bool complete = report && !report->estimate;
    const bool trace = typeOf(evaluator.scenario().input).isRecorded;
    const bool stopped = !evaluator.reportIsFinal() && !evaluator.busy();
    QString text = stopped ? "Not counted" : "Counting…";
    if (complete)
        text = (report->exact() ? "Exact · " : "Not exact: see the warnings · ") + qt(report->scope);
    else if (report)
        text = (trace ? "So far · " : "Estimate from a few blocks · ") + qt(report->scope);
    m_status->setText(text);
    setStyleProperty(m_status, "role", report && !report->exact() ? "fair" : "note");
    const bool slow = running && !complete && (report || m_progress->value() >= 0);
    m_progress->setVisible(slow);
    m_cancel->setText(running ? "Cancel" : "Count");
    m_cancel->setVisible(slow || (stopped && !evaluator.error()));
}

} // namespace coalescope
