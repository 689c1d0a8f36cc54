#pragma once

#include <QtGlobal>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace coalescope {

/// Which rows or columns of an array are drawn, and where. It is all of them, a window, or a few runs with breaks.
class CellAxis {
public:
    CellAxis() = default;
    /// Shows every index of `wanted`, and about `capacity` in all. Runs are rounded to whole `grain`s if there is room.
    CellAxis(std::vector<std::int64_t> wanted, std::int64_t extent, int capacity, int grain = 1);

    /// Slots count the indices that are drawn, from 0.
    int size() const { return static_cast<int>(m_indices.size()); }

    std::int64_t indexAt(int slot) const { return m_indices[static_cast<std::size_t>(slot)]; }

    /// In cells, with the breaks.
    qreal offsetOf(int slot) const { return m_offsets[static_cast<std::size_t>(slot)]; }

    qreal length() const { return m_offsets.back() + 1; }

    bool breaksBefore(int slot) const { return slot > 0 && indexAt(slot) != indexAt(slot - 1) + 1; }

    bool isWhole() const { return m_isWhole; }

    bool hasBreaks() const { return m_hasBreaks; }

    /// -1 for an index that is not drawn.
    int slotOf(std::int64_t index) const
    {
        if (index < m_indices.front() || index > m_indices.back())
            return -1;
        if (!m_hasBreaks)
            return static_cast<int>(index - m_indices.front());
        const auto found = std::lower_bound(m_indices.begin(), m_indices.end(), index);
        return *found == index ? static_cast<int>(found - m_indices.begin()) : -1;
    }

private:
    void addRun(std::int64_t first, std::int64_t count);

    std::vector<std::int64_t> m_indices;
    std::vector<qreal> m_offsets;
    bool m_isWhole = false;
    bool m_hasBreaks = false;
};

} // namespace coalescope
