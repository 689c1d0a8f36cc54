// Triton's layouts over threads. Each is built up bit by bit: a bit of the register's, lane's or warp's number doubles
// the tile along one axis, or holds a copy. What the shape has beyond that tile goes into more registers.

#include "model/frontends/layout/tritonattribute.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope::layout {

namespace {

constexpr std::size_t mostThreadAxes = 5;
constexpr auto inRegisters = &ThreadLayout::registerSteps;
constexpr auto inLanes = &ThreadLayout::laneSteps;
constexpr auto inWarps = &ThreadLayout::warpSteps;

bool isZero(const Extents& step)
{
    return std::all_of(step.begin(), step.end(), [](std::int64_t along) { return along == 0; });
}

class Spreader {
public:
    using Holders = std::vector<Extents> ThreadLayout::*;

    Spreader(const Attribute& attribute, std::size_t rank, Extents shape)
        : m_wanted(std::move(shape))
    {
        if (rank < 1 || rank > mostThreadAxes)
            attribute.refuse(fmt::format("a layout has from 1 to {} axes", mostThreadAxes));
        if (!m_wanted.empty() && m_wanted.size() != rank)
            attribute.refuse(fmt::format("this layout has {}, and the shape has {}", counted(rank, "axis", "axes"),
                                         m_wanted.size()));
        m_layout.shape.assign(rank, 1);
    }

    /// 1 where no shape is wanted.
    std::int64_t wantedAlong(std::int64_t axis) const { return m_wanted.empty() ? 1 : m_wanted[axis]; }

    void add(Holders holders, const Extents& step)
    {
        (m_layout.*holders).push_back(step);
        if (m_layout.registerSteps.size() + m_layout.laneSteps.size() + m_layout.warpSteps.size() > 20)
            throw InputError("a layout may have at most " + counted(mostTileElements, "register"));
        for (std::size_t axis = 0; axis < step.size(); ++axis)
            m_layout.shape[axis]
                = std::max(m_layout.shape[axis],
                           static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(step[axis]) + 1)));
    }

    /// Makes the tile `count` times as long.
    void spread(Holders holders, std::int64_t axis, std::int64_t count)
    {
        for (; count > 1; count /= 2) {
            Extents step(m_layout.shape.size());
            step[axis] = m_layout.shape[axis];
            add(holders, step);
        }
    }

    /// Along each axis in turn. Along `copied`, the holders all get the same elements.
    void spread(Holders holders, const Extents& order, const Extents& counts, std::int64_t copied = -1)
    {
        for (const std::int64_t axis : order) {
            for (std::int64_t copies = axis == copied ? counts[axis] : 1; copies > 1; copies /= 2)
                add(holders, Extents(counts.size()));
            spread(holders, axis, axis == copied ? 1 : counts[axis]);
        }
    }

    /// More registers, until the tile is as long as the shape.
    void fill(std::int64_t axis) { spread(inRegisters, axis, wantedAlong(axis) / m_layout.shape[axis]); }

    ThreadLayout fitted(const Extents& order) &&
    {
        for (const std::int64_t axis : order)
            fill(axis);
        if (!m_wanted.empty())
            m_layout.shape = m_wanted;
        for (const Holders holders : {inRegisters, inLanes, inWarps}) {
            for (Extents& step : m_layout.*holders)
                std::transform(step.begin(), step.end(), m_layout.shape.begin(), step.begin(), std::modulus<>());
        }
        return std::move(m_layout);
    }

private:
    Extents m_wanted;
    ThreadLayout m_layout;
};

/// The axes of a matrix, after that of a batch if there is one.
struct MatrixAxes {
    explicit MatrixAxes(const Attribute& instruction)
        : warps(instruction["warpsPerCTA"].powersOfTwo(
              std::clamp<std::size_t>(instruction["warpsPerCTA"].items.size(), 2, 3)))
        , rowMajor(rowMajorOrder(warps.size()))
        , columnMajor(rowMajor)
    {
        std::swap(columnMajor[0], columnMajor[1]);
    }

    std::int64_t rows() const { return rowMajor[1]; }
    std::int64_t columns() const { return rowMajor[0]; }

    Extents warps;
    Extents rowMajor;
    Extents columnMajor;
};

ThreadLayout blocked(const Attribute& attribute, const Extents& shape)
{
    attribute.allowOnly("sizePerThread threadsPerWarp warpsPerCTA order");
    const std::size_t rank = attribute["order"].items.size();
    Spreader spreader(attribute, rank, shape);
    const Extents order = attribute["order"].order(rank);
    spreader.spread(inRegisters, order, attribute["sizePerThread"].powersOfTwo(rank));
    spreader.spread(inLanes, order, attribute["threadsPerWarp"].powersOfTwo(rank));
    spreader.spread(inWarps, order, attribute["warpsPerCTA"].powersOfTwo(rank));
    return std::move(spreader).fitted(order);
}

