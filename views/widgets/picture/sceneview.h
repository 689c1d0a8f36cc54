#pragma once

#include "views/scene/scene.h"

#include <QAbstractScrollArea>

#include <functional>
#include <optional>

namespace coalescope {

/// Shows a scene that is composed anew for the room it has, with zoom, scrolling, hover and tooltips.
class SceneView : public QAbstractScrollArea {
    Q_OBJECT

public:
    using Composer = std::function<Scene(const Theme& theme, const QSizeF& room)>;

    explicit SceneView(const QString& name, QWidget* parent = nullptr);

    void setComposer(Composer composer);
    /// The picture grows once the view is larger than this, and shrinks to keep at least `narrowest`.
    void setNaturalSize(const QSizeF& size, qreal narrowest);
    /// For a scene of a fixed size: shows it as a sheet in the middle, scaled so that all of it is in view.
    void showWhole() { m_whole = true; }
    /// Call when the composer would give another scene.
    void refresh();

    const Scene& scene();
    qreal zoom() const { return m_zoom; }
    void setZoom(qreal zoom);
    QPointF toScene(const QPointF& viewportPoint);
    QPointF fromScene(const QPointF& scenePoint);

signals:
    void hovered(coalescope::LaneMask lanes);
    /// Nothing once the pointer has left the threads.
    void threadHovered(std::optional<int> thread);
    void clicked(const coalescope::Hotspot& spot);

protected:
    virtual QString tooltip(const Hotspot& spot, const QPointF& at) const;
    void setHoveredLanes(LaneMask lanes);

    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void compose();
    void pointAt(const Hotspot* spot);
    QPoint scrollOffset() const;

    Composer m_composer;
    Scene m_scene;
    bool m_stale = true;
    bool m_whole = false;
    QSizeF m_natural;
    qreal m_narrowest = 0;
    qreal m_zoom = 1;
    qreal m_scale = 1;
    QPoint m_inset; ///< around a sheet
    LaneMask m_hovered = 0;
    std::optional<int> m_thread;
};

} // namespace coalescope
