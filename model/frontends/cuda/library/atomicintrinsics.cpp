// Atomics cost what their opcode does, and nvcc picks that by the type, the value and whether the result is used.
// docs/kernels.md has the rule, which was measured on an H100.

#include "model/frontends/cuda/library/intrinsic.h"
#include "model/frontends/ptx/semantics/atomicrules.h"

#include <fmt/format.h>

#include <array>
#include <span>

namespace coalescope::cuda {

namespace {

using ptx::AtomicUse;
using AtomicFamily = AtomicUse::Family;

/// For a proof. Only updates that give the same in any order are followed.
void keepUpdate(const IntrinsicCall& call, const Value& place, const Value& value, Operand unknown)
{
    constexpr std::array<std::pair<std::string_view, Op>, 7> updates{{{"Add", Op::Add},
                                                                      {"Sub", Op::Add},
                                                                      {"Min", Op::Min},
                                                                      {"Max", Op::Max},
                                                                      {"And", Op::And},
                                                                      {"Or", Op::Or},
                                                                      {"Xor", Op::Xor}}};
    Dataflow& dataflow = call.lowering.dataflow;
    const auto update = std::find_if(updates.begin(), updates.end(),
                                     [&](const auto& each) { return holdsText(call.name, each.first); });
    if (update == updates.end() || !place.type->isNumber() || place.type->isSmallFloat) {
        for (const Leaf& leaf : place.type->leaves())
            call.lowering.places.put(place, leaf, unknown);
        return;
    }
    const Scalar type = place.type->scalar;
    const Operand operand = call.converted(value, place.type).operand;
    dataflow.update(update->second, place.operand, type,
                    update->first == "Sub" ? call.compute(Op::Sub, type, {}, operand) : operand, call.node.span());
}

template <AtomicFamily Family>
IntrinsicResult atomic(const IntrinsicCall& call)
{
    Lowering& lowering = call.lowering;
    const Value place = pointee(call);
    const Value value = call.argument(1);
    for (std::size_t i = 2; i < call.arguments.size(); ++i)
        call.argument(i);

    // Subtracting 1 is an add, but not of 1.
    const bool subtracts = call.name.starts_with("atomicSub");
    const AtomicUse use{Family,
                        static_cast<int>(place.type->bytes),
                        place.type->isInteger(),
                        subtracts && value.operand.is(1) ? constant(-1) : value.operand,
                        !lowering.statements.discards(call.node),
                        lowering.accesses.isIn(Space::Shared, place)};
    if (isLoopOfSwaps(use, call.gpu()) && lowering.mode == Mode::Kernel) {
        lowering.reporter.warn(Diagnostic::Kind::Optimised, call.node, ptx::swapLoopWarning(place.type->name));
    }
    lowering.accesses.request(place,
                              {.operation = Operation::Atomic,
                               .acting = actingLanesOf(use, call.gpu()),
                               .isSwapLoop = isLoopOfSwaps(use, call.gpu()) && call.gpu().cudaArch >= 700});
    const Operand why = call.unknownResult();
    if (lowering.dataflow.isKept())
        keepUpdate(call, place, value, why);
    lowering.places.clobber(place.operand, why);
    return lowering.places.unknownValue(place.type, call.node, why);
}

} // namespace

std::span<const Intrinsic> atomicIntrinsics()
{
    using enum AtomicFamily;
    // The endings are `_block` and `_system`.
    static constexpr std::array table{
        Intrinsic{"atomicAdd atomicAdd_* atomicSub atomicSub_* unsafeAtomicAdd unsafeAtomicAdd_*", atLeast(2),
                  atomic<Add>},
        Intrinsic{"atomicMin atomicMin_* atomicMax atomicMax_*", atLeast(2), atomic<Combine>},
        Intrinsic{"atomicAnd atomicAnd_* atomicOr atomicOr_* atomicXor atomicXor_*", atLeast(2), atomic<Combine>},
        Intrinsic{"atomicExch atomicExch_* atomicCAS atomicCAS_*", atLeast(2), atomic<Other>},
        Intrinsic{"atomicInc atomicInc_* atomicDec atomicDec_*", atLeast(2), atomic<Other>},
    };
    return table;
}

} // namespace coalescope::cuda
