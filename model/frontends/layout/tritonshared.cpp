// Triton's layouts of shared memory. Each turns out to be strides and at most one swizzle.

#include "model/frontends/layout/cutealgebra.h"
#include "model/frontends/layout/tritonattribute.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

namespace coalescope::layout {

namespace {

int bitsOfSize(std::int64_t powerOfTwo)
{
    return std::countr_zero(static_cast<std::uint64_t>(powerOfTwo));
}

/// The axes that the layout itself orders. Any before them count buffers, which follow one another.
std::size_t orderedAxes(const Attribute& order, const Extents& shape)
{
    checkElements(shape);
    const std::size_t rank = std::clamp<std::size_t>(order.items.size(), 1, shape.size());
    for (const std::int64_t side : std::span(shape).last(rank)) {
        if (!std::has_single_bit(static_cast<std::uint64_t>(side)))
            throw InputError(fmt::format("each side of a Triton tensor is a power of two, and {} is not", side));
    }
    return rank;
}

Extents orderWithBuffers(const Attribute& order, const Extents& shape)
{
    Extents axes = order.order(orderedAxes(order, shape));
    const Extents buffers = rowMajorOrder(shape.size() - axes.size());
    for (std::int64_t& axis : axes)
        axis += std::ssize(buffers);
    axes.insert(axes.end(), buffers.begin(), buffers.end());
    return axes;
}

/// `column ^= row / perPhase % maxPhase * vec`, wrapped within the row.
Layout swizzledShared(const Attribute& attribute, const LayoutContext& context)
{
    attribute.allowOnly("vec perPhase maxPhase order hasLeadingOffset");
    if (attribute.numberOr("hasLeadingOffset", 0))
        attribute["hasLeadingOffset"].refuse("write this layout as nvmma_shared, as Triton now does");
    const Extents order = orderWithBuffers(attribute["order"], context.shape);
    TileLayout tile = denseLayout(context.shape, order);
    const int vector = bitsOfSize(attribute["vec"].powerOfTwo());
    const int perPhase = bitsOfSize(attribute["perPhase"].powerOfTwo());
    const int phases = bitsOfSize(attribute["maxPhase"].powerOfTwo());
    const int pieces = bitsOfSize(context.shape[order[0]]) - vector;
    const int rows = attribute["order"].items.size() > 1 ? bitsOfSize(context.shape[order[1]]) : 0;
    if (const int bits = std::min({phases, pieces, rows - perPhase}); bits > 0)
        tile.swizzles = {{bits, vector, pieces + perPhase}};
    return {tile, {}, context.elementBytes};
}

/// The tensor is cut into TMA's boxes, which are as wide as the swizzle and at most 256 long.
Layout matrixShared(const Attribute& attribute, const LayoutContext& context)
{
    constexpr std::int64_t longestBox = 256;
    attribute.allowOnly("swizzlingByteWidth transposed elementBitWidth fp4Padded rank");
    if (attribute.numberOr("fp4Padded", 0))
        attribute["fp4Padded"].refuse("padded 4-bit elements are not supported");
    const int bytes = bytesOfBits(attribute["elementBitWidth"].number);
    const std::int64_t span = attribute["swizzlingByteWidth"].number;
    const Extents& shape = context.shape;
    checkElements(shape);
    // Without a swizzle, Triton stores a transposed tensor by rows all the same.
    const bool isTransposed = attribute.numberOr("transposed", 0) && shape.size() > 1 && span != 0;
    Extents order = rowMajorOrder(shape.size());
    if (isTransposed)
        std::swap(order[0], order[1]);

    Extents box;
    for (const std::int64_t side : shape)
        box.push_back(std::min(side, longestBox));
    if (span != 0)
        box[order[0]] = (std::int64_t{16} << swizzleOfSpan(span).bits) / bytes;
    TileLayout tile = denseLayout(box, order);
    std::int64_t stride = tile.size();
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] % box[axis])
            throw InputError(fmt::format("a side of {} is no multiple of this layout's box, which is {} long there",
                                         shape[axis], box[axis]));
        if (shape[axis] > box[axis])
            tile.axes[axis].push_back({shape[axis] / box[axis], stride});
        stride *= shape[axis] / box[axis];
    }
    if (span != 0)
        tile.swizzles = {inElements(swizzleOfSpan(span), bytes)};
    tile.swizzlesBytes = true;
    return {tile, {}, bytes};
}

/// So many elements are left free after each interval.
Layout paddedShared(const Attribute& attribute, const LayoutContext& context)
{
    attribute.allowOnly("order shape");
    const bool statesShape = attribute.fields.contains("shape");
    const Extents shape = statesShape ? attribute["shape"].powersOfTwo(attribute["order"].items.size()) : context.shape;
    TileLayout tile = denseLayout(shape, orderWithBuffers(attribute["order"], shape));
    const auto padded = [&](std::int64_t offset) {
        std::int64_t result = offset;
        for (std::size_t i = 0; i < attribute.items.size(); i += 2)
            result += offset / attribute.items[i]->powerOfTwo() * attribute.items[i + 1]->powerOfTwo();
        return checkedProduct(result, 1);
    };
    for (Axis& axis : tile.axes) {
        const Mode whole = axis.front();
        if (!std::has_single_bit(static_cast<std::uint64_t>(whole.size)))
            throw InputError("give the shape of one buffer");
        // Every bit of a coordinate moves the element by the same distance, whatever the others are.
        axis = {{1, padded(whole.stride)}};
        for (std::int64_t step = 1; step < whole.size; step *= 2) {
            if (const std::int64_t stride = padded(step * whole.stride);
                stride == axis.back().size * axis.back().stride)
                axis.back().size *= 2;
            else
                axis.push_back({2, stride});
        }
    }
    return {tile, {}, context.elementBytes, statesShape};
}

} // namespace

std::optional<Layout> sharedLayoutOf(const Attribute& attribute, const LayoutContext& context)
{
    if (isOneOf(attribute.word.text, "swizzled_shared shared"))
        return swizzledShared(attribute, context);
    if (attribute.word.text == "nvmma_shared")
        return matrixShared(attribute, context);
    if (attribute.word.text == "padded_shared")
        return paddedShared(attribute, context);
    return std::nullopt;
}

} // namespace coalescope::layout
