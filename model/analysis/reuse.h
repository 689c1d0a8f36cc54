#pragma once

#include "model/memory/cachemodel.h"
#include "model/workloads/workload.h"

namespace coalescope {

/// Up to this many requests, the cache pass runs without being asked for.
constexpr std::uint64_t mostRequestsForReuse = 100'000;

/// The whole input through the caches. Throws InputError and Cancelled.
ReuseCounts countReuse(const Workload& workload, const Job& job = {});

/// The global requests of one block in playing order, kept so that any moment can be replayed.
struct BlockReplay {
    struct Entry {
        Service service;
        std::string label;
        int warp = 0;
        Address origin = 0;
        std::string array;
    };

    Architecture gpu;
    std::vector<Entry> entries;
    bool truncated = false; ///< the block makes more requests than are kept
    ReuseCounts total; ///< of the entries
};

/// The block of the shown request.
BlockReplay replayBlock(const Workload& workload, const Shown& shown, const Job& job = {});

} // namespace coalescope
