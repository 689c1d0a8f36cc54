#pragma once

#include "model/analysis/sweep.h"
#include "views/charts/chart.h"

namespace coalescope {

/// A count against one parameter, as bars or a line for each series; against two, as a heat map.
class SweepChart : public Chart {
    Q_OBJECT

public:
    explicit SweepChart(QWidget* parent = nullptr);

    /// With several GPUs there is a series for each; otherwise one for each access, if `byAccess`.
    void setSweep(Sweep sweep, Metric metric, bool byAccess);
    /// Where the sliders are.
    void setCurrent(std::int64_t x, std::int64_t y);
    QString title() const override;

signals:
    void valuesPicked(std::int64_t x, std::int64_t y);

protected:
    void populate(QCustomPlot& plot, const Theme& theme) override;
    QString describe(double x, double y) const override;
    void activate(double x, double y) override;
    void stepBy(int direction) override;

private:
    struct Series {
        QString name;
        std::vector<double> values; ///< by point; NaN where the input is refused
    };

    void collectSeries(bool byAccess);
    std::optional<std::size_t> pointAt(double x, double y) const;
    const std::vector<SweepPoint>& points() const { return m_sweep.runs.front().points; }
    void drawBars(QCustomPlot& plot, const Theme& theme) const;
    void drawLines(QCustomPlot& plot, const Theme& theme) const;
    void drawHeatMap(QCustomPlot& plot, const Theme& theme) const;

    Sweep m_sweep;
    Metric m_metric = Metric::Cost;
    std::vector<Series> m_series;
    std::size_t m_leftOut = 0;
    double m_lowest = 0;
    double m_highest = 0;
    std::pair<std::int64_t, std::int64_t> m_current;
};

} // namespace coalescope
