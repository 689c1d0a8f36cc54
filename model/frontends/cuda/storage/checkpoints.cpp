#include "model/frontends/cuda/storage/checkpoints.h"

#include "model/frontends/cuda/storage/storage.h"

#include <cassert>

namespace coalescope::cuda {

Checkpoints::Checkpoints(Storage& parts)
    : m_builder(parts.builder)
    , m_reporter(parts.reporter)
    , m_accesses(parts.accesses)
{
}

Checkpoint Checkpoints::take() const
{
    return {m_builder.mark(), m_reporter.provisional().size(), m_accesses.count()};
}

void Checkpoints::rollBack(const Checkpoint& checkpoint)
{
    assert(checkpoint.accesses <= m_accesses.count());
    m_builder.rollBack(checkpoint.mark);
    m_reporter.provisional().resize(checkpoint.warnings);
    m_accesses.rollBack(checkpoint.accesses);
}

} // namespace coalescope::cuda
