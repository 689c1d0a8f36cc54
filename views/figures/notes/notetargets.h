#pragma once

#include "model/analysis/comparison.h"
#include "model/scenario/framing.h"
#include "views/scene/scene.h"

#include <QRectF>

#include <optional>
#include <vector>

namespace coalescope {

/// Finds what a callout names among the hotspots of a scene, in any view, and names what a hotspot stands for.
class NoteTargets {
public:
    /// One for each pane. A single one also serves the panes of its parts.
    explicit NoteTargets(std::vector<Exhibit> exhibits);

    /// Nothing if the scene does not show it.
    std::optional<QRectF> locate(const CalloutTarget& target, const Scene& scene) const;
    /// Nothing for a hotspot that no callout can name.
    std::optional<CalloutTarget> targetAt(const Hotspot& spot, const Scene& scene) const;

private:
    const Exhibit& exhibitOf(int pane) const;

    std::vector<Exhibit> m_exhibits;
};

} // namespace coalescope
