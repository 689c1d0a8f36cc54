// The functions of OpenCL C that are no other name for one of CUDA's. syntax/opencl.cpp has those.

#include "model/frontends/cuda/library/intrinsic.h"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace coalescope::cuda {

namespace {

using Axes = Coordinates::Vector;

/// `get_global_id(0)` and its kin.
IntrinsicResult workItemNumber(const IntrinsicCall& call)
{
    const Operand axis = call.argumentAs(0, Scalar::U32);
    if (!axis.isConstant() || axis.value > 2)
        return std::nullopt;
    const auto along = [&](Axes vector) { return call.state.coordinates.along(vector, static_cast<int>(axis.value)); };
    const std::string_view what = call.name.substr(std::string_view("get_").size());
    Operand number;
    if (what.starts_with("local"))
        number = along(what == "local_id" ? Axes::ThreadIdx : Axes::BlockDim);
    else if (what == "global_id")
        number = call.compute(Op::Add, Scalar::U64,
                              call.compute(Op::Mul, Scalar::U64, along(Axes::BlockIdx), along(Axes::BlockDim)),
                              along(Axes::ThreadIdx));
    else if (what == "global_size")
        number = call.compute(Op::Mul, Scalar::U64, along(Axes::GridDim), along(Axes::BlockDim));
    else if (what != "global_offset")
        number = along(what == "group_id" ? Axes::BlockIdx : Axes::GridDim);
    return call.number(Scalar::U64, number);
}

IntrinsicResult multiplyAndAdd(const IntrinsicCall& call)
{
    const Value first = call.argument(0);
    const Value product = call.lowering.operators.arithmetic("*", first, call.argument(1), call.node);
    return call.lowering.operators.arithmetic("+", product, call.argument(2), call.node);
}

/// `vload4(index, pointer)` and `vstore4(value, index, pointer)`. The pointer need only be aligned to an element, so
/// each element is an access.
IntrinsicResult moveVector(const IntrinsicCall& call)
{
    const bool stores = call.name.starts_with("vstore");
    const std::optional<std::int64_t> count = parseInteger(call.name.substr(stores ? 6 : 5));
    if (!count || call.arguments.size() != (stores ? 3U : 2U))
        return std::nullopt;
    Places& places = call.lowering.places;
    Value first = pointee(call, call.arguments.size() - 1);
    first.operand = call.lowering.builder.index(first.operand, call.argumentAs(stores ? 1 : 0, Scalar::I64),
                                                *count * first.type->bytes);
    const Type* type = call.types().vectorOf(first.type, *count);
    const Value vector = stores ? call.converted(call.arguments.front(), type) : places.temporary(type, call.node);
    for (const Field& field : type->fields) {
        const Value inMemory = places.part(first, field.type, field.offset);
        const Value inVector = places.part(vector, field.type, field.offset);
        places.store(stores ? inMemory : inVector, places.load(stores ? inVector : inMemory));
    }
    call.lowering.reporter.warn(
        Diagnostic::Kind::CompilerMayDiffer, call.node,
        fmt::format(
            "{} is counted an element at a time; a compiler that can prove the alignment moves the vector at once",
            call.name));
    return stores ? call.nothing() : vector;
}

} // namespace

std::span<const Intrinsic> openClIntrinsics()
{
    static constexpr std::array table{
        Intrinsic{
            "get_local_id get_local_size get_group_id get_num_groups get_global_id get_global_size get_global_offset",
            exactly(1), workItemNumber},
        Intrinsic{"mad24", exactly(3), multiplyAndAdd},
        Intrinsic{"vload* vstore*", {2, 3}, moveVector},
    };
    return table;
}

} // namespace coalescope::cuda
