#include "views/widgets/inputs/launchmapview.h"

#include "views/controls/appearance.h"

#include <QSizeF>

#include <algorithm>
#include <utility>

namespace coalescope {

LaunchMapView::LaunchMapView(const QString& name, QWidget* parent)
    : SceneView(name, parent)
{
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setCursor(Qt::PointingHandCursor);
    setComposer([this](const Theme& theme, const QSizeF& room) { return composeAt(theme, room.width()); });
}

Scene LaunchMapView::composeAt(const Theme& theme, qreal width) const
{
    width = std::min<qreal>(width, metrics::codePanelWidth);
    Scene scene = composeLaunchMaps(m_launch, m_hovered, theme, {width, std::min(width, metrics::drawerHeight * 0.7)});
    scene.background = theme.panel;
    return scene;
}

void LaunchMapView::setLaunch(const Kernel& kernel, const Shown& shown)
{
    const RequestPosition at = shown.selection.position.value_or(RequestPosition());
    const LaunchPlace launch{kernel.grid, kernel.block, kernel.gpu->warpSize, {at.block, at.warp}};
    if (std::exchange(m_launch, launch) == launch)
        return;
    // A single warp leaves nothing to choose.
    setVisible(kernel.grid.volume() > 1 || std::cmp_greater(kernel.block.volume(), kernel.gpu->warpSize));
    setFixedHeight(qCeil(composeAt(themeOf(this), metrics::codePanelWidth).size.height()));
    refresh();
}

void LaunchMapView::setHovered(LaneMask lanes)
{
    m_hovered = lanes;
    refresh();
}

QString LaunchMapView::tooltip(const Hotspot& spot, const QPointF&) const
{
    return spot.kind == Hotspot::Kind::Thread ? describeThread(m_launch, spot.index) : spot.note;
}

} // namespace coalescope
