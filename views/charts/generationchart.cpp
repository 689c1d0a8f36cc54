#include "views/charts/generationchart.h"

#include "model/text/wording.h"
#include "views/scene/sketch.h"

#include <qcustomplot.h>

namespace coalescope {
namespace {

std::uint64_t barValue(const GenerationCost& cost)
{
    return cost.counts ? comparableCost(*cost.counts) : 0;
}

} // namespace

GenerationChart::GenerationChart(QWidget* parent)
    : Chart("Generations", parent)
{
}

void GenerationChart::setCosts(std::vector<GenerationCost> costs)
{
    m_costs = std::move(costs);
    setFixedHeight(std::max(static_cast<int>(m_costs.size()), 1) * metrics::chartBarPitch);
    QStringList words;
    for (const GenerationCost& cost : m_costs)
        words << qt(cost.name) + ": " + (cost.counts ? qt(grouped(barValue(cost))) : "not available");
    setAccessibleDescription(title() + ". " + words.join("; "));
    refresh();
}

QString GenerationChart::title() const
{
    const bool wavefronts = std::any_of(m_costs.begin(), m_costs.end(), [](const GenerationCost& cost) {
        return cost.current && cost.counts->wavefronts > 0;
    });
    return QString(wavefronts ? "Wavefronts" : "Bytes moved") + " on each generation";
}

void GenerationChart::populate(QCustomPlot& plot, const Theme& theme)
{
    auto names = QSharedPointer<QCPAxisTickerText>::create();
    std::array bars{new QCPBars(plot.yAxis, plot.xAxis), new QCPBars(plot.yAxis, plot.xAxis)};
    double longest = 1;
    for (std::size_t i = 0; i < m_costs.size(); ++i) {
        const GenerationCost& cost = m_costs[i];
        const auto row = static_cast<double>(i);
        const auto value = static_cast<double>(barValue(cost));
        names->addTick(row, qt(cost.name));
        bars.at(cost.current ? 1 : 0)->addData(row, value);
        longest = std::max(longest, value);

        auto* label = new QCPItemText(&plot);
        label->position->setCoords(value, row);
        label->setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
        label->setPadding({static_cast<int>(metrics::gap), 0, 0, 0});
        label->setText(cost.counts ? qt(grouped(barValue(cost))) : "not available");
        label->setFont(fontOf(cost.current ? type::chip : type::fine));
        label->setColor(cost.current ? theme.ink : theme.muted);
        label->setClipToAxisRect(false);
    }
    for (QCPBars* series : bars) {
        series->setPen(Qt::NoPen);
        series->setBrush(series == bars[0] ? theme.idle : theme.accent);
        series->setWidth(0.66);
    }
    styleAxis(*plot.yAxis, theme, false);
    plot.yAxis->setTickLabelColor(theme.ink);
    plot.yAxis->setTicker(names);
    plot.yAxis->setPadding(0);
    plot.yAxis->setRangeReversed(true);
    plot.yAxis->setRange(-0.5, static_cast<double>(m_costs.size()) - 0.5);
    plot.xAxis->setVisible(false);
    plot.xAxis->setRange(0, longest);
    plot.axisRect()->setMinimumMargins({0, 0, static_cast<int>(textWidth("00,000", type::chip) + metrics::gap), 0});
}

const GenerationCost* GenerationChart::costAt(double y) const
{
    const auto row = static_cast<std::size_t>(qRound(y));
    return row < m_costs.size() ? &m_costs[row] : nullptr;
}

QString GenerationChart::describe(double, double y) const
{
    const GenerationCost* cost = costAt(y);
    if (!cost)
        return {};
    if (!cost->counts)
        return qt(capitalized(cost->refusal));
    const Counts& counts = *cost->counts;
    const std::string figures = counts.wavefronts
        ? counted(counts.wavefronts, "wavefront") + ", " + counted(counts.conflicts(), "conflict")
        : counted(counts.transactions, "transaction") + ", " + percent(counts.efficiency()) + " used";
    return qt(cost->id + ": " + figures) + (cost->current ? "" : "\nClick to switch to it.");
}

void GenerationChart::activate(double, double y)
{
    if (const GenerationCost* cost = costAt(y); cost && !cost->current)
        emit gpuPicked(std::string(cost->id));
}

void GenerationChart::stepBy(int direction)
{
    const auto current
        = std::find_if(m_costs.begin(), m_costs.end(), [](const GenerationCost& cost) { return cost.current; });
    activate(0, static_cast<double>(current - m_costs.begin() + direction));
}

} // namespace coalescope
