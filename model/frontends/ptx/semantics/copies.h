#pragma once

#include "model/frontends/ptx/semantics/effect.h"
#include "model/frontends/ptx/semantics/operation.h"

#include <optional>
#include <string>

namespace coalescope::ptx {

constexpr int firstWithAsynchronousCopies = 800;
/// The subject of the warnings that a copy's wavefronts are a lower bound.
constexpr const char* asynchronousCopySubject = "cp.async";

/// One `cp.async`.
struct CopyOperands {
    Operand from;
    Operand to;
    int bytes = 16;
    bool skipsL1 = false; ///< `.cg`
    Operand reads = constant(1); ///< any other lane reads nothing, and still writes zeros
    std::optional<Operand> sourceBytes = {};
    bool isGuarded = false; ///< it stands under a condition
};

/// Throws InputError if the GPU has no such instruction.
CopyOperands copyOperandsOf(Thread& thread, const Statement& statement, const Architecture& gpu);
/// Adds the steps that clear `exact` if a request may take more wavefronts than the bank rule gives. It is for the
/// lanes that read. docs/compiled.md has the rule, which was measured on an H100.
void watchAsynchronousCopy(Builder& builder, const CopyOperands& copy, Operand lane, ir::Span span);

/// For the effects that make no request: a Barrier, a Fence, a BulkCopy, a MemoryBarrier and a DescriptorRead. Returns
/// the results that are known.
Results lowerWithoutRequest(Thread& thread, const Statement& statement, Effect effect, ir::Span span);

} // namespace coalescope::ptx
