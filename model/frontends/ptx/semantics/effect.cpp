#include "model/frontends/ptx/semantics/effect.h"

#include "model/frontends/ptx/semantics/fragments.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

namespace {

/// Those that are known to work on registers alone, whether or not their results are computed.
constexpr std::string_view onRegisters
    = "abs activemask add addc and bfe bfi bfind bmsk brev clz cnot copysign cos createpolicy cvt cvta div dp2a dp4a "
      "elect "
      "ex2 fma fns getctarank isspacep istypep lg2 lop3 mad mad24 madc mapa match max min mma mov movmatrix mul mul24 "
      "nanosleep neg not or pmevent popc prmt rcp redux rem rsqrt sad selp set setmaxnreg setp shf shfl shl shr sin "
      "slct "
      "sqrt sub subc szext tanh testp vote xor brkpt nounroll prefetch prefetchu applypriority discard";

bool hasAddress(const Statement& statement)
{
    return std::ranges::any_of(statement.operands, [](const Term& term) { return term.is(Term::Kind::Address); });
}

Effect effectOfCopy(const Statement& statement)
{
    if (statement.has("commit_group wait_group wait_all mbarrier prefetch") && !statement.has("global"))
        return Effect::Fence;
    if (statement.has("bulk"))
        return statement.has("prefetch") ? Effect::Fence : Effect::BulkCopy;
    return statement.has("ca cg") ? Effect::AsynchronousCopy : Effect::Unknown;
}

} // namespace

Effect effectOf(const Statement& statement)
{
    const std::string_view name = statement.name();
    if (isOneOf(name, onRegisters))
        return Effect::None;
    if (isOneOf(name, "ld ldu st atom red")) {
        const bool isRemote = holdsText(statement.opcode, "::cluster");
        if (statement.has("param"))
            return Effect::None;
        return statement.has("async bulk") || isRemote || statement.types().empty() ? Effect::Unknown : Effect::Access;
    }
    if (isOneOf(name, "ldmatrix stmatrix"))
        return statement.has("m8n8") ? Effect::MatrixAccess : Effect::Unknown;
    if (isOneOf(name, "bar barrier"))
        return statement.has("arrive warp") ? Effect::Fence : Effect::Barrier;
    if (isOneOf(name, "membar fence griddepcontrol"))
        return Effect::Fence;
    if (name == "cp")
        return effectOfCopy(statement);
    if (name == "mbarrier")
        return Effect::MemoryBarrier;
    if (name == "wgmma")
        return statement.has("mma_async") ? Effect::DescriptorRead : Effect::Fence;
    if (name == "wmma" && hasAddress(statement))
        return fragmentOf(statement) ? Effect::FragmentAccess : Effect::Unknown;
    // AMD's assembly and the newest tensor cores reach memory without brackets.
    const bool mayReachMemory = hasAddress(statement) || isOneOf(name, "bra brx call tcgen05 alloca")
        || name.starts_with("ds_") || holdsAny(name, {"_load", "_store"});
    return mayReachMemory ? Effect::Unknown : Effect::None;
}

std::optional<Space> spaceOf(const Statement& statement)
{
    if (statement.has("shared"))
        return Space::Shared;
    if (statement.has("local"))
        return Space::Local;
    if (statement.has("const"))
        return Space::Constant;
    return statement.has("global") ? std::optional(Space::Global) : std::nullopt;
}

PlainAccess plainAccessOf(const Statement& statement)
{
    const std::string_view name = statement.name();
    const bool isAddressFirst = isOneOf(name, "st stmatrix red");
    const std::vector<DataType> types = statement.types();
    PlainAccess access{.address = &statement.operand(isAddressFirst ? 0 : 1),
                       .space = spaceOf(statement),
                       .count = statement.count('v')};
    if (!access.address->is(Term::Kind::Address) || types.empty())
        statement.fail(fmt::format("{} needs a type, and an address in brackets", name));
    access.type = types.back();
    if (!name.starts_with("ld")) {
        access.operation = name.starts_with("st") ? Operation::Store : Operation::Atomic;
        access.stored = statement.operand(isAddressFirst ? 1 : 2).members();
    }
    if (name.ends_with("matrix"))
        access.matrices = statement.count('x');
    return access;
}

Operand pointerTo(Thread& thread, const Term& address, std::optional<Space> space)
{
    if (space.value_or(Space::Global) == Space::Global)
        return thread.read(address, Scalar::I64);
    // An address in one of the small spaces has 32 bits, whatever register holds it.
    return thread.builder().compute(Op::Add, Scalar::I64, thread.read(address, Scalar::I32),
                                    constant(ir::biasOf(*space)));
}

} // namespace coalescope::ptx
