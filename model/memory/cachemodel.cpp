#include "model/memory/cachemodel.h"

#include <algorithm>

namespace coalescope {

SectoredCache::SectoredCache(const CacheLevel& level)
    : m_level(level)
    , m_mostLines(level.capacity / static_cast<std::uint64_t>(level.lineBytes))
{
}

std::uint64_t SectoredCache::sectorBit(Address address) const
{
    return std::uint64_t{1} << address % static_cast<Address>(m_level.lineBytes)
        / static_cast<Address>(m_level.sectorBytes);
}

const SectoredCache::Line* SectoredCache::peek(Address address) const
{
    const auto found = m_byAddress.find(alignDown(address, m_level.lineBytes));
    return found == m_byAddress.end() ? nullptr : &*found->second;
}

SectoredCache::Line& SectoredCache::use(Address address, Line& evicted)
{
    address = alignDown(address, m_level.lineBytes);
    if (const auto found = m_byAddress.find(address); found != m_byAddress.end()) {
        m_lines.splice(m_lines.begin(), m_lines, found->second);
        return m_lines.front();
    }
    if (m_lines.size() == m_mostLines) {
        evicted = m_lines.back();
        m_byAddress.erase(evicted.address);
        m_lines.pop_back();
    }
    m_lines.push_front({address});
    m_byAddress[address] = m_lines.begin();
    return m_lines.front();
}

CacheHierarchy::CacheHierarchy(const Architecture& gpu, std::size_t liveBlocks)
    : m_liveBlocks(liveBlocks)
    , m_l2(gpu.l2Cache)
{
    m_l1s.emplace_back(0, SectoredCache(gpu.l1 ? gpu.l1Cache : CacheLevel()));
    m_l1OfBlock[0] = m_l1s.begin();
}

void CacheHierarchy::enterBlock(std::uint64_t block)
{
    if (const auto found = m_l1OfBlock.find(block); found != m_l1OfBlock.end())
        return m_l1s.splice(m_l1s.begin(), m_l1s, found->second);
    m_l1s.emplace_front(block, SectoredCache(l1().level()));
    m_l1OfBlock[block] = m_l1s.begin();
    if (m_l1s.size() > m_liveBlocks) {
        m_l1OfBlock.erase(m_l1s.back().first);
        m_l1s.pop_back();
    }
}

void CacheHierarchy::play(const Service& service, std::vector<Event>* events)
{
    const Instruction& instruction = service.request.instruction;
    if (instruction.space != Space::Global)
        return;
    const bool loads = instruction.operation == Operation::Load;
    (loads ? m_counts.loadBytesMoved : m_counts.storeBytesMoved) += service.counts.bytesMoved;
    m_counts.loadBytesRequested += loads ? service.counts.bytesRequested : 0;
    for (const Transfer& transfer : service.transfers) {
        if (loads)
            load(transfer.address, transfer.bytes, events);
        else
            reachL2(transfer.address, transfer.bytes, instruction.operation == Operation::Atomic, true, events);
    }
}

void CacheHierarchy::load(Address address, int bytes, std::vector<Event>* events)
{
    SectoredCache& cache = m_l1s.front().second;
    if (!cache.exists()) {
        m_counts.l1MissBytes += static_cast<std::uint64_t>(bytes);
        reachL2(address, bytes, true, false, events);
        return;
    }
    const int sector = cache.level().sectorBytes;
    for (int offset = 0; offset < bytes; offset += sector) {
        const Address at = alignDown(address + static_cast<Address>(offset), sector);
        SectoredCache::Line evicted;
        SectoredCache::Line& line = cache.use(at, evicted);
        const bool hit = line.valid & cache.sectorBit(at);
        line.valid |= cache.sectorBit(at);
        (hit ? m_counts.l1HitBytes : m_counts.l1MissBytes) += static_cast<std::uint64_t>(sector);
        if (!hit)
            reachL2(at, sector, true, false, events);
        else if (events)
            events->push_back({at, sector, Outcome::L1Hit});
    }
}

void CacheHierarchy::reachL2(Address address, int bytes, bool reads, bool writes, std::vector<Event>* events)
{
    const int sector = m_l2.exists() ? m_l2.level().sectorBytes : bytes;
    const auto size = static_cast<std::uint64_t>(sector);
    for (int offset = 0; offset < bytes; offset += sector) {
        const Address at = alignDown(address + static_cast<Address>(offset), sector);
        Outcome outcome = writes ? Outcome::Written : Outcome::FromDram;
        if (m_l2.exists()) {
            SectoredCache::Line evicted;
            SectoredCache::Line& line = m_l2.use(at, evicted);
            const std::uint64_t bit = m_l2.sectorBit(at);
            m_counts.dramWriteBytes += static_cast<std::uint64_t>(std::popcount(evicted.dirty)) * size;
            if (reads)
                (line.valid & bit ? m_counts.l2HitBytes : m_counts.dramReadBytes) += size;
            if ((writes ? line.dirty : line.valid) & bit)
                outcome = writes ? Outcome::Gathered : Outcome::L2Hit;
            line.valid |= bit;
            line.dirty |= writes ? bit : 0;
        } else {
            m_counts.dramReadBytes += reads ? size : 0;
            m_counts.dramWriteBytes += writes ? size : 0;
        }
        if (events)
            events->push_back({at, sector, outcome});
    }
}

std::uint64_t CacheHierarchy::dirtyBytes() const
{
    std::uint64_t sectors = 0;
    for (const SectoredCache::Line& line : m_l2.lines())
        sectors += static_cast<std::uint64_t>(std::popcount(line.dirty));
    return sectors * static_cast<std::uint64_t>(m_l2.level().sectorBytes);
}

ReuseCounts CacheHierarchy::finalCounts() const
{
    ReuseCounts counts = m_counts;
    counts.dramWriteBytes += dirtyBytes();
    return counts;
}

} // namespace coalescope