ThreadLayout slice(const Attribute& attribute, Extents shape)
{
    attribute.allowOnly("dim parent");
    const std::int64_t axis = attribute["dim"].number;
    if (shape.empty())
        checkElements(shape);
    if (axis < 0 || axis > std::ssize(shape))
        attribute["dim"].refuse("the parent has no such axis");
    shape.insert(shape.begin() + axis, 1);
    std::optional<ThreadLayout> layout = threadLayoutOf(attribute["parent"], shape);
    if (!layout)
        attribute["parent"].refuse("a slice of this layout is not read here");
    layout->shape.erase(layout->shape.begin() + axis);
    for (const auto holders : {inRegisters, inLanes, inWarps}) {
        for (Extents& step : (*layout).*holders)
            step.erase(step.begin() + axis);
    }
    std::erase_if(layout->registerSteps, isZero);
    return *layout;
}

Extents stepOf(const Attribute& list, std::size_t rank)
{
    Extents step;
    for (const auto& along : list.items) {
        if (along->number < 0 || along->number > mostTileElements)
            along->refuse("this is out of range");
        step.push_back(along->number);
    }
    if (step.size() != rank)
        list.refuse("this must list " + counted(rank, "number"));
    return step;
}

ThreadLayout linear(const Attribute& attribute, const Extents& shape)
{
    attribute.allowOnly("register lane warp");
    if (attribute["lane"].items.empty())
        attribute["lane"].refuse("this must have a step for each bit of a lane's number");
    const std::size_t rank = attribute["lane"].items.front()->items.size();
    Spreader spreader(attribute, rank, shape);
    // More registers go along the axes that the first ones take.
    Extents order;
    for (const auto& [key, holders] : {std::pair("register", inRegisters), {"lane", inLanes}, {"warp", inWarps}}) {
        for (const auto& list : attribute[key].items) {
            const Extents step = stepOf(*list, rank);
            const auto axis
                = std::find_if(step.begin(), step.end(), [](std::int64_t along) { return along != 0; }) - step.begin();
            const bool isRegister = holders == inRegisters && !isZero(step);
            if (isRegister)
                order.push_back(axis);
            if (!isRegister || shape.empty() || step[axis] < shape[axis])
                spreader.add(holders, step);
        }
    }
    const Extents others = rowMajorOrder(rank);
    order.insert(order.end(), others.begin(), others.end());
    return std::move(spreader).fitted(order);
}

/// One warp's part of an mma: four lanes side by side along `inner`, with `together` elements each, and eight such
/// rows.
void spreadFragment(Spreader& spreader, const Extents& order, std::int64_t together, std::int64_t inner,
                    std::int64_t outer)
{
    spreader.spread(inRegisters, order[0], together);
    spreader.spread(inLanes, order[0], 4);
    spreader.spread(inLanes, order[1], 8);
    spreader.spread(inRegisters, order[1], outer / 8);
    spreader.spread(inRegisters, order[0], inner / (4 * together));
}

/// Throws unless it is of `mma` or `wgmma`.
bool isWarpGroup(const Attribute& instruction)
{
    instruction.allowOnly("versionMajor versionMinor warpsPerCTA instrShape");
    const Attribute& version = instruction["versionMajor"];
    if (version.number != 2 && version.number != 3)
        version.refuse("versions 2 and 3 of nvidia_mma are read");
    return version.number == 3;
}

ThreadLayout nvidiaResult(const Attribute& attribute, const Extents& shape)
{
    const MatrixAxes axes(attribute);
    const bool isGroup = isWarpGroup(attribute);
    const Extents sizes = attribute["instrShape"].powersOfTwo(isGroup ? 3 : axes.warps.size());
    const std::int64_t first = isGroup ? 0 : axes.rows();
    Spreader spreader(attribute, axes.warps.size(), shape);
    spreadFragment(spreader, axes.rowMajor, 2, sizes[first + 1], sizes[first]);
    spreader.spread(inWarps, isGroup ? axes.columnMajor : axes.rowMajor, axes.warps);
    return std::move(spreader).fitted(axes.rowMajor);
}

ThreadLayout nvidiaOperand(const Attribute& attribute, bool isFirst, const Extents& shape)
{
    const MatrixAxes axes(attribute["parent"]);
    const Extents& order = isFirst ? axes.rowMajor : axes.columnMajor;
    const std::int64_t together = attribute["kWidth"].powerOfTwo();
    Spreader spreader(attribute, axes.warps.size(), shape);
    spreadFragment(spreader, order, together, 8 * together, isFirst ? 16 : 8);
    spreader.spread(inWarps, isWarpGroup(attribute["parent"]) ? axes.columnMajor : axes.rowMajor, axes.warps, order[0]);
    return std::move(spreader).fitted(order);
}

