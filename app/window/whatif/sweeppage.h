#pragma once

#include <QPushButton>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace coalescope {

class SweepChart;
class Evaluator;
class Sweeper;

/// The controls and the chart of the Sweeper, which runs only while the page is in view.
class SweepPage : public QWidget {
    Q_OBJECT

public:
    SweepPage(Sweeper& sweeper, const Evaluator& evaluator, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void offerParameters();
    void resetRanges();
    void run();
    void showSweep();
    void showWaiting();

    Sweeper& m_sweeper;
    const Evaluator& m_evaluator;
    QComboBox* m_metric;
    QComboBox* m_first;
    QLineEdit* m_firstRange;
    QComboBox* m_second;
    QLineEdit* m_secondRange;
    QComboBox* m_series;
    QLabel* m_title;
    QPushButton* m_cancel;
    SweepChart* m_chart;
    QTimer m_patience; ///< a quick sweep replaces the last one without a flicker
};

} // namespace coalescope
