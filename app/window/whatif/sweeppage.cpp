#include "app/window/whatif/sweeppage.h"

#include "app/session/document/evaluator.h"
#include "app/session/whatif/sweeper.h"
#include "model/text/wording.h"
#include "views/charts/sweepchart.h"
#include "views/controls/controls.h"

namespace coalescope {
namespace {

enum SeriesChoice { OneSeries, ByAccess, ByGeneration };

QString rangeText(const SweepAxis& axis)
{
    return QString("%1..%2").arg(axis.from).arg(axis.to) + (axis.step > 1 ? QString(":%1").arg(axis.step) : QString());
}

} // namespace

SweepPage::SweepPage(Sweeper& sweeper, const Evaluator& evaluator, QWidget* parent)
    : QWidget(parent)
    , m_sweeper(sweeper)
    , m_evaluator(evaluator)
    , m_metric(makeCombo("Sweep count"))
    , m_first(makeCombo("Sweep parameter"))
    , m_firstRange(named(new QLineEdit, "Sweep range"))
    , m_second(makeCombo("Second parameter"))
    , m_secondRange(named(new QLineEdit, "Second range"))
    , m_series(makeCombo("Sweep series", {"In total", "By access", "By GPU"}))
    , m_title(makeLabel({}, "note"))
    , m_cancel(named(new QPushButton("Cancel"), "Cancel the sweep"))
    , m_chart(new SweepChart)
{
    for (const char* name : metricNames)
        m_metric->addItem(qt(capitalized(QString(name).replace('_', ' ').toStdString())));
    m_title->setObjectName("Sweep title");
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_second->setToolTip("A second parameter makes a heat map");
    m_series->setToolTip("By GPU: those of the comparison, or else five generations");
    QVBoxLayout* column = makePageColumn(this);
    column->setSpacing(static_cast<int>(metrics::gap));
    column->addLayout(makeRow({m_metric, makeLabel("against", "note"), m_first, m_firstRange, m_second, m_secondRange,
                               m_series, nullptr, m_cancel}));
    column->addWidget(m_title);
    column->addWidget(onPaper(m_chart), 1);

    for (QLineEdit* range : {m_firstRange, m_secondRange}) {
        range->setToolTip("FROM..TO or FROM..TO:STEP");
        range->setMaximumWidth(metrics::drawerHeight / 2);
        connect(range, &QLineEdit::editingFinished, this, &SweepPage::run);
    }
    for (QComboBox* combo : {m_first, m_second})
        connect(combo, &QComboBox::activated, this, [this] {
            resetRanges();
            run();
        });
    connect(m_series, &QComboBox::activated, this, [this] {
        showSweep();
        run();
    });
    connect(m_metric, &QComboBox::activated, this, &SweepPage::showSweep);
    connect(m_chart, &SweepChart::valuesPicked, &sweeper, &Sweeper::moveTo);
    connect(&evaluator, &Evaluator::backgroundStarted, this, &SweepPage::run);
    connect(&sweeper, &Sweeper::located, m_chart, &SweepChart::setCurrent);
    connect(&sweeper, &Sweeper::finished, this, &SweepPage::showSweep);
    m_cancel->hide();
    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(200));
    connect(&sweeper, &Sweeper::started, &m_patience, qOverload<>(&QTimer::start));
    connect(&m_patience, &QTimer::timeout, this, &SweepPage::showWaiting);
    connect(&sweeper, &Sweeper::progressed, this, [this](double done) {
        if (!m_cancel->isHidden())
            m_title->setText("Sweeping… " + qt(percent(done)));
    });
    connect(m_cancel, &QPushButton::clicked, this, [this] {
        m_sweeper.cancel();
        m_cancel->hide();
        m_title->setText("Cancelled. Press Enter in the range to sweep again.");
    });
    connect(&sweeper, &Sweeper::failed, this, [this](const InputError& error) {
        showSweep();
        m_title->setText(qt(capitalized(error.cause())));
    });
}

void SweepPage::showEvent(QShowEvent*)
{
    run();
}

void SweepPage::hideEvent(QHideEvent*)
{
    m_patience.stop();
    m_sweeper.cancel();
}

void SweepPage::offerParameters()
{
    const QString first = m_first->currentText();
    m_first->clear();
    m_second->clear();
    m_second->addItem("alone");
    for (const SweepAxis& axis : m_sweeper.axes()) {
        m_first->addItem(qt(axis.parameter));
        m_second->addItem("and " + qt(axis.parameter));
    }
    m_first->setCurrentIndex(m_sweeper.favouriteAxis(first));
    resetRanges();
}

void SweepPage::resetRanges()
{
    const bool two = m_second->currentIndex() > 0;
    m_firstRange->setText(m_sweeper.axes().empty()
                              ? QString()
                              : rangeText(m_sweeper.axes().at(static_cast<std::size_t>(m_first->currentIndex()))));
    m_secondRange->setText(two ? rangeText(m_sweeper.axes().at(static_cast<std::size_t>(m_second->currentIndex() - 1)))
                               : QString());
    m_secondRange->setVisible(two);
    m_series->setVisible(!two);
}

void SweepPage::run()
{
    if (!isVisible() || !m_evaluator.current())
        return;
    if (m_sweeper.updateAxes())
        offerParameters();

    Sweeper::Choice choice{.x = m_first->currentText() + '=' + m_firstRange->text(),
                           .byGpu = m_series->currentIndex() == ByGeneration};
    if (m_second->currentIndex() > 0)
        choice.y = m_first->itemText(m_second->currentIndex() - 1) + '=' + m_secondRange->text();
    m_sweeper.run(choice);
}

void SweepPage::showWaiting()
{
    m_chart->setSweep({}, Metric{m_metric->currentIndex()}, false);
    m_title->setText("Sweeping…");
    m_cancel->show();
}

void SweepPage::showSweep()
{
    if (m_sweeper.isRunning())
        return;
    m_patience.stop();
    m_cancel->hide();
    m_chart->setSweep(m_sweeper.sweep(), Metric{m_metric->currentIndex()}, m_series->currentIndex() == ByAccess);
    m_title->setText(m_chart->title() + " · click to go there");
}

} // namespace coalescope
