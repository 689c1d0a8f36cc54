#pragma once

#include <QWidget>

class QComboBox;
class QLabel;

namespace coalescope {

class TraceChart;
struct Workspace;

class TraceChartPage : public QWidget {
    Q_OBJECT

public:
    explicit TraceChartPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void showChart();

    Workspace& m_workspace;
    QComboBox* m_kind;
    QComboBox* m_space;
    QLabel* m_title;
    TraceChart* m_chart;
};

} // namespace coalescope
