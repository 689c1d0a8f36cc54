#pragma once

#include "model/analysis/comparison.h"
#include "views/charts/chart.h"

namespace coalescope {

/// A bar for the same access on each generation. Clicking one asks for that GPU.
class GenerationChart : public Chart {
    Q_OBJECT

public:
    explicit GenerationChart(QWidget* parent = nullptr);

    void setCosts(std::vector<GenerationCost> costs);
    const std::vector<GenerationCost>& costs() const { return m_costs; }
    /// "Bytes moved on each generation".
    QString title() const override;

signals:
    void gpuPicked(const std::string& id);

protected:
    void populate(QCustomPlot& plot, const Theme& theme) override;
    QString describe(double x, double y) const override;
    void activate(double x, double y) override;
    void stepBy(int direction) override;

private:
    const GenerationCost* costAt(double y) const;

    std::vector<GenerationCost> m_costs;
};

} // namespace coalescope
