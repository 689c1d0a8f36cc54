#pragma once

// The launch view: a kernel's arrays in their shapes, with one request on them, and under them the memory that serves
// it. arraylayout.h places the arrays, arraygrid.h draws their cells, and memoryrow.h what lies below.

#include "model/analysis/launchreplay.h"
#include "views/figures/request/picture.h"
#include "views/scene/page.h"

#include <QSizeF>
#include <QString>

#include <vector>

namespace coalescope {

/// The panes of a comparison, or just one. The steps of the `live` one are those of the picture.
struct LaunchPanes {
    std::vector<LaunchReplay> replays;
    std::size_t live = 0;
};

Scene composeLaunchView(const LaunchPanes& panes, const PictureState& state, const FigureParts& parts,
                        const Theme& theme, const QSizeF& room);

/// For the transport: "k = 5 · request 11 of 33".
QString stepTitleOf(const LaunchReplay& replay, int step);

/// For a tooltip.
QString describeLaunchSpot(const LaunchPanes& panes, const Hotspot& spot);

} // namespace coalescope
