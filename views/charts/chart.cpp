#include "views/charts/chart.h"

#include "views/charts/scenerecorder.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/export/figureexport.h"

#include <qcustomplot.h>

namespace coalescope {

Chart::Chart(const QString& name, QWidget* parent)
    : QWidget(parent)
    , m_plot(new QCustomPlot)
{
    named(this, name);
    setFocusPolicy(Qt::TabFocus);
    makeColumn(this)->addWidget(m_plot);
    m_plot->setFocusPolicy(Qt::NoFocus);
    m_plot->setLocale(QLocale(QLocale::English));
    const auto dataAt = [this](const QMouseEvent* event) {
        return QPointF(m_plot->xAxis->pixelToCoord(event->position().x()),
                       m_plot->yAxis->pixelToCoord(event->position().y()));
    };
    connect(m_plot, &QCustomPlot::mouseMove, this, [this, dataAt](QMouseEvent* event) {
        const QString text = describe(dataAt(event).x(), dataAt(event).y());
        m_plot->setCursor(text.isEmpty() ? Qt::ArrowCursor : Qt::PointingHandCursor);
        QToolTip::showText(event->globalPosition().toPoint(), plainTip(text), m_plot);
    });
    // Queued, because acting on a click replaces the plottables that QCustomPlot is still looking at.
    connect(m_plot, &QCustomPlot::mouseRelease, this, [this, dataAt](QMouseEvent* event) {
        if (event->button() == Qt::LeftButton)
            QTimer::singleShot(0, this, [this, at = dataAt(event)] { activate(at.x(), at.y()); });
    });
}

void Chart::refresh()
{
    m_stale = !isVisible();
    if (m_stale)
        return;
    rebuild(themeOf(this));
    m_plot->setBackground(palette().color(backgroundRole()));
    m_plot->replot(QCustomPlot::rpQueuedReplot);
}

void Chart::rebuild(const Theme& theme)
{
    m_plot->clearPlottables();
    m_plot->clearItems();
    m_plot->legend->setVisible(false);
    m_plot->axisRect()->setMinimumMargins({0, static_cast<int>(metrics::space), metrics::panelPadding, 0});
    populate(*m_plot, theme);
}

void Chart::styleAxis(QCPAxis& axis, const Theme& theme, bool grid)
{
    axis.setBasePen(Qt::NoPen);
    axis.setTickPen(Qt::NoPen);
    axis.setSubTicks(false);
    axis.setTickLabelFont(fontOf(type::fine));
    axis.setTickLabelColor(theme.muted);
    axis.setLabelFont(fontOf(type::fine));
    axis.setLabelColor(theme.muted);
    axis.setLabelPadding(static_cast<int>(metrics::gap));
    axis.setNumberFormat("g");
    axis.setNumberPrecision(12);
    axis.grid()->setVisible(grid);
    axis.grid()->setPen(QPen(theme.rule, metrics::hair));
    axis.grid()->setZeroLinePen(QPen(theme.idle, metrics::hair));
}

void Chart::useWholeTicks(QCPAxis& axis, int count)
{
    auto ticker = QSharedPointer<QCPAxisTickerFixed>::create();
    const double wanted = std::max(1.0, axis.range().size() / count);
    // Sizes on a GPU are powers of two; long counts read better in tens.
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    double multiple = wanted / decade < 3.5 ? 2 : 5;
    if (wanted / decade < 1.5)
        multiple = 1;
    ticker->setTickStep(wanted <= 64 ? std::exp2(std::round(std::log2(wanted))) : decade * multiple);
    axis.setTicker(ticker);
}

void Chart::showLegend(QCustomPlot& plot, const Theme& theme)
{
    plot.legend->setVisible(true);
    plot.legend->setFont(fontOf(type::fine));
    plot.legend->setTextColor(theme.ink);
    plot.legend->setBrush(Qt::NoBrush);
    plot.legend->setBorderPen(Qt::NoPen);
    plot.legend->setRowSpacing(0);
    plot.legend->setMargins({});
    plot.legend->setIconSize(static_cast<int>(metrics::wideSpace), static_cast<int>(metrics::space));
    const QSize size = plot.legend->minimumOuterSizeHint();
    plot.axisRect()->setMinimumMargins({0, static_cast<int>(metrics::space), size.width() + metrics::panelPadding, 0});
    plot.axisRect()->insetLayout()->setInsetPlacement(0, QCPLayoutInset::ipFree);
    plot.axisRect()->insetLayout()->setInsetRect(0, {1.012, 0, 0, 0});
}

void Chart::addMarker(QCustomPlot& plot, double x, const Theme& theme)
{
    auto* marker = new QCPItemLine(&plot);
    marker->start->setCoords(x, plot.yAxis->range().lower);
    marker->end->setCoords(x, plot.yAxis->range().upper);
    marker->setPen(QPen(theme.ink, metrics::hair, Qt::DashLine));
}

Scene Chart::toScene(const Theme& theme, const QSize& size)
{
    rebuild(theme);
    m_plot->setBackground(Qt::NoBrush);
    SceneRecorder recorder(size);
    {
        QCPPainter painter(&recorder);
        painter.setMode(QCPPainter::pmVectorized);
        m_plot->toPainter(&painter, size.width(), size.height());
    }
    refresh();
    Scene scene = recorder.takeScene();
    scene.background = theme.paper;
    scene.description = accessibleDescription();
    return scene;
}

QPoint Chart::positionOf(double x, double y)
{
    m_plot->replot();
    return m_plot->mapTo(this, QPointF(m_plot->xAxis->coordToPixel(x), m_plot->yAxis->coordToPixel(y)).toPoint());
}

void Chart::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange)
        refresh();
    QWidget::changeEvent(event);
}

void Chart::showEvent(QShowEvent*)
{
    if (m_stale)
        refresh();
}

void Chart::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Up)
        stepBy(-1);
    else if (event->key() == Qt::Key_Right || event->key() == Qt::Key_Down)
        stepBy(1);
    else
        QWidget::keyPressEvent(event);
}

FigureSource chartFigure(Chart& chart, const Scenario& scenario)
{
    return {[&chart](const PictureState&, const FigureParts& parts, const Theme& theme, const QSizeF& room) {
                const PageText text{chart.title(),
                                    parts.title && parts.titleText.isEmpty() ? QString() : chart.title(),
                                    {},
                                    chart.accessibleDescription()};
                return composePage(text, parts, theme, room, [&](const QSizeF& body) {
                    const qreal height = body.height() > 0 ? std::max(body.height(), metrics::longestArrows / 2)
                                                           : std::max(body.width() * 0.4, metrics::longestArrows);
                    return chart.toScene(theme, QSizeF(body.width(), height).toSize());
                });
            },
            0, scenario, false};
}

} // namespace coalescope
