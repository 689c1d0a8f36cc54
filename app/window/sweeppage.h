#pragma once

#include "app/latestjob.h"
#include "model/analysis/sweep.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace coalescope {

class SweepChart;
struct Workspace;

/// Sweeps a parameter of the input in the background, while the page is in view.
class SweepPage : public QWidget {
    Q_OBJECT

public:
    explicit SweepPage(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    struct Plan {
        UserInput input;
        std::vector<GpuChoice> gpus;
        SweepAxis x;
        std::optional<SweepAxis> y;

        bool operator==(const Plan&) const = default;
    };

    void offerParameters();
    void resetRanges();
    Plan plan() const;
    void run();
    void showSweep();
    void moveSliders(std::int64_t x, std::int64_t y);

    Workspace& m_workspace;
    QComboBox* m_metric;
    QComboBox* m_first;
    QLineEdit* m_firstRange;
    QComboBox* m_second;
    QLineEdit* m_secondRange;
    QComboBox* m_series;
    QLabel* m_title;
    SweepChart* m_chart;
    std::vector<SweepAxis> m_axes;
    std::optional<Plan> m_plan; ///< with the swept values levelled, so that moving those sliders needs no new sweep
    Sweep m_sweep;
    LatestJob* m_job;
};

} // namespace coalescope
