#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"
#include "model/frontends/cuda/storage/checkpoints.h"
#include "model/frontends/cuda/storage/memoryaccesses.h"

#include <optional>
#include <unordered_map>
#include <vector>

namespace coalescope::cuda {

/// Lowers loops. One whose condition is a constant on every trip is written out, as compilers do: that makes the
/// indices of per-thread arrays constant, and shows which accesses are adjacent. Any other stays a loop in the program.
class Loops {
public:
    explicit Loops(Lowering& parts);

    void lower(LoopNode loop);
    void lower(RangeLoopNode loop);

private:
    std::optional<LoopCounter> counterOf(LoopNode loop) const;
    void lowerBody(const Node& body);
    int mostTrips() const;
    std::optional<int> countTrips(LoopNode loop);
    bool unroll(LoopNode loop);
    void rollBackKeepingWarnings(const Checkpoint& checkpoint);
    void keepRolled(LoopNode loop);
    void lowerRolled(LoopNode loop);

    Compilation& m_compilation;
    const Mode& m_mode;
    Builder& m_builder;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    CallStack& m_callStack;
    Contents& m_contents;
    MemoryAccesses& m_accesses;
    Places& m_places;
    Checkpoints& m_checkpoints;
    Constants& m_constants;
    Expressions& m_expressions;
    Initializers& m_initializers;
    Inliner& m_inliner;
    Statements& m_statements;

    /// Those that were given up on, and are not tried again. True where a compiler would unroll it all the same.
    std::unordered_map<const Node*, bool> m_rolled;
    /// The declarations of the variables that each rolled loop was found to write.
    std::unordered_map<const Node*, std::vector<const void*>> m_writes;
    std::int64_t m_tripsWritten = 0; ///< by all constant loops so far, as a measure of the code's length
};

} // namespace coalescope::cuda
