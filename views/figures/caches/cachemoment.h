#pragma once

#include "model/analysis/reuse.h"

#include <map>
#include <optional>
#include <vector>

namespace coalescope {

/// The caches just before and after one step of a block's replay.
struct CacheMoment {
    using Outcome = CacheHierarchy::Outcome;

    struct Line {
        Address address = 0;
        const BlockReplay::Entry* owner = nullptr; ///< the first request that touches it
        bool wasTouched = false; ///< before this step
    };

    CacheMoment(const BlockReplay& played, double time);

    const BlockReplay& replay;
    int step = 0;
    double progress = 1;
    const BlockReplay::Entry* entry = nullptr; ///< null at the cold start and at the write-back
    CacheHierarchy before;
    CacheHierarchy after;
    std::vector<CacheHierarchy::Event> events; ///< of the entry
    std::vector<Line> lines; ///< all that the block touches, by address
    std::map<Address, int> written; ///< the bytes that were stored up to the end of the step

    bool isWriteBack() const { return step > std::ssize(replay.entries); }

    /// What became of the byte at this address in this step; nothing if the step leaves it alone.
    std::optional<Outcome> outcomeAt(Address address) const;
    /// The counts change when what they count has arrived.
    ReuseCounts counts() const;
};

} // namespace coalescope
