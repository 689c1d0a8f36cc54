#include "model/inputs/tile/tileedits.h"

#include "model/frontends/layout/readlayout.h"
#include "model/frontends/layout/writelayout.h"

#include <utility>

namespace coalescope {

namespace {

std::optional<Layout> readIfPossible(const TileInput& input)
{
    try {
        Layout read = readLayout(input.layout, {elementTypeNamed(input.type).bytes, input.shape, input.base});
        return read.tile ? std::optional(std::move(read)) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace

std::optional<TileLayout> layoutOf(const TileInput& input)
{
    const std::optional<Layout> read = readIfPossible(input);
    return read ? read->tile : std::nullopt;
}

TileInput withLayout(TileInput input, const TileLayout& layout)
{
    // The old text may have been what stated the element.
    if (const auto read = readIfPossible(input); read && read->elementBytes != elementTypeNamed(input.type).bytes)
        input.type = typeOfBytes(read->elementBytes);
    input.layout = printedLayout(layout);
    input.base = layout.start * elementTypeNamed(input.type).bytes;
    return input;
}

void changePlainly(TileInput& input, const std::function<void(PlainLayout&)>& change)
{
    std::optional<TileLayout> layout = layoutOf(input);
    if (!layout)
        return;
    PlainLayout before = nearestPlain(*layout);
    PlainLayout after = before;
    change(after);
    before.swizzles = layout->swizzles = after.swizzles;
    if (after != before)
        layout->axes = after.layout().axes;
    input = withLayout(input, *layout);
}

void setTileShape(TileInput& input, const Extents& shape)
{
    input.shape = shape;
    if (const auto read = readIfPossible(input); !read || !read->statesShape)
        return;
    changePlainly(input, [&](PlainLayout& plain) {
        plain.rows = shape.size() > 1 ? shape[shape.size() - 2] : 1;
        plain.columns = shape.back();
    });
}

} // namespace coalescope
