#include "model/program/proof/termmemory.h"

#include <algorithm>

namespace coalescope::proof {

namespace {

constexpr int offsetBits = 48;
/// So that a negative offset sorts before the others.
constexpr std::int64_t middle = std::int64_t{1} << (offsetBits - 1);
constexpr std::uint64_t offsetMask = (std::uint64_t{1} << offsetBits) - 1;

} // namespace

std::uint64_t Location::key() const
{
    return static_cast<std::uint64_t>(array) << offsetBits
        | (static_cast<std::uint64_t>(ir::addScaled(offset, middle)) & offsetMask);
}

Location Location::ofKey(std::uint64_t key)
{
    return {static_cast<int>(key >> offsetBits), static_cast<std::int64_t>(key & offsetMask) - middle};
}

Cell& TermMemory::operator[](std::uint64_t key)
{
    const std::uint64_t index = key / static_cast<std::uint64_t>(m_grain);
    return m_pages[index / pageCells][index % pageCells];
}

const Cell* TermMemory::written(std::uint64_t key) const
{
    const std::uint64_t index = key / static_cast<std::uint64_t>(m_grain);
    const auto page = m_pages.find(index / pageCells);
    return page != m_pages.end() && page->second[index % pageCells].isWritten() ? &page->second[index % pageCells]
                                                                                : nullptr;
}

std::vector<std::uint64_t> TermMemory::writtenKeys() const
{
    std::vector<std::uint64_t> keys;
    for (const auto& [page, cells] : m_pages) {
        for (std::size_t i = 0; i < pageCells; ++i) {
            if (cells[i].isWritten())
                keys.push_back((page * pageCells + i) * static_cast<std::uint64_t>(m_grain));
        }
    }
    std::sort(keys.begin(), keys.end());
    return keys;
}

} // namespace coalescope::proof
