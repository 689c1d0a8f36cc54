#include "views/charts/sweepchart.h"

#include "model/text/wording.h"
#include "views/scene/sketch.h"

#include <qcustomplot.h>

namespace coalescope {
namespace {

constexpr std::size_t mostSeries = 8;

QString sweptText(double value, Metric metric)
{
    if (std::isnan(value))
        return "refused";
    return qt(metric == Metric::Efficiency ? percent(value / 100) : grouped(static_cast<std::uint64_t>(value)));
}

QCPRange rangeOf(const SweepAxis& axis)
{
    const auto half = static_cast<double>(axis.step) / 2;
    return {static_cast<double>(axis.from) - half, static_cast<double>(axis.values().back()) + half};
}

} // namespace

SweepChart::SweepChart(QWidget* parent)
    : Chart("Sweep chart", parent)
{
}

void SweepChart::setSweep(Sweep sweep, Metric metric, bool byAccess)
{
    m_sweep = std::move(sweep);
    m_metric = metric;
    m_series.clear();
    if (!m_sweep.runs.empty())
        collectSeries(byAccess && !m_sweep.y && m_sweep.runs.size() == 1);
    m_lowest = std::numeric_limits<double>::max();
    m_highest = 0;
    for (const Series& series : m_series) {
        for (double value : series.values) {
            m_lowest = std::fmin(m_lowest, value);
            m_highest = std::fmax(m_highest, value);
        }
    }
    setAccessibleDescription(
        QString("%1: from %2 to %3")
            .arg(title(), sweptText(std::min(m_lowest, m_highest), metric), sweptText(m_highest, metric)));
    refresh();
}

void SweepChart::collectSeries(bool byAccess)
{
    std::map<QString, std::size_t> indexOfName;
    const auto record = [&](const std::string& name, std::size_t point, const Counts& counts) {
        const auto [entry, isNew] = indexOfName.try_emplace(qt(name), m_series.size());
        if (isNew)
            m_series.push_back({entry->first, std::vector(points().size(), qQNaN())});
        const double whenIdle = m_metric == Metric::Efficiency ? qQNaN() : 0;
        m_series[entry->second].values[point] = counts.requests ? measure(m_metric, counts) : whenIdle;
    };
    for (const SweepRun& run : m_sweep.runs) {
        for (std::size_t i = 0; i < run.points.size(); ++i) {
            if (!byAccess && run.points[i].totals)
                record(run.gpuName, i, run.points[i].totals->sum());
            for (std::size_t access = 0; byAccess && access < run.points[i].accesses.size(); ++access)
                record(run.points[i].accesses[access].first, i, run.points[i].accesses[access].second);
        }
    }
    // Where there are too many to tell apart, those that the parameter does not move go first.
    if (m_series.size() > mostSeries) {
        std::stable_partition(m_series.begin(), m_series.end(), [](const Series& series) {
            return std::adjacent_find(series.values.begin(), series.values.end(), std::not_equal_to())
                != series.values.end();
        });
    }
    m_leftOut = m_series.size() - std::min(m_series.size(), mostSeries);
    m_series.resize(m_series.size() - m_leftOut);
    m_leftOut += byAccess ? m_sweep.runs.front().accessesLeftOut : 0;
}

void SweepChart::setCurrent(std::int64_t x, std::int64_t y)
{
    if (std::exchange(m_current, {x, y}) != std::pair(x, y))
        refresh();
}

QString SweepChart::title() const
{
    if (m_series.empty())
        return "Sweep";
    Counts all;
    bool exact = true;
    for (const SweepPoint& point : points()) {
        all += point.totals.value_or(Totals()).sum();
        exact = exact && (point.exact || !point.totals);
    }
    QString what = QString(metricNames.at(static_cast<std::size_t>(m_metric))).replace('_', ' ');
    if (m_metric == Metric::Cost && all.wavefronts)
        what = all.transactions ? "transactions and wavefronts" : "wavefronts";
    else if (m_metric == Metric::Cost)
        what = "transactions";
    return qt(capitalized(what.toStdString())) + (m_metric == Metric::Efficiency ? " in percent" : "")
        + (m_sweep.y ? qt(" as " + m_sweep.x.parameter + " and " + m_sweep.y->parameter + " vary")
                     : qt(" as " + m_sweep.x.parameter + " varies"))
        + (m_sweep.y
               ? QString(", from %1 (pale) to %2").arg(sweptText(m_lowest, m_metric), sweptText(m_highest, m_metric))
               : QString())
        + (exact ? "" : " · not exact") + (m_leftOut ? QString(" · %1 more not drawn").arg(m_leftOut) : QString());
}

void SweepChart::populate(QCustomPlot& plot, const Theme& theme)
{
    styleAxis(*plot.xAxis, theme, false);
    styleAxis(*plot.yAxis, theme, !m_sweep.y);
    plot.xAxis->setVisible(!m_series.empty());
    plot.yAxis->setVisible(!m_series.empty());
    if (m_series.empty())
        return;
    plot.xAxis->setLabel(qt(m_sweep.x.parameter));
    plot.xAxis->setRange(rangeOf(m_sweep.x));
    plot.yAxis->setLabel(m_sweep.y ? qt(m_sweep.y->parameter) : QString());
    plot.yAxis->setRange(m_sweep.y ? rangeOf(*m_sweep.y) : QCPRange(0, std::max(m_highest, 1.0) * 1.04));
    useWholeTicks(*plot.xAxis, 8);
    useWholeTicks(*plot.yAxis, 4);
    if (m_metric == Metric::Efficiency && !m_sweep.y) {
        auto quarters = QSharedPointer<QCPAxisTickerText>::create();
        for (int share = 0; share <= 100; share += 25)
            quarters->addTick(share, QString("%1%").arg(share));
        plot.yAxis->setTicker(quarters);
        plot.yAxis->setRange(0, 104);
    }
    if (m_sweep.y)
        drawHeatMap(plot, theme);
    else if (m_series.size() == 1)
        drawBars(plot, theme);
    else
        drawLines(plot, theme);
}

void SweepChart::drawBars(QCustomPlot& plot, const Theme& theme) const
{
    std::vector<QCPBars*> bars;
    for (const QColor& colour : {theme.idle, theme.tint(theme.good, 0.6), theme.accent}) {
        bars.push_back(new QCPBars(plot.xAxis, plot.yAxis));
        bars.back()->setPen(Qt::NoPen);
        bars.back()->setBrush(colour);
        bars.back()->setWidth(0.76 * static_cast<double>(m_sweep.x.step));
    }
    const double best = m_metric == Metric::Efficiency ? m_highest : m_lowest;
    for (std::size_t i = 0; i < points().size(); ++i) {
        const double value = m_series.front().values[i];
        // Where nothing changes, no value is to be recommended.
        const std::size_t kind = value == best && m_highest > m_lowest ? 1 : 0;
        if (!std::isnan(value))
            bars[points()[i].x == m_current.first ? 2 : kind]->addData(static_cast<double>(points()[i].x), value);
    }
}

void SweepChart::drawLines(QCustomPlot& plot, const Theme& theme) const
{
    // Shapes tell the series apart where colours cannot.
    constexpr std::array shapes{QCPScatterStyle::ssCircle,
                                QCPScatterStyle::ssSquare,
                                QCPScatterStyle::ssTriangle,
                                QCPScatterStyle::ssDiamond,
                                QCPScatterStyle::ssTriangleInverted,
                                QCPScatterStyle::ssCross,
                                QCPScatterStyle::ssPlus,
                                QCPScatterStyle::ssStar};
    for (std::size_t s = 0; s < m_series.size(); ++s) {
        const QColor colour = theme.series(static_cast<int>(s));
        QCPGraph* graph = plot.addGraph();
        graph->setName(elided(m_series[s].name, type::fine, metrics::drawerHeight));
        graph->setPen(QPen(colour, metrics::stroke));
        graph->setScatterStyle({shapes.at(s), colour, colour, metrics::arrowHead});
        graph->setScatterSkip(static_cast<int>(points().size() / 70));
        for (std::size_t i = 0; i < points().size(); ++i)
            graph->addData(static_cast<double>(points()[i].x), m_series[s].values[i]);
    }
    showLegend(plot, theme);
    if (plot.xAxis->range().contains(static_cast<double>(m_current.first)))
        addMarker(plot, static_cast<double>(m_current.first), theme);
}

void SweepChart::drawHeatMap(QCustomPlot& plot, const Theme& theme) const
{
    // Rectangles, not QCustomPlot's colour map, which would put a bitmap in a vector figure.
    const QPointF half(static_cast<double>(m_sweep.x.step) / 2, static_cast<double>(m_sweep.y->step) / 2);
    const auto addCell = [&](const SweepPoint& point, const QPen& pen, const QBrush& brush) {
        auto* cell = new QCPItemRect(&plot);
        const QPointF centre(static_cast<double>(point.x), static_cast<double>(point.y));
        cell->topLeft->setCoords(centre - half);
        cell->bottomRight->setCoords(centre + half);
        cell->setPen(pen);
        cell->setBrush(brush);
        cell->setClipToAxisRect(false);
    };
    for (std::size_t i = 0; i < points().size(); ++i) {
        const double value = m_series.front().values[i];
        // Costs double, so equal ratios get equal steps of colour.
        const double share = m_highest > m_lowest
            ? std::log((1 + value) / (1 + m_lowest)) / std::log((1 + m_highest) / (1 + m_lowest))
            : 0;
        if (!std::isnan(value))
            addCell(points()[i], Qt::NoPen,
                    theme.tint(m_metric == Metric::Efficiency ? theme.good : theme.poor, 0.1 + 0.9 * share));
    }
    if (const auto current = pointAt(static_cast<double>(m_current.first), static_cast<double>(m_current.second)))
        addCell(points()[*current], QPen(theme.ink, metrics::boldStroke), Qt::NoBrush);
}

std::optional<std::size_t> SweepChart::pointAt(double x, double y) const
{
    const auto indexOn = [](const SweepAxis& axis, double at) {
        return static_cast<std::size_t>((at - rangeOf(axis).lower) / static_cast<double>(axis.step));
    };
    if (m_series.empty() || !rangeOf(m_sweep.x).contains(x) || (m_sweep.y && !rangeOf(*m_sweep.y).contains(y)))
        return std::nullopt;
    return std::min(points().size() - 1,
                    indexOn(m_sweep.x, x) + (m_sweep.y ? indexOn(*m_sweep.y, y) * m_sweep.x.values().size() : 0));
}

QString SweepChart::describe(double x, double y) const
{
    const auto index = pointAt(x, y);
    if (!index)
        return {};
    const SweepPoint& point = points()[*index];
    QString text = QString("%1 = %2").arg(qt(m_sweep.x.parameter)).arg(point.x);
    if (m_sweep.y)
        text += QString(", %1 = %2").arg(qt(m_sweep.y->parameter)).arg(point.y);
    for (const Series& series : m_series)
        text += '\n' + series.name + ": " + sweptText(series.values[*index], m_metric);
    return point.totals ? text : text + '\n' + qt(point.refusal);
}

void SweepChart::activate(double x, double y)
{
    if (const auto index = pointAt(x, y))
        emit valuesPicked(points()[*index].x, points()[*index].y);
}

void SweepChart::stepBy(int direction)
{
    activate(static_cast<double>(m_current.first + direction * m_sweep.x.step), static_cast<double>(m_current.second));
}

} // namespace coalescope
