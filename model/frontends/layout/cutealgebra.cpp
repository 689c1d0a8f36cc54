#include "model/frontends/layout/cutealgebra.h"

#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace coalescope::layout {

namespace {

constexpr std::size_t mostModes = 64;
constexpr int deepestTuple = 16;

int depthOf(const Modes& modes)
{
    int depth = 0;
    for (const Modes& part : modes.parts)
        depth = std::max(depth, depthOf(part) + 1);
    return depth;
}

std::int64_t dividedUp(std::int64_t a, std::int64_t b)
{
    return (a + b - 1) / b;
}

Modes modesOf(const Axis& axis)
{
    std::vector<Modes> parts;
    for (const Mode& mode : axis)
        parts.push_back({mode});
    if (parts.size() > 1)
        return tupleOf(std::move(parts));
    return parts.empty() ? Modes() : parts.front();
}

void giveStrides(Modes& shape, std::int64_t& next, bool fromLast)
{
    if (!shape.isTuple()) {
        shape.mode.stride = shape.mode.size == 1 ? 0 : next;
        next = checkedProduct(next, shape.size());
    }
    for (std::size_t i = 0; i < shape.parts.size(); ++i)
        giveStrides(shape.parts[fromLast ? shape.parts.size() - 1 - i : i], next, fromLast);
}

void collectRanks(Modes& shape, const Modes& order, std::multimap<std::int64_t, Modes*>& ranked)
{
    if (!order.isTuple()) {
        ranked.emplace(order.mode.size, &shape);
        return;
    }
    if (shape.parts.size() != order.parts.size())
        throw InputError("the order must have a number for each part of the shape");
    for (std::size_t i = 0; i < shape.parts.size(); ++i)
        collectRanks(shape.parts[i], order.parts[i], ranked);
}

/// `inner.size` steps of `inner.stride` through the modes of `outer`, the last of which has no end.
Modes composedMode(const Axis& outer, Mode inner)
{
    if (inner.stride == 0)
        return {inner};
    if (inner.stride < 0 && outer.size() > 1)
        throw InputError("a layout with a negative stride cannot be composed");
    Axis result;
    for (const Mode& mode : std::span(outer).first(outer.size() - 1)) {
        const std::int64_t taken = std::min(dividedUp(mode.size, inner.stride), inner.size);
        const bool goesOn = taken < inner.size;
        if (inner.size % taken || (goesOn && mode.size % inner.stride && inner.stride % mode.size))
            throw InputError("these layouts cannot be composed: their sizes and strides do not divide one another");
        if (taken > 1)
            result.push_back({taken, checkedProduct(inner.stride, mode.stride)});
        inner = {inner.size / taken, dividedUp(inner.stride, mode.size)};
    }
    if (inner.size > 1)
        result.push_back({inner.size, checkedProduct(inner.stride, outer.back().stride)});
    return modesOf(result);
}

/// The layout that fills the gaps of another, and goes on up to `size`.
Modes complementOf(const Modes& layout, std::int64_t size)
{
    Axis modes = layout.flat();
    std::erase_if(modes, [](const Mode& mode) { return mode.size == 1 || mode.stride == 0; });
    std::sort(modes.begin(), modes.end(), [](const Mode& a, const Mode& b) { return a.stride < b.stride; });
    Axis gaps;
    std::int64_t reached = 1;
    for (const Mode& mode : modes) {
        if (mode.stride < reached)
            throw InputError("a layout whose elements overlap, or that runs backwards, cannot be repeated");
        gaps.push_back({mode.stride / reached, reached});
        reached = checkedProduct(mode.size, mode.stride);
    }
    gaps.push_back({dividedUp(size, reached), reached});
    return coalesced(modesOf(gaps));
}

std::vector<Modes> withRank(const Modes& layout, std::size_t rank)
{
    std::vector<Modes> parts = layout.topLevel();
    parts.resize(rank);
    return parts;
}

} // namespace

Axis Modes::flat() const
{
    if (!isTuple())
        return {mode};
    Axis all;
    for (const Modes& part : parts) {
        const Axis own = part.flat();
        all.insert(all.end(), own.begin(), own.end());
    }
    return all;
}

std::int64_t Modes::size() const
{
    std::int64_t product = 1;
    for (const Mode& each : flat()) {
        if (each.size < 1)
            throw InputError(fmt::format("each size of a shape must be at least 1, and one is {}", each.size));
        product = checkedProduct(product, each.size);
    }
    return product;
}

