#include "model/frontends/layout/readlayout.h"

#include "model/frontends/layout/cutealgebra.h"
#include "model/frontends/layout/notations.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>
#include <span>
#include <vector>

namespace coalescope {

namespace layout {

Swizzle inElements(Swizzle onBytes, int elementBytes)
{
    if (onBytes.bits == 0)
        return {};
    if (!std::has_single_bit(static_cast<unsigned>(elementBytes)) || elementBytes > 1 << onBytes.base)
        throw InputError(fmt::format("{} on bytes would tear apart an element of {} B", onBytes.text(), elementBytes));
    onBytes.base -= std::countr_zero(static_cast<unsigned>(elementBytes));
    return onBytes;
}

Swizzle swizzleOfSpan(std::int64_t bytes)
{
    if (bytes != 32 && bytes != 64 && bytes != 128)
        throw InputError(fmt::format("a swizzle of the tensor copy engine spans 32, 64 or 128 bytes, not {}", bytes));
    return {std::countr_zero(static_cast<std::uint64_t>(bytes)) - 4, 4, 3};
}

int bytesOfBits(std::int64_t bits)
{
    if (bits < 8 || bits > 128 || !std::has_single_bit(static_cast<std::uint64_t>(bits)))
        throw InputError(fmt::format("elements of {} bits are not supported: state the layout in whole bytes", bits));
    return static_cast<int>(bits / 8);
}

std::int64_t elementsIn(std::int64_t bytes, int elementBytes)
{
    if (bytes % elementBytes)
        throw InputError(fmt::format("a tile of {} B elements cannot begin at byte {}", elementBytes, bytes));
    return bytes / elementBytes;
}

void checkElements(const Extents& shape)
{
    if (shape.empty())
        throw InputError("this notation does not state the tile's shape: give one, such as 64x64 (--shape)");
    if (std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, checkedProduct) > mostTileElements)
        throw LimitError("a tile may have at most " + counted(mostTileElements, "element"));
}

TileLayout denseLayout(const Extents& shape, const Extents& order)
{
    checkElements(shape);
    TileLayout dense{.axes = std::vector<Axis>(shape.size()), .isLastAxisFastest = true};
    std::int64_t stride = 1;
    for (const std::int64_t axis : order) {
        dense.axes[axis] = {{shape[axis], stride}};
        stride *= shape[axis];
    }
    return dense;
}

Extents rowMajorOrder(std::size_t rank)
{
    Extents order(rank);
    std::iota(order.rbegin(), order.rend(), 0);
    return order;
}

namespace {

/// The span of a TMA mode in bytes, from a name in lower case. Nothing for any other name.
std::optional<std::int64_t> spanOfTmaMode(std::string_view name)
{
    for (const std::string_view prefix : {"cu_tensor_map_", "tma_", "swizzle_", "sw"}) {
        if (name.starts_with(prefix))
            name.remove_prefix(prefix.size());
    }
    if (isOneOf(name, "none disable"))
        return 0;
    return parseInteger(name.starts_with('b') ? name.substr(1) : name.substr(0, name.size() - name.ends_with('b')));
}

bool startsTmaMode(const Cursor& cursor)
{
    const std::string name = lowered(cursor.peek().text);
    const bool isBareNumber = parseInteger(name).has_value();
    return isOneOf(name, "tma cutensormapswizzle smemswizzlebits") || name.starts_with("cu_tensor_map_swizzle")
        || (!isBareNumber && spanOfTmaMode(name) && cursor.peek(1).text != "=");
}

/// A row narrower than the swizzle takes its whole span, and the pattern follows the address and not the row.
Layout readTma(Cursor& cursor, const LayoutContext& context)
{
    while (isOneOf(lowered(cursor.peek().text), "tma cutensormapswizzle smemswizzlebits swizzle :: : = -"))
        cursor.take();
    const Word& mode = cursor.take();
    const std::optional<std::int64_t> span = spanOfTmaMode(lowered(mode.text));
    if (!span)
        Cursor::fail(mode, "expected a TMA swizzle mode of 32B, 64B, 128B or NONE, not " + mode.quoted());
    cursor.accept("B");
    const std::int64_t base = cursor.accept("@") ? cursor.takeNumber() : context.baseBytes;
    return Cursor::at(mode, [&] {
        TileLayout tile = denseLayout(context.shape, rowMajorOrder(context.shape.size()));
        if (base % 128)
            throw InputError(fmt::format("TMA writes to a multiple of 128 bytes, and not to byte {}", base));
        tile.start = elementsIn(base, context.elementBytes);
        if (*span == 0)
            return Layout{tile, {}, context.elementBytes};
        tile.swizzles = {inElements(swizzleOfSpan(*span), context.elementBytes)};
        tile.swizzlesBytes = true;
        const std::int64_t width = context.shape.back();
        if (width * context.elementBytes > *span)
            throw InputError(
                fmt::format("a row of {} B is wider than this swizzle: TMA moves such a tile as boxes of {} columns",
                            width * context.elementBytes, *span / context.elementBytes));
        for (Axis& axis : std::span(tile.axes).first(tile.axes.size() - 1))
            axis.front().stride = axis.front().stride / width * (*span / context.elementBytes);
        return Layout{tile, {}, context.elementBytes};
    });
}

bool isExtents(std::string_view text)
{
    return holdsAny(text, {"x", "×"}) && !text.starts_with("0x")
        && text.find_first_not_of("0123456789x× ") == std::string_view::npos;
}

Layout readByNotation(std::string_view text, const LayoutContext& context)
{
    if (isExtents(trimmed(text))) {
        const Extents shape = parseExtents(text);
        TileLayout tile = denseLayout(shape, rowMajorOrder(shape.size()));
        tile.start = elementsIn(context.baseBytes, context.elementBytes);
        return {tile, {}, context.elementBytes, true};
    }
    Cursor cursor(text);
    if (cursor.atEnd())
        throw InputError("the layout is empty: write one such as (64,64):(64,1)");
    auto read = readCute;
    if (holdsAny(text, {"ttg.", "triton_gpu.", "tensor<"}))
        read = readTriton;
    else if (startsTmaMode(cursor))
        read = readTma;
    Layout layout = read(cursor, context);
    if (!cursor.atEnd())
        Cursor::fail(cursor.peek(), cursor.peek().quoted() + " cannot follow a whole layout");
    return layout;
}

} // namespace

} // namespace layout

