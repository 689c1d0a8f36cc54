#pragma once

#include "model/frontends/cuda/storage/storagefwd.h"

namespace coalescope::cuda {

/// All that must be undone if an attempt is given up.
struct Checkpoint {
    Builder::Mark mark;
    std::size_t warnings = 0;
    std::size_t accesses = 0;
};

/// Lets lowering try something, such as unrolling a loop, and take it back.
class Checkpoints {
public:
    explicit Checkpoints(Storage& parts);

    Checkpoint take() const;
    void rollBack(const Checkpoint& checkpoint);

private:
    Builder& m_builder;
    Reporter& m_reporter;
    MemoryAccesses& m_accesses;
};

} // namespace coalescope::cuda
