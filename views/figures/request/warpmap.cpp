#include "views/figures/request/warpmap.h"

#include "views/scene/sketch.h"

namespace coalescope {

Scene composeWarpMap(const Dim3& block, int warpSize, int chosenWarp, LaneMask hovered, const Theme& theme, qreal width)
{
    // A row of threads is a row of cells. One too long for that is cut at the warps.
    const auto threads = static_cast<int>(block.volume());
    const bool cut = block.x > maxLanes || block.volume() / block.x > maxLanes;
    const int columns = cut ? warpSize : static_cast<int>(block.x);
    const int rows = (threads + columns - 1) / columns;
    const int rowsPerSlice = cut ? rows : static_cast<int>(block.y);
    const qreal pitch = std::min(width / columns, metrics::swatch);
    const qreal rowPitch = std::min(pitch, metrics::drawerHeight * 0.7 / rows);
    const qreal seam = std::min(pitch, rowPitch) > metrics::gap ? metrics::hair : 0;

    Sketch sketch(theme);
    qreal bottom = 0;
    for (int thread = 0; thread < threads; ++thread) {
        const int row = thread / columns;
        const int slice = row / rowsPerSlice;
        const int warp = thread / warpSize;
        const int lane = thread % warpSize;
        const QRectF cell(thread % columns * pitch, row * rowPitch + slice * std::min(metrics::gap, rowPitch), pitch,
                          rowPitch);
        QColor colour = mixed(theme.panel, theme.idle, warp % 2 ? 0.95 : 0.5);
        if (warp == chosenWarp)
            colour = hovered & laneBit(lane) ? theme.ink : theme.accent;
        sketch.add(Box{cell.adjusted(0, 0, -seam, -seam), colour});
        const Dim3 at = block.position(static_cast<std::uint64_t>(thread));
        sketch.mark({.kind = Hotspot::Kind::Note,
                     .rect = cell,
                     .lanes = warp == chosenWarp ? laneBit(lane) : 0,
                     .index = warp,
                     .note = QString("threadIdx (%1, %2, %3) is lane %4 of warp %5")
                                 .arg(at.x)
                                 .arg(at.y)
                                 .arg(at.z)
                                 .arg(lane)
                                 .arg(warp)});
        bottom = cell.bottom();
    }
    Scene scene = std::move(sketch.scene());
    scene.background = theme.panel;
    scene.size = {width, bottom};
    scene.description = QString("A block of %1 threads, with warp %2 marked").arg(threads).arg(chosenWarp);
    return scene;
}

} // namespace coalescope