Layout readLayout(std::string_view text, const LayoutContext& context)
{
    Layout read = layout::readByNotation(text, context);
    if (read.tile)
        std::erase_if(read.tile->swizzles, [](const Swizzle& swizzle) { return swizzle.bits == 0; });
    return read;
}

bool looksLikeLayout(std::string_view text)
{
    return text.size() <= layout::longestText
        && holdsAny(
               text,
               {"):(", ") : (", "Layout<", "make_layout(", "_Atom<", "ttg.", "triton_gpu.", "CU_TENSOR_MAP_SWIZZLE"});
}

Extents parseExtents(std::string_view text)
{
    constexpr std::size_t mostAxes = 5;
    std::string spaced(text);
    const std::string_view marks = "x×X,*()[] ";
    std::replace_if(spaced.begin(), spaced.end(), [&](char c) { return marks.find(c) != std::string_view::npos; }, ' ');
    Extents extents;
    for (const std::string_view side : wordsOf(spaced)) {
        if (!side.empty())
            extents.push_back(parseInteger(side).value_or(0));
    }
    if (extents.empty() || extents.size() > mostAxes || *std::min_element(extents.begin(), extents.end()) < 1)
        throw InputError(inQuotes(text) + " is no shape: write up to five sizes, such as 64x64");
    layout::checkElements(extents);
    return extents;
}

std::string extentsText(const Extents& extents)
{
    return fmt::format("{}", fmt::join(extents, " × "));
}

} // namespace coalescope
