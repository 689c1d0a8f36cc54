#include "views/figures/launch/cellaxis.h"

#include "model/workloads/arrayshape.h"

#include <set>

namespace coalescope {

CellAxis::CellAxis(std::vector<std::int64_t> wanted, std::int64_t extent, int capacity, int grain)
{
    // Keeps the sums below from overflowing. No memory is that large.
    constexpr std::int64_t farthest = std::int64_t{1} << 60;
    std::erase_if(wanted, [](std::int64_t index) { return index > farthest || index < -farthest; });
    if (wanted.empty())
        wanted = {0};
    std::sort(wanted.begin(), wanted.end());
    const std::int64_t low = std::min<std::int64_t>(wanted.front(), 0);
    const std::int64_t high = std::max(std::min(extent, farthest), wanted.back() + 1);
    const std::int64_t span = wanted.back() - wanted.front() + 1;

    m_isWhole = high - low <= capacity;
    if (m_isWhole) {
        addRun(low, high - low);
    } else if (span <= capacity) {
        // The window moves a page at a time, so that it holds still while a warp walks through it.
        std::int64_t first = floorDivided(wanted.front(), capacity) * capacity;
        if (wanted.back() >= first + capacity)
            first = std::max(floorDivided(wanted.front(), grain) * grain, wanted.back() + 1 - capacity);
        addRun(std::clamp(first, low, high - capacity), capacity);
    } else {
        std::set<std::int64_t> grains;
        for (const std::int64_t index : wanted)
            grains.insert(floorDivided(index, grain));
        if (std::ssize(grains) * grain > capacity) {
            grain = 1;
            grains = {wanted.begin(), wanted.end()};
        }
        for (const std::int64_t index : grains)
            addRun(index * grain, grain);
    }
}

void CellAxis::addRun(std::int64_t first, std::int64_t count)
{
    constexpr qreal breakLength = 0.4;
    const bool breaks = !m_indices.empty() && first != m_indices.back() + 1;
    m_hasBreaks |= breaks;
    const qreal start = (m_indices.empty() ? 0 : length()) + (breaks ? breakLength : 0);
    for (std::int64_t i = 0; i < count; ++i) {
        m_indices.push_back(first + i);
        m_offsets.push_back(start + static_cast<qreal>(i));
    }
}

} // namespace coalescope
