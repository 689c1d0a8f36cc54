// The loads and stores of wmma.

#include "model/frontends/cuda/library/intrinsic.h"
#include "model/frontends/ptx/semantics/fragments.h"

#include <fmt/format.h>

#include <array>
#include <optional>
#include <span>
#include <string>

namespace coalescope::cuda {

namespace {

/// `load_matrix_sync(fragment, pointer, pitch)` and `store_matrix_sync(pointer, fragment, pitch, layout)`.
template <Operation Which>
IntrinsicResult moveFragment(const IntrinsicCall& call)
{
    Lowering& lowering = call.lowering;
    const std::size_t pointer = Which == Operation::Load ? 1 : 0;
    const Type& type = *call.arguments[1 - pointer].type;
    if (!type.fragment || lowering.mode != Mode::Kernel || lowering.dataflow.isKept())
        return std::nullopt;
    ptx::Fragment fragment = *type.fragment;
    if (call.arguments.size() > 3) {
        const Operand layout = call.argumentAs(3, Scalar::I32);
        if (!layout.isConstant())
            return std::nullopt;
        fragment.isRowMajor = layout.is(0);
    }
    if (const std::string doubt = ptx::doubtAboutFragments(call.gpu()); !doubt.empty())
        lowering.reporter.warn(Diagnostic::Kind::CompilerMayDiffer, call.node, doubt);

    const Value start = pointee(call, pointer);
    const bool hasMatrixLoads = !type.isMovedGenerically && lowering.accesses.isIn(Space::Shared, start)
        && call.gpu().supports({Space::Shared, Operation::Load, 16, 4});
    const Operand pitch = call.argumentAs(2, Scalar::U32);
    const std::string label
        = fmt::format("{}({})", call.name, lowering.reporter.label(*call.arguments[pointer].source));
    int number = 0;
    for (const ptx::FragmentPart& part :
         partsOf(fragment, lowering.builder, call.state.coordinates.lane(), pitch, hasMatrixLoads)) {
        const Value place
            = Places::lvalue(start.type, call.compute(Op::Add, Scalar::I64, start.operand, part.offset), call.node);
        lowering.accesses.request(place,
                                  {.operation = Which,
                                   .bytes = part.width,
                                   .matrices = part.matrices,
                                   .label = label,
                                   .firstPart = number++});
    }
    return call.nothing();
}

} // namespace

std::span<const Intrinsic> fragmentIntrinsics()
{
    static constexpr std::array table{
        Intrinsic{"load_matrix_sync", {3, 4}, moveFragment<Operation::Load>},
        Intrinsic{"store_matrix_sync", exactly(4), moveFragment<Operation::Store>},
    };
    return table;
}

} // namespace coalescope::cuda
