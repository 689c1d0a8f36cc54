#include "views/charts/tracechart.h"

#include "model/text/wording.h"
#include "views/scene/sketch.h"

#include <qcustomplot.h>

namespace coalescope {

TraceChart::TraceChart(QWidget* parent)
    : Chart("Trace chart", parent)
{
}

void TraceChart::setData(std::shared_ptr<const TraceSummary> summary, Kind kind, Space space,
                         std::optional<std::uint64_t> shownRequest)
{
    m_summary = std::move(summary);
    m_kind = kind;
    m_space = space;
    m_shownRequest = shownRequest;
    m_points.clear();
    m_ideals.clear();
    m_addressTicks.clear();
    if (m_summary && kind == Kind::Cost)
        collectCosts();
    else if (m_summary && kind == Kind::Addresses)
        collectAddresses();
    else if (m_summary)
        collectHistogram();

    QPointF corner(1, 1);
    for (const Point& point : m_points)
        corner = {std::max(corner.x(), point.x), std::max(corner.y(), point.y)};
    const double side = kind == Kind::Histogram ? 0.6 : corner.x() * 0.01;
    const double foot = kind == Kind::Addresses ? corner.y() * 0.06 : 0;
    m_extent = QRectF(QPointF(kind == Kind::Histogram ? 1 - side : -side, -foot),
                      QPointF(corner.x() + side, corner.y() * 1.08));
    setAccessibleDescription(title());
    refresh();
}

QString TraceChart::title() const
{
    const QString unit = countsWavefronts(m_space) ? "Wavefronts" : "Transactions";
    const QString space = qt(nameOf(m_space));
    if (m_kind == Kind::Cost)
        return QString("%1 per request over the trace, in %2 memory")
            .arg(unit, countsWavefronts(m_space) ? "shared and constant" : "global and local");
    if (m_kind == Kind::Histogram)
        return QString("Requests to %1 memory, by their %2").arg(space, unit.toLower());
    const std::uint64_t every = m_summary ? m_summary->charts.oneInEvery : 1;
    return QString("Addresses in %1 memory over the trace").arg(space)
        + (every > 1 ? ", sampled 1 in " + qt(grouped(every)) : QString());
}

void TraceChart::collectCosts()
{
    for (const TraceInterval& interval : m_summary->charts.costOverTrace) {
        const Counts& counts = countsWavefronts(m_space) ? interval.banks : interval.transfers;
        if (counts.requests == 0)
            continue;
        const auto requests = static_cast<double>(counts.requests);
        const double cost = static_cast<double>(counts.cost()) / requests;
        m_ideals.push_back(static_cast<double>(counts.idealCost()) / requests);
        const QString span = interval.first == interval.last
            ? qt("Request " + grouped(interval.first))
            : qt("Requests " + grouped(interval.first) + " to " + grouped(interval.last));
        m_points.push_back(
            {static_cast<double>(interval.first), cost, interval.worst,
             QString("%1: %2 a request, ideal %3").arg(span).arg(cost, 0, 'g', 3).arg(m_ideals.back(), 0, 'g', 3)});
    }
}

/// Allocations lie far apart, so wide gaps are closed up; the axis names where each stretch begins.
void TraceChart::collectAddresses()
{
    std::map<Address, double> heights;
    const auto addressOf
        = [](const TraceRequest& sample) { return sample.request.addresses[firstLane(sample.request.mask)]; };
    std::vector<TraceSample> samples;
    for (const TraceSample& sample : m_summary->charts.addressOverTime) {
        if (sample->request.instruction.space == m_space) {
            samples.push_back(sample);
            heights[addressOf(*sample)] = 0;
        }
    }
    std::vector<Address> gaps;
    for (auto at = heights.begin(); at != heights.end() && std::next(at) != heights.end(); ++at)
        gaps.push_back(std::next(at)->first - at->first);
    std::sort(gaps.begin(), gaps.end());
    const Address widest = gaps.empty() ? 1 : gaps[gaps.size() / 2] * std::max<Address>(8, gaps.size() / 12);
    double height = 0;
    Address previous = heights.empty() ? 0 : heights.begin()->first;
    for (auto& [address, y] : heights) {
        height += static_cast<double>(std::min(address - previous, widest));
        y = height;
        previous = address;
    }
    for (const auto& [address, y] : heights) {
        if (m_addressTicks.empty() || y - m_addressTicks.back().first >= height / 4.2)
            m_addressTicks.emplace_back(y, address);
    }
    for (const TraceSample& sample : samples) {
        m_points.push_back({static_cast<double>(sample->locator.number), heights[addressOf(*sample)], sample,
                            qt("Request " + grouped(sample->locator.number) + ": " + sample->site.title())
                                + ", address 0x" + QString::number(addressOf(*sample), 16)});
    }
}

void TraceChart::collectHistogram()
{
    for (const TraceBar& bar : m_summary->charts.histogram) {
        if (bar.space == m_space) {
            m_points.push_back({static_cast<double>(bar.cost), static_cast<double>(bar.requests), bar.example,
                                qt(counted(bar.requests, "request") + " of "
                                   + counted(bar.cost, countsWavefronts(m_space) ? "wavefront" : "transaction"))});
        }
    }
}

void TraceChart::populate(QCustomPlot& plot, const Theme& theme)
{
    styleAxis(*plot.xAxis, theme, false);
    styleAxis(*plot.yAxis, theme, true);
    const char* cost = countsWavefronts(m_space) ? "wavefronts per request" : "transactions per request";
    plot.xAxis->setLabel(m_kind == Kind::Histogram ? cost : "request");
    plot.xAxis->setRange(m_extent.left(), m_extent.right());
    plot.yAxis->setRange(m_extent.top(), m_extent.bottom());
    useWholeTicks(*plot.xAxis, 8);
    useWholeTicks(*plot.yAxis, 4);
    if (m_kind == Kind::Histogram) {
        auto* bars = new QCPBars(plot.xAxis, plot.yAxis);
        bars->setPen(QPen(theme.accent, metrics::hair));
        bars->setBrush(theme.accent);
        for (const Point& point : m_points)
            bars->addData(point.x, point.y);
        return;
    }
    const auto addSeries = [&](const QColor& colour, bool line) {
        QCPGraph* graph = plot.addGraph();
        graph->setPen(QPen(colour, metrics::stroke));
        graph->setLineStyle(line ? QCPGraph::lsStepLeft : QCPGraph::lsNone);
        if (!line)
            graph->setScatterStyle({QCPScatterStyle::ssCircle, QPen(Qt::NoPen), colour, metrics::gap});
        return graph;
    };
    QCPGraph* ideal = addSeries(theme.idle, true);
    QCPGraph* good = addSeries(theme.accent, false);
    QCPGraph* poor = addSeries(theme.poor, false);
    poor->setScatterStyle({QCPScatterStyle::ssSquare, QPen(Qt::NoPen), theme.poor, metrics::gap});
    for (std::size_t i = 0; i < m_points.size(); ++i) {
        const Point& point = m_points[i];
        if (m_kind == Kind::Cost)
            ideal->addData(point.x, m_ideals[i]);
        const bool hasExcess = m_kind == Kind::Cost ? point.y > m_ideals[i] : point.sample->counts.excess() > 0;
        (hasExcess ? poor : good)->addData(point.x, point.y);
    }
    if (m_kind == Kind::Addresses) {
        auto ticks = QSharedPointer<QCPAxisTickerText>::create();
        for (const auto& [y, address] : m_addressTicks)
            ticks->addTick(y, "0x" + QString::number(address, 16));
        plot.yAxis->setTicker(ticks);
    }
    if (m_shownRequest && static_cast<double>(*m_shownRequest) <= m_extent.right())
        addMarker(plot, static_cast<double>(*m_shownRequest), theme);
}

const TraceChart::Point* TraceChart::nearest(double x, double y) const
{
    const auto distance = [&](const Point& point) {
        const double dx = (point.x - x) / m_extent.width() * width();
        return std::hypot(dx, m_kind == Kind::Histogram ? 0 : (point.y - y) / m_extent.height() * height());
    };
    const auto best = std::min_element(m_points.begin(), m_points.end(),
                                       [&](auto& a, auto& b) { return distance(a) < distance(b); });
    if (best != m_points.end() && (distance(*best) < metrics::margin || std::abs(best->x - x) < 0.4))
        return &*best;
    return nullptr;
}

QString TraceChart::describe(double x, double y) const
{
    const Point* point = nearest(x, y);
    return point ? point->text : QString();
}

void TraceChart::activate(double x, double y)
{
    if (const Point* point = nearest(x, y)) {
        m_cursor = static_cast<int>(point - m_points.data());
        emit requestPicked(*TraceSample(point->sample));
    }
}

void TraceChart::stepBy(int direction)
{
    if (m_points.empty())
        return;
    const Point& point = m_points[static_cast<std::size_t>(
        std::clamp(m_cursor + direction, 0, static_cast<int>(m_points.size()) - 1))];
    activate(point.x, point.y);
}

} // namespace coalescope
