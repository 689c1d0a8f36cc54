// Charts are drawn by QCustomPlot. For export, the SceneRecorder takes down what it paints as a scene, so a chart goes
// to every format that a figure does.

#pragma once

#include "views/scene/scene.h"

#include <QWidget>

class QCPAxis;
class QCustomPlot;

namespace coalescope {

struct FigureSource;
struct Scenario;

/// A QCustomPlot in the theme's dress, with a tooltip under the pointer, clicks, and export as a scene.
/// A chart keeps its data and draws it anew in `populate`, so that any theme can be applied at any time.
class Chart : public QWidget {
    Q_OBJECT

public:
    explicit Chart(const QString& name, QWidget* parent = nullptr);

    virtual QString title() const = 0;
    /// The chart as plain shapes, which every export format can write.
    Scene toScene(const Theme& theme, const QSize& size);
    /// Where a point of the data lies in this widget.
    QPoint positionOf(double x, double y);

protected:
    virtual void populate(QCustomPlot& plot, const Theme& theme) = 0;
    /// What lies at these data coordinates; empty for nothing.
    virtual QString describe(double x, double y) const = 0;
    virtual void activate(double x, double y) = 0;
    /// The arrow keys: -1 or 1.
    virtual void stepBy(int direction) = 0;

    /// Call when the data has changed.
    void refresh();
    static void styleAxis(QCPAxis& axis, const Theme& theme, bool grid);
    /// About this many ticks, on whole numbers.
    static void useWholeTicks(QCPAxis& axis, int count);
    /// To the right of the data.
    static void showLegend(QCustomPlot& plot, const Theme& theme);
    /// A dashed vertical line.
    static void addMarker(QCustomPlot& plot, double x, const Theme& theme);

    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void rebuild(const Theme& theme);

    QCustomPlot* m_plot;
    bool m_stale = true;
};

/// The chart as it is now, under its title. It must outlive the result.
FigureSource chartFigure(Chart& chart, const Scenario& scenario);

} // namespace coalescope
