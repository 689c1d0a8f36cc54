#pragma once

#include "model/memory/service.h"

#include <list>
#include <unordered_map>

namespace coalescope {

/// A fully associative cache with LRU replacement, whose lines are made of sectors.
class SectoredCache {
public:
    struct Line {
        Address address = 0;
        std::uint64_t valid = 0; ///< a bit for each sector
        std::uint64_t dirty = 0;
    };

    explicit SectoredCache(const CacheLevel& level);

    const CacheLevel& level() const { return m_level; }
    bool exists() const { return m_mostLines > 0; }
    std::uint64_t sectorBit(Address address) const;
    /// Null if the line is absent. Looking does not count as a use.
    const Line* peek(Address address) const;
    /// Makes the line the most recent, adding it empty if need be. A line pushed out for it is left in `evicted`.
    Line& use(Address address, Line& evicted);
    const std::list<Line>& lines() const { return m_lines; }

private:
    CacheLevel m_level;
    std::size_t m_mostLines;
    std::list<Line> m_lines; ///< the most recent first
    std::unordered_map<Address, std::list<Line>::iterator> m_byAddress;
};

/// Global traffic, before and after the caches.
struct ReuseCounts {
    std::uint64_t loadBytesMoved = 0; ///< per request, as the rules count it
    std::uint64_t storeBytesMoved = 0;
    std::uint64_t loadBytesRequested = 0;
    std::uint64_t l1HitBytes = 0;
    std::uint64_t l1MissBytes = 0; ///< what the loads fetch after reuse
    std::uint64_t l2HitBytes = 0;
    std::uint64_t dramReadBytes = 0;
    std::uint64_t dramWriteBytes = 0; ///< write-backs, with those still due at the end

    std::uint64_t l1MissSectors() const { return l1MissBytes / profilerSectorBytes; }
    bool operator==(const ReuseCounts&) const = default;
};

/// Plays global requests through an L1 and an L2. This is a model: both start cold and are LRU; a store does not
/// allocate in L1; L2 writes back, and takes written sectors without fetching them; atomics happen in L2.
class CacheHierarchy {
public:
    enum class Outcome { L1Hit, L2Hit, FromDram, Written, Gathered };

    /// What became of some bytes.
    struct Event {
        Address address = 0;
        int bytes = 0;
        Outcome outcome = Outcome::L1Hit;
    };

    /// Each block has an L1 of its own. Those of the last `liveBlocks` blocks are kept.
    explicit CacheHierarchy(const Architecture& gpu, std::size_t liveBlocks = 1);

    void enterBlock(std::uint64_t block);
    /// Ignores requests to other memory.
    void play(const Service& service, std::vector<Event>* events = nullptr);

    const SectoredCache& l1() const { return m_l1s.front().second; }
    const SectoredCache& l2() const { return m_l2; }
    /// So far, without the write-backs that are still due.
    const ReuseCounts& counts() const { return m_counts; }
    std::uint64_t dirtyBytes() const;
    ReuseCounts finalCounts() const;

private:
    void load(Address address, int bytes, std::vector<Event>* events);
    void reachL2(Address address, int bytes, bool reads, bool writes, std::vector<Event>* events);

    using BlockCaches = std::list<std::pair<std::uint64_t, SectoredCache>>;

    BlockCaches m_l1s; ///< by block, the most recent first
    std::unordered_map<std::uint64_t, BlockCaches::iterator> m_l1OfBlock;
    std::size_t m_liveBlocks;
    SectoredCache m_l2;
    ReuseCounts m_counts;
};

} // namespace coalescope
