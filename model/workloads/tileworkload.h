#pragma once

#include "model/inputs/tile/placedtile.h"
#include "model/workloads/workload.h"

#include <memory>
#include <optional>

namespace coalescope {

/// Each access of a tile is one of the report's, and its requests are that one's iterations.
class TileWorkload : public Workload {
public:
    TileWorkload(const TileInput& input, const Architecture& gpu);

    std::shared_ptr<const PlacedTile> tile() const override { return m_tile; }
    Report analyze(const Job& job, const PartialReport& partial) const override;
    Shown show(const Selection& selection, const Job& job) const override;
    Selection counterpart(const Workload& other, const Shown& shown) const override;
    std::optional<Selection> neighbour(const Selection& selection, Playback way, bool wholeBlock,
                                       const Job& job) const override;
    void forEachRequest(const Visitor& visit, const Job& job) const override;

private:
    void count(int id);

    std::shared_ptr<const PlacedTile> m_tile;
    Report m_report;
};

} // namespace coalescope
