#include "model/frontends/cuda/library/cudalibrary.h"

#include "model/frontends/cuda/library/inlineptx.h"
#include "model/frontends/cuda/library/intrinsic.h"
#include "model/frontends/cuda/library/namedconstants.h"

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace coalescope::cuda {

namespace {

struct CoordinateName {
    Coordinates::Vector vector;
    std::string_view cuda;
    std::string_view hip; ///< before the axis
};

constexpr std::array coordinateNames{
    CoordinateName{Coordinates::Vector::ThreadIdx, "threadIdx", "hipThreadIdx_"},
    CoordinateName{Coordinates::Vector::BlockIdx, "blockIdx", "hipBlockIdx_"},
    CoordinateName{Coordinates::Vector::BlockDim, "blockDim", "hipBlockDim_"},
    CoordinateName{Coordinates::Vector::GridDim, "gridDim", "hipGridDim_"},
};

bool isNamed(const Intrinsic& intrinsic, std::string_view name)
{
    const std::string_view names = intrinsic.names;
    for (std::size_t star = names.find('*'); star != std::string_view::npos; star = names.find('*', star + 1)) {
        const std::size_t begin = names.rfind(' ', star) + 1;
        if (name.starts_with(names.substr(begin, star - begin)))
            return true;
    }
    return isOneOf(name, names);
}

class CudaLibrary final : public Library {
public:
    explicit CudaLibrary(Lowering& lowering)
        : m_lowering(lowering)
        , m_types(lowering.compilation.types)
        , m_state{Coordinates(lowering)}
    {
    }

    std::optional<Value> value(const Node& name) override
    {
        for (const auto& [vector, cuda, hip] : coordinateNames) {
            if (name.text == cuda)
                return m_state.coordinates.whole(vector, name);
            if (name.text.starts_with(hip) && isOneOf(name.text.substr(hip.size()), "x y z"))
                return coordinate(vector, name.text.back());
        }
        if (name.text == "warpSize")
            return warpSize();
        if (isOneOf(name.text, "nullptr NULL"))
            return Value{m_types.pointerTo(m_types.none())};
        if (const auto known = constantNamed(name.text))
            return m_types.number(known->type, constant(known->bits));
        if (const auto holds = typeTrait(name))
            return m_types.number(Scalar::Bool, constant(*holds));
        return std::nullopt;
    }

    Operand valueOf(const ThreadName& name) override
    {
        Coordinates& coordinates = m_state.coordinates;
        if (name.meaning == ThreadName::Meaning::Lane)
            return coordinates.lane();
        if (name.meaning == ThreadName::Meaning::Warp)
            return m_lowering.builder.compute(Op::Div, Scalar::U32, coordinates.threadRank(),
                                              constant(m_lowering.compilation.gpu.warpSize));
        return coordinates.along(Coordinates::Vector::ThreadIdx, static_cast<int>(name.meaning));
    }

    std::optional<Value> member(MemberNode member) override
    {
        const Node& object = member.object();
        const std::string_view axis = member.member().name();
        for (const CoordinateName& name : coordinateNames) {
            if (object.is(Syntax::Name) && object.text == name.cuda && isOneOf(axis, "x y z")
                && !m_lowering.names.lookUp(object))
                return coordinate(name.vector, axis.front());
        }
        return std::nullopt;
    }

    std::optional<Value> callFunction(CallNode call, const Values& arguments) override
    {
        for (const auto family :
             {warpIntrinsics, memoryIntrinsics, atomicIntrinsics, integerIntrinsics, fragmentIntrinsics, copyIntrinsics,
              openClIntrinsics, mathIntrinsics, groupIntrinsics}) {
            if (const auto result = callFrom(family(), call, arguments))
                return result;
        }
        return std::nullopt;
    }

    std::optional<Value> callMethod(CallNode call, const Values& arguments) override
    {
        if (arguments.front().type->isGroup())
            return callFrom(groupIntrinsics(), call, arguments);
        return callFrom(copyIntrinsics(), call, arguments);
    }

    void assembly(AsmNode statement) override { lowerInlinePtx(m_lowering, m_state.coordinates, statement); }

private:
    std::optional<Value> callFrom(std::span<const Intrinsic> family, CallNode node, const Values& arguments)
    {
        const IntrinsicCall call{m_lowering, m_state, node, node.calledName().text, arguments};
        for (const Intrinsic& intrinsic : family) {
            if (arguments.size() < intrinsic.arity.least || arguments.size() > intrinsic.arity.most
                || !isNamed(intrinsic, call.name))
                continue;
            if (const auto result = intrinsic.lower(call))
                return result;
        }
        return std::nullopt;
    }

    Value coordinate(Coordinates::Vector vector, char axis)
    {
        return m_types.number(Scalar::U32, m_state.coordinates.along(vector, axis - 'x'));
    }

    Value warpSize()
    {
        // To nvcc it is a variable, which keeps a loop over it rolled. To HIP it is a constant.
        const Architecture& gpu = m_lowering.compilation.gpu;
        const bool isConstant = m_lowering.constants.areWanted() || !gpu.cudaArch || m_lowering.mode == Mode::Host;
        return m_types.number(
            Scalar::I32, isConstant ? constant(gpu.warpSize) : m_lowering.builder.atStart(Op::Given, gpu.warpSize));
    }

    /// `std::is_same<A, B>::value` and its kin.
    std::optional<bool> typeTrait(const Node& name)
    {
        const Node& trait = name.text == "value" && name.qualifier ? *name.qualifier : name;
        const Nodes given = templateArgumentsOf(trait);
        const auto typeAt = [&](std::size_t index) { return m_lowering.typeResolver.typeOf(*given[index]); };
        if (given.size() == 2 && isOneOf(trait.text, "is_same is_same_v")) {
            const Type* first = typeAt(0);
            return first == typeAt(1);
        }
        if (given.size() == 1 && isOneOf(trait.text, "is_integral is_integral_v"))
            return typeAt(0)->isInteger();
        if (given.size() == 1 && isOneOf(trait.text, "is_floating_point is_floating_point_v"))
            return isFloat(typeAt(0)->scalar);
        return std::nullopt;
    }

    Lowering& m_lowering;
    TypeTable& m_types;
    LibraryState m_state;
};

} // namespace

std::unique_ptr<Library> makeCudaLibrary(Lowering& lowering)
{
    return std::make_unique<CudaLibrary>(lowering);
}

} // namespace coalescope::cuda
