#include "views/figures/launch/launchmaps.h"

#include "model/text/dim3text.h"
#include "model/text/wording.h"
#include "views/figures/launch/launchmoment.h"
#include "views/scene/qttext.h"
#include "views/scene/sketch.h"

#include <QColor>
#include <QRectF>
#include <QString>
#include <QStringList>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

namespace coalescope {

namespace {

constexpr qreal mapTitle = 17;

void drawMapTitle(Sketch& sketch, const QRectF& room, const QStringList& choices)
{
    const auto fits = [&](const QString& text) { return textWidth(text, type::chip) <= room.width(); };
    const auto chosen = std::find_if(choices.begin(), choices.end() - 1, fits);
    sketch.text({room.left(), room.top() + mapTitle / 2 - metrics::hair}, elided(*chosen, type::chip, room.width()),
                type::chip, sketch.theme().muted);
}

/// Where a grid has more blocks than fit, each cell stands for several. Returns the bottom.
qreal drawGridMap(Sketch& sketch, const LaunchPlace& launch, const QRectF& room)
{
    constexpr std::uint64_t mostCells = 16;
    constexpr std::uint64_t longestRow = 8;
    const Theme& theme = sketch.theme();
    const Dim3& grid = launch.grid;
    const QString size = qt(sizeText(grid));
    drawMapTitle(sketch, room, {"Grid · " + size + " blocks", "Grid · " + size, "Grid"});

    // A grid of one long row is wrapped.
    const bool isWrapped = grid.volume() == grid.x && grid.x > longestRow;
    const std::uint64_t across
        = isWrapped ? std::bit_ceil(static_cast<std::uint64_t>(std::ceil(std::sqrt(grid.x)))) : grid.x;
    const std::uint64_t down = (grid.volume() + across - 1) / across;
    const std::uint64_t perColumn = (across + mostCells - 1) / mostCells;
    const std::uint64_t perRow = (down + mostCells - 1) / mostCells;
    const std::uint64_t columns = (across + perColumn - 1) / perColumn;
    const std::uint64_t rows = (down + perRow - 1) / perRow;
    const qreal side
        = std::min({room.width() / static_cast<qreal>(columns), (room.height() - mapTitle) / static_cast<qreal>(rows),
                    metrics::transferHeight + metrics::space});
    const qreal seam = std::min(side / 8, 3 * metrics::hair);

    for (std::uint64_t cell = 0; cell < rows * columns; ++cell) {
        const std::uint64_t row = cell / columns;
        const std::uint64_t column = cell % columns;
        const bool isChosen
            = launch.at.block / across / perRow == row && launch.at.block % across / perColumn == column;
        const std::uint64_t block = isChosen ? launch.at.block : row * perRow * across + column * perColumn;
        if (block >= grid.volume())
            break;
        const QRectF box(room.left() + static_cast<qreal>(column) * side,
                         room.top() + mapTitle + static_cast<qreal>(row) * side, side - seam, side - seam);
        const QString name = qt(positionText(grid, block));
        if (side >= metrics::laneHeight - metrics::gap) {
            sketch.add(Box{box, isChosen ? theme.tint(theme.accent, 0.15) : theme.paper,
                           isChosen ? theme.accent : theme.rule, metrics::radius,
                           isChosen ? metrics::boldStroke : metrics::hair});
            sketch.fit(box, {QString(name).remove('(').remove(')')}, type::chip, isChosen ? theme.accent : theme.muted,
                       type::smallest);
        } else {
            sketch.add(Box{box, isChosen ? theme.accent : theme.rule});
        }
        sketch.mark({.kind = Hotspot::Kind::Block,
                     .rect = box.adjusted(0, 0, seam, seam),
                     .address = block,
                     .note = "Block " + name + ". Click to follow it."});
    }
    return room.top() + mapTitle + static_cast<qreal>(rows) * side;
}

qreal drawBlockMap(Sketch& sketch, const LaunchPlace& launch, LaneMask hovered, const QRectF& room)
{
    const Theme& theme = sketch.theme();
    const Dim3& block = launch.block;
    const auto threads = static_cast<int>(block.volume());
    const auto warps = static_cast<std::uint64_t>((threads + launch.warpSize - 1) / launch.warpSize);
    const QString name = launch.grid.volume() > 1 ? "Block " + qt(positionText(launch.grid, launch.at.block)) : "Block";
    const QString cut = name + " · " + qt(counted(warps, "warp"));
    drawMapTitle(sketch, room, {cut + QString(" of %1 threads").arg(std::min(launch.warpSize, threads)), cut, name});

    // A row of threads is a row of cells. One too long for that is cut at the warps.
    const bool isCut = block.x > 2 * static_cast<std::uint32_t>(std::min(launch.warpSize, 32))
        || block.volume() / block.x > maxLanes;
    const int columns = isCut ? launch.warpSize : static_cast<int>(block.x);
    const int rows = (threads + columns - 1) / columns;
    const int rowsPerSlice = isCut ? rows : static_cast<int>(block.y);
    const int slices = rows / rowsPerSlice;
    const qreal across = std::min(room.width() / columns, metrics::usualRow + metrics::hair);
    const qreal down = std::min(across, (room.height() - mapTitle) / (rows + (slices - 1) / 2.0));
    const qreal seam = std::min(across, down) > metrics::gap ? metrics::hair : 0;

    qreal bottom = room.top();
    for (int thread = 0; thread < threads; ++thread) {
        const int row = thread / columns;
        const int slice = row / rowsPerSlice;
        const int warp = thread / launch.warpSize;
        const int lane = thread % launch.warpSize;
        const QRectF cell(room.left() + thread % columns * across, room.top() + mapTitle + (row + slice / 2.0) * down,
                          across, down);
        const bool isChosen = warp == launch.at.warp;
        QColor colour = theme.tint(theme.idle, warp % 2 ? 0.75 : 0.4);
        if (isChosen)
            colour = hovered & laneBit(lane) ? theme.ink : laneColour(lane, launch.warpSize, theme);
        // Cells without a seam overlap a little, so that rounding leaves no gap.
        const qreal trim = seam > 0 ? seam : -metrics::hair / 4;
        sketch.add(Box{cell.adjusted(0, 0, -trim, -trim), colour});
        if (isChosen && across >= (launch.warpSize > 10 ? metrics::shortestRow : metrics::space))
            sketch.fit(cell.adjusted(0, 0, -seam, -seam), {QString::number(lane)}, type::chip, theme.onColour,
                       type::smallest);
        sketch.mark({Hotspot::Kind::Thread, cell, isChosen ? laneBit(lane) : 0, thread});
        bottom = cell.bottom();
    }
    return bottom;
}

} // namespace

QString describeThread(const LaunchPlace& launch, int thread)
{
    return QString("Thread %1 is lane %2 of warp %3. Click to follow that warp.")
        .arg(qt(positionText(launch.block, static_cast<std::uint64_t>(thread))))
        .arg(thread % launch.warpSize)
        .arg(thread / launch.warpSize);
}

Scene composeLaunchMaps(const LaunchPlace& launch, LaneMask hovered, const Theme& theme, const QSizeF& room)
{
    Sketch sketch(theme);
    QRectF rest({}, room);
    qreal bottom = 0;
    if (launch.grid.volume() > 1 && room.height() > room.width()) {
        bottom = drawGridMap(sketch, launch, {0, 0, room.width(), std::min(room.height() * 0.4, room.width())});
        rest.setTop(bottom + metrics::space);
    } else if (launch.grid.volume() > 1) {
        bottom = drawGridMap(sketch, launch, {0, 0, room.width() * 0.34, room.height()});
        rest.setLeft(room.width() * 0.34 + metrics::wideSpace);
    }
    bottom = std::max(bottom, drawBlockMap(sketch, launch, hovered, rest));
    sketch.scene().size = {room.width(), bottom};
    sketch.scene().description
        = QString("A block of %1 threads, with warp %2 marked").arg(launch.block.volume()).arg(launch.at.warp);
    return std::move(sketch.scene());
}

} // namespace coalescope
