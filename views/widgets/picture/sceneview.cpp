#include "views/widgets/picture/sceneview.h"

#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/scene/scenepainter.h"

#include <QPainter>
#include <QScrollBar>
#include <QToolTip>
#include <QWheelEvent>
#include <QtMath>

namespace coalescope {

SceneView::SceneView(const QString& name, QWidget* parent)
    : QAbstractScrollArea(parent)
{
    named(this, name);
    setFocusPolicy(Qt::NoFocus);
    viewport()->setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    verticalScrollBar()->setSingleStep(static_cast<int>(metrics::usualRow));
    horizontalScrollBar()->setSingleStep(static_cast<int>(metrics::usualRow));
}

void SceneView::setComposer(Composer composer)
{
    m_composer = std::move(composer);
    refresh();
}

void SceneView::setNaturalSize(const QSizeF& size, qreal narrowest)
{
    m_natural = size;
    m_narrowest = narrowest;
    refresh();
}

void SceneView::refresh()
{
    m_stale = true;
    viewport()->update();
}

const Scene& SceneView::scene()
{
    if (std::exchange(m_stale, false))
        compose();
    return m_scene;
}

void SceneView::compose()
{
    // Below this, type is too small to read, and scrolling is the lesser evil.
    constexpr qreal smallestFit = 0.72;
    const QSizeF view = maximumViewportSize();
    if (!m_composer || view.isEmpty())
        return;
    qreal fit = 1;
    if (m_natural.isValid()) {
        fit = std::max(1.0, std::min(view.width() / m_natural.width(), view.height() / m_natural.height()));
        fit = std::min(fit, view.width() / m_narrowest);
    }
    m_scene = m_composer(themeOf(this), view / fit);
    const qreal needed = view.height() / m_scene.size.height();
    if (m_natural.isValid() && needed < fit * 0.999 && needed >= smallestFit) {
        fit = needed;
        m_scene = m_composer(themeOf(this), view / fit);
    }
    if (m_whole) {
        constexpr qreal largestFit = 1.75;
        const QSizeF room = view - QSizeF(2, 2) * metrics::wideSpace;
        fit = std::min(
            {largestFit, room.width() / m_scene.size.width(), std::max(room.height() / m_scene.size.height(), 0.5)});
    }
    m_scale = fit * m_zoom;
    const QSizeF excess = m_scene.size * m_scale - view;
    if (m_whole)
        m_inset = QPointF(std::max(-excess.width(), 0.0) / 2, std::max(-excess.height(), 0.0) / 2).toPoint();
    horizontalScrollBar()->setRange(0, excess.width() > 2 ? qCeil(excess.width()) : 0);
    verticalScrollBar()->setRange(0, excess.height() > 2 ? qCeil(excess.height()) : 0);
    horizontalScrollBar()->setPageStep(viewport()->width());
    verticalScrollBar()->setPageStep(viewport()->height());
    if (accessibleDescription() != m_scene.description)
        setAccessibleDescription(m_scene.description);
}

void SceneView::setZoom(qreal zoom)
{
    const QPointF pivot
        = viewport()->underMouse() ? viewport()->mapFromGlobal(QCursor::pos()) : viewport()->rect().center();
    const QPointF held = toScene(pivot);
    m_zoom = std::clamp(zoom, 0.5, 6.0);
    refresh();
    const QPoint shift = (fromScene(held) - pivot).toPoint();
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() + shift.x());
    verticalScrollBar()->setValue(verticalScrollBar()->value() + shift.y());
}

QPoint SceneView::scrollOffset() const
{
    return QPoint(horizontalScrollBar()->value(), verticalScrollBar()->value()) - m_inset;
}

QPointF SceneView::toScene(const QPointF& viewportPoint)
{
    scene();
    return (viewportPoint + scrollOffset()) / m_scale;
}

QPointF SceneView::fromScene(const QPointF& scenePoint)
{
    scene();
    return scenePoint * m_scale - scrollOffset();
}

QString SceneView::tooltip(const Hotspot& spot, const QPointF&) const
{
    return spot.note;
}

void SceneView::setHoveredLanes(LaneMask lanes)
{
    if (std::exchange(m_hovered, lanes) != lanes)
        emit hovered(lanes);
}

bool SceneView::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::Leave)
        pointAt(nullptr);
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const QPointF at = toScene(help->pos());
    const Hotspot* spot = scene().hotspotAt(at);
    QToolTip::showText(help->globalPos(), spot ? plainTip(tooltip(*spot, at)) : QString(), viewport());
    return true;
}

void SceneView::paintEvent(QPaintEvent*)
{
    const Scene& current = scene();
    QPainter painter(viewport());
    const QColor paper = current.background.isValid() ? current.background : themeOf(this).paper;
    painter.fillRect(viewport()->rect(), m_whole ? themeOf(this).rule : paper);
    painter.translate(-scrollOffset());
    painter.scale(m_scale, m_scale);
    if (m_whole)
        painter.fillRect(QRectF({}, current.size), paper);
    paintScene(painter, current);
}

void SceneView::resizeEvent(QResizeEvent*)
{
    refresh();
}

void SceneView::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange)
        refresh();
    QAbstractScrollArea::changeEvent(event);
}

void SceneView::wheelEvent(QWheelEvent* event)
{
    if (event->modifiers() & Qt::ControlModifier)
        setZoom(m_zoom * std::pow(1.0015, event->angleDelta().y()));
    else
        QAbstractScrollArea::wheelEvent(event);
}

void SceneView::mouseMoveEvent(QMouseEvent* event)
{
    pointAt(scene().hotspotAt(toScene(event->position())));
}

void SceneView::pointAt(const Hotspot* spot)
{
    const std::optional<int> thread
        = spot && (spot->kind == Hotspot::Kind::Thread || spot->kind == Hotspot::Kind::Piece)
        ? std::optional(spot->index)
        : std::nullopt;
    setHoveredLanes(spot ? spot->lanes : 0);
    if (std::exchange(m_thread, thread) != thread)
        emit threadHovered(thread);
}

void SceneView::mouseReleaseEvent(QMouseEvent* event)
{
    const Hotspot* spot = scene().hotspotAt(toScene(event->position()));
    if (spot && event->button() == Qt::LeftButton)
        emit clicked(Hotspot(*spot));
}

} // namespace coalescope
