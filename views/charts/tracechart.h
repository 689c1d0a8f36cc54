#pragma once

#include "model/inputs/trace/summary.h"
#include "views/charts/chart.h"

namespace coalescope {

/// A whole trace at a glance. Every point or bar stands for a request, which a click opens.
class TraceChart : public Chart {
    Q_OBJECT

public:
    enum class Kind { Cost, Addresses, Histogram };

    struct Point {
        double x = 0;
        double y = 0;
        TraceSample sample;
        QString text;
    };

    explicit TraceChart(QWidget* parent = nullptr);

    void setData(std::shared_ptr<const TraceSummary> summary, Kind kind, Space space,
                 std::optional<std::uint64_t> shownRequest);
    QString title() const override;
    const std::vector<Point>& points() const { return m_points; }

signals:
    void requestPicked(const coalescope::TraceRequest& request);

protected:
    void populate(QCustomPlot& plot, const Theme& theme) override;
    QString describe(double x, double y) const override;
    void activate(double x, double y) override;
    void stepBy(int direction) override;

private:
    void collectCosts();
    void collectAddresses();
    void collectHistogram();
    const Point* nearest(double x, double y) const;

    std::shared_ptr<const TraceSummary> m_summary;
    Kind m_kind = Kind::Cost;
    Space m_space = Space::Global;
    std::optional<std::uint64_t> m_shownRequest;
    std::vector<Point> m_points;
    std::vector<double> m_ideals; ///< beside the points of the cost chart
    std::vector<std::pair<double, Address>> m_addressTicks;
    QRectF m_extent;
    int m_cursor = -1;
};

} // namespace coalescope
