#pragma once

#include "model/memory/architecture.h"
#include "model/memory/counts.h"

namespace coalescope {

/// Counts many requests quickly. Launches and traces repeat a few patterns at different addresses, so this remembers
/// the counts of recent ones. The results are those of `countRequest`. One per thread; `gpu` must outlive it.
class CountCache {
public:
    explicit CountCache(const Architecture& gpu);

    /// For a request that passes `checkRequest`. The reference is good until the next call.
    const Counts& count(const Request& request);

private:
    struct Entry {
        Request pattern; ///< moved down to the first period
        Counts counts;
    };

    const Architecture& m_gpu;
    std::array<int, allSpaces.size()> m_periods{};
    std::vector<Entry> m_entries;
};

} // namespace coalescope