constexpr std::int64_t amdLanes = 64;

/// The side of the square that one MFMA computes.
std::int64_t sideOfMfma(const Attribute& instruction)
{
    instruction.allowOnly("version versionMajor versionMinor warpsPerCTA instrShape isTransposed elementBitWidth");
    const Attribute& list = instruction["instrShape"];
    const Extents sizes = list.powersOfTwo(std::clamp<std::size_t>(list.items.size(), 2, 3));
    if (sizes[0] != sizes[1] || (sizes[0] != 16 && sizes[0] != 32))
        list.refuse("the MFMA shapes 16 × 16 and 32 × 32 are read");
    return sizes[0];
}

ThreadLayout amdResult(const Attribute& attribute, const Extents& shape)
{
    const MatrixAxes axes(attribute);
    const std::int64_t side = sideOfMfma(attribute);
    const std::int64_t together = attribute.numberOr("elementBitWidth", 32) == 64 ? 1 : 4;
    const Extents& order = attribute.numberOr("isTransposed", 0) ? axes.rowMajor : axes.columnMajor;
    Spreader spreader(attribute, axes.warps.size(), shape);
    spreader.spread(inRegisters, order[0], together);
    spreader.spread(inLanes, order[1], side);
    spreader.spread(inLanes, order[0], amdLanes / side);
    spreader.spread(inRegisters, order[0], side * side / (amdLanes * together));
    spreader.spread(inWarps, axes.rowMajor, axes.warps);
    return std::move(spreader).fitted(axes.rowMajor);
}

ThreadLayout amdOperand(const Attribute& attribute, bool isFirst, const Extents& shape)
{
    const MatrixAxes axes(attribute["parent"]);
    const std::int64_t side = sideOfMfma(attribute["parent"]);
    const Extents& order = isFirst ? axes.rowMajor : axes.columnMajor;
    Spreader spreader(attribute, axes.warps.size(), shape);
    spreader.spread(inRegisters, order[0], attribute["kWidth"].powerOfTwo());
    spreader.spread(inLanes, order[1], side);
    spreader.spread(inLanes, order[0], amdLanes / side);
    spreader.spread(inWarps, axes.rowMajor, axes.warps, order[0]);
    return std::move(spreader).fitted(order);
}

/// Without tensor cores, each thread holds all of K.
ThreadLayout plainOperand(const Attribute& attribute, bool isFirst, const Extents& shape)
{
    const Attribute& parent = attribute["parent"];
    const std::size_t rank = std::max<std::size_t>(parent["order"].items.size(), 2);
    Spreader spreader(attribute, rank, shape);
    const Extents order = parent["order"].order(rank);
    const auto along = static_cast<std::int64_t>(rank) - (isFirst ? 1 : 2);
    Extents own = parent["sizePerThread"].powersOfTwo(rank);
    own[along] = spreader.wantedAlong(along);
    spreader.spread(inRegisters, order, own);
    spreader.spread(inLanes, order, parent["threadsPerWarp"].powersOfTwo(rank), along);
    spreader.spread(inWarps, order, parent["warpsPerCTA"].powersOfTwo(rank), along);
    return std::move(spreader).fitted(order);
}

ThreadLayout operand(const Attribute& attribute, const Extents& shape)
{
    attribute.allowOnly("opIdx parent kWidth");
    const Attribute& index = attribute["opIdx"];
    if (index.number != 0 && index.number != 1)
        index.refuse("an operand is 0 or 1");
    const std::string_view parent = attribute["parent"].word.text;
    if (parent == "nvidia_mma")
        return nvidiaOperand(attribute, index.number == 0, shape);
    if (parent == "amd_mfma")
        return amdOperand(attribute, index.number == 0, shape);
    if (parent != "blocked")
        attribute["parent"].refuse("an operand of this layout is not read here");
    return plainOperand(attribute, index.number == 0, shape);
}

} // namespace

std::optional<ThreadLayout> threadLayoutOf(const Attribute& attribute, const Extents& shape)
{
    const std::string_view name = attribute.word.text;
    if (!isOneOf(name, "blocked slice linear nvidia_mma amd_mfma dot_op"))
        return std::nullopt;
    for (const std::int64_t side : shape) {
        if (!std::has_single_bit(static_cast<std::uint64_t>(side)))
            attribute.refuse(fmt::format("each side of a Triton tensor is a power of two, and {} is not", side));
    }
    if (name == "blocked")
        return blocked(attribute, shape);
    if (name == "slice")
        return slice(attribute, shape);
    if (name == "linear")
        return linear(attribute, shape);
    if (name == "dot_op")
        return operand(attribute, shape);
    return name == "amd_mfma" ? amdResult(attribute, shape) : nvidiaResult(attribute, shape);
}

} // namespace coalescope::layout
