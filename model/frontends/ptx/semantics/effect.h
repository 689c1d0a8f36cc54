#pragma once

#include "model/frontends/ptx/semantics/thread.h"

#include <cstdint>
#include <optional>
#include <span>

namespace coalescope::ptx {

/// What an instruction does besides giving results.
enum class Effect : std::uint8_t {
    None,
    Barrier,
    Fence, ///< it orders accesses, and makes none that is counted
    Access, ///< a load, a store or an atomic
    MatrixAccess, ///< ldmatrix or stmatrix
    FragmentAccess, ///< of wmma
    AsynchronousCopy,
    BulkCopy, ///< by the tensor memory accelerator
    MemoryBarrier, ///< an operation on an `mbarrier`
    DescriptorRead, ///< the tensor cores read shared memory themselves
    Unknown ///< it may touch memory
};

Effect effectOf(const Statement& statement);

/// An Access or a MatrixAccess.
struct PlainAccess {
    const Term* address = nullptr;
    std::span<const Term> stored; ///< the operand of a store or an atomic
    std::optional<Space> space; ///< nothing for a generic address
    Operation operation = Operation::Load;
    DataType type;
    int count = 1; ///< of that type
    int matrices = 0;

    int bytes() const { return matrices ? 16 : count * type.bytes; }
    /// How a value is held, also where it is not computed with.
    Scalar scalar() const { return type.scalar.value_or(ir::unsignedOfBytes(type.bytes)); }
};

/// Throws InputError.
PlainAccess plainAccessOf(const Statement& statement);
/// Nothing for a generic address.
std::optional<Space> spaceOf(const Statement& statement);
/// As the flat program has it: with the bias of its space.
Operand pointerTo(Thread& thread, const Term& address, std::optional<Space> space);

} // namespace coalescope::ptx
