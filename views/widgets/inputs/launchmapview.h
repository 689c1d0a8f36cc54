#pragma once

#include "model/program/ir/kernel.h"
#include "model/workloads/shown.h"
#include "views/figures/launch/launchmaps.h"
#include "views/widgets/picture/sceneview.h"

#include <QPointF>
#include <QString>
#include <QWidget>

namespace coalescope {

/// The maps of the grid and the block, beside the input. A click chooses the block or the warp.
class LaunchMapView : public SceneView {
    Q_OBJECT

public:
    explicit LaunchMapView(const QString& name, QWidget* parent = nullptr);

    void setLaunch(const Kernel& kernel, const Shown& shown);
    void setHovered(LaneMask lanes);

protected:
    QString tooltip(const Hotspot& spot, const QPointF& at) const override;

private:
    Scene composeAt(const Theme& theme, qreal width) const;

    LaunchPlace m_launch{.warpSize = 0}; ///< equal to no real one
    LaneMask m_hovered = 0;
};

} // namespace coalescope