Modes tupleOf(std::vector<Modes> parts)
{
    if (parts.empty())
        throw InputError("a shape or stride cannot be empty");
    Modes tuple{{}, std::move(parts)};
    if (tuple.flat().size() > mostModes || depthOf(tuple) > deepestTuple)
        throw InputError(fmt::format("a layout may have at most {} modes, nested {} deep", mostModes, deepestTuple));
    return tuple;
}

std::int64_t checkedProduct(std::int64_t a, std::int64_t b)
{
    constexpr std::int64_t largest = std::int64_t{1} << 36;
    if (a != 0 && std::abs(b) > largest / std::abs(a))
        throw InputError("this layout reaches past the limit of " + counted(largest, "element"));
    return a * b;
}

Modes withStrides(Modes shape, const Modes& strides)
{
    if (shape.parts.size() != strides.parts.size()) {
        const auto form
            = [](const Modes& modes) { return modes.isTuple() ? counted(modes.parts.size(), "part") : "one number"; };
        throw InputError(fmt::format("the shape has {} where the stride has {}", form(shape), form(strides)));
    }
    shape.mode.stride = strides.mode.size;
    checkedProduct(shape.size(), 1);
    checkedProduct(shape.mode.size, shape.mode.stride);
    for (std::size_t i = 0; i < shape.parts.size(); ++i)
        shape.parts[i] = withStrides(shape.parts[i], strides.parts[i]);
    return shape;
}

Modes compact(Modes shape, bool fromLast)
{
    std::int64_t next = 1;
    giveStrides(shape, next, fromLast);
    return shape;
}

Modes ordered(Modes shape, const Modes& order)
{
    std::multimap<std::int64_t, Modes*> ranked;
    collectRanks(shape, order, ranked);
    std::int64_t next = 1;
    for (const auto& [rank, part] : ranked)
        giveStrides(*part, next, false);
    return shape;
}

Modes flattened(const Modes& layout)
{
    return modesOf(layout.flat());
}

Modes coalesced(const Modes& layout)
{
    Axis kept;
    for (const Mode& mode : layout.flat()) {
        if (!kept.empty() && checkedProduct(kept.back().size, kept.back().stride) == mode.stride)
            kept.back().size = checkedProduct(kept.back().size, mode.size);
        else if (mode.size > 1)
            kept.push_back(mode);
    }
    return modesOf(kept);
}

Modes composition(const Modes& outer, const Modes& inner)
{
    if (!inner.isTuple())
        return composedMode(coalesced(outer).flat(), inner.mode);
    std::vector<Modes> parts;
    parts.reserve(inner.parts.size());
    for (const Modes& part : inner.parts)
        parts.push_back(composition(outer, part));
    return tupleOf(std::move(parts));
}

Modes logicalProduct(const Modes& block, const Modes& pattern)
{
    std::int64_t reach = 1;
    for (const Mode& mode : pattern.flat())
        reach += std::abs(checkedProduct(mode.size - 1, mode.stride));
    return tupleOf({block, composition(complementOf(block, checkedProduct(block.size(), reach)), pattern)});
}

Modes blockedProduct(const Modes& block, const Modes& pattern, bool isRaked)
{
    const std::size_t rank = std::max(block.topLevel().size(), pattern.topLevel().size());
    const Modes product = logicalProduct(tupleOf(withRank(block, rank)), tupleOf(withRank(pattern, rank)));
    std::vector<Modes> axes;
    for (std::size_t i = 0; i < rank; ++i) {
        const Modes& within = product.parts.front().parts[i];
        const Modes& across = product.parts.back().parts[i];
        axes.push_back(isRaked ? tupleOf({across, within}) : tupleOf({within, across}));
    }
    return tupleOf(std::move(axes));
}

Modes repeatsToFill(const Modes& block, const Modes& shape)
{
    std::vector<Modes> repeats = shape.topLevel();
    if (block.topLevel().size() > repeats.size())
        throw InputError("the shape has fewer axes than the layout that is to fill it");
    const std::vector<Modes> sides = withRank(block, repeats.size());
    for (std::size_t i = 0; i < repeats.size(); ++i) {
        if (repeats[i].size() % sides[i].size())
            throw InputError(fmt::format("a block that is {} long does not divide a side of {}", sides[i].size(),
                                         repeats[i].size()));
        repeats[i] = {{repeats[i].size() / sides[i].size()}};
    }
    return tupleOf(std::move(repeats));
}

} // namespace coalescope::layout
