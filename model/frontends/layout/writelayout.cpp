// Triton and TMA can state only some layouts. For them, each text that might fit is read back, and is taken only if
// it puts every element in the same place.

#include "model/frontends/layout/writelayout.h"

#include "model/frontends/layout/readlayout.h"
#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

/// The first plane's axes come first in CuTe, and last in Triton.
std::vector<Axis> axesInCuteOrder(const TileLayout& layout)
{
    std::vector<Axis> axes = layout.axes;
    if (layout.isLastAxisFastest && axes.size() > 2)
        std::rotate(axes.begin(), axes.end() - 2, axes.end());
    return axes;
}

/// How a notation writes a tuple and a number.
struct TupleStyle {
    std::string opener;
    std::string closer;
    std::string (*number)(std::int64_t value);
};

std::string tupleText(const TileLayout& layout, std::int64_t Mode::* member, const TupleStyle& style)
{
    const auto joined = [&](const std::vector<std::string>& items) {
        return items.size() == 1 ? items.front()
                                 : fmt::format("{}{}{}", style.opener, fmt::join(items, ","), style.closer);
    };
    std::vector<std::string> axes;
    for (const Axis& axis : axesInCuteOrder(layout)) {
        std::vector<std::string> numbers;
        for (const Mode& mode : axis)
            numbers.push_back(style.number(mode.*member));
        axes.push_back(joined(numbers));
    }
    const bool isOneNestedAxis = axes.size() == 1 && layout.axes.front().size() > 1;
    return isOneNestedAxis ? style.opener + axes.front() + style.closer : joined(axes);
}

std::string staticNumber(std::int64_t value)
{
    const bool hasAlias
        = value >= 0 && (value < 10 || (value <= 4096 && std::has_single_bit(static_cast<std::uint64_t>(value))));
    return hasAlias ? fmt::format("_{}", value) : fmt::format("Int<{}>", value);
}

WrittenLayout asCute(const TileLayout& layout, const ElementType&)
{
    std::string code
        = fmt::format("Layout<{},\n         {}>{{}}", tupleText(layout, &Mode::size, {"Shape<", ">", staticNumber}),
                      tupleText(layout, &Mode::stride, {"Stride<", ">", staticNumber}));
    std::int64_t offset = layout.offset + (layout.swizzles.empty() ? 0 : layout.start);
    for (std::size_t i = 0; i < layout.swizzles.size(); ++i) {
        const Swizzle& swizzle = layout.swizzles[i];
        const std::string outer = fmt::format("Swizzle<{},{},{}>{{}}", swizzle.bits, swizzle.base, swizzle.shift);
        code = i == 0 && offset == 0
            ? fmt::format("composition({},\n  {})", outer, code)
            : fmt::format("make_composed_layout({}, {}{{}},\n  {})", outer, staticNumber(offset), code);
        offset = 0;
    }
    if (offset != 0)
        return {{}, "A CuTe layout without a swizzle has no offset: add it to the pointer."};
    return {code};
}

/// `row % 8 * 64 + row / 8 * 512`.
void addTerms(std::vector<std::string>& terms, const Axis& axis, std::string_view name)
{
    std::int64_t below = 1;
    for (const Mode& mode : axis) {
        const bool isLast = below * mode.size == lengthOf(axis);
        if (mode.size > 1 && mode.stride != 0)
            terms.push_back(fmt::format("{}{}{}{}", name, below > 1 ? fmt::format(" / {}", below) : "",
                                        isLast ? "" : fmt::format(" % {}", mode.size),
                                        mode.stride == 1 ? "" : fmt::format(" * {}", mode.stride)));
        below *= mode.size;
    }
}

WrittenLayout asCuda(const TileLayout& layout, const ElementType& element)
{
    if (layout.lowestPlace() < 0)
        return {{}, "This layout reaches below its start, so no array can hold it."};
    std::vector<std::string> terms;
    addTerms(terms, layout.rowAxis(), "row");
    addTerms(terms, layout.columnAxis(), "col");
    if (layout.offset + layout.start != 0 || terms.empty())
        terms.push_back(std::to_string(layout.offset + layout.start));
    std::string body
        = fmt::format("  {} {};\n", layout.swizzles.empty() ? "return" : "int i =", fmt::join(terms, " + "));
    for (const Swizzle& swizzle : layout.swizzles)
        body += fmt::format("  i ^= (i >> {} & {}){};\n", swizzle.sourceBit(), (1 << swizzle.bits) - 1,
                            swizzle.targetBit() ? fmt::format(" << {}", swizzle.targetBit()) : "");
    return {fmt::format("__shared__ __align__(128)\n  {} tile[{}];\n__device__\nint at(int row, int col) {{\n{}{}}}",
                        element.name, layout.start + layout.footprint(), body,
                        layout.swizzles.empty() ? "" : "  return i;\n")};
}

/// Empty if none of the texts is this layout.
std::string firstThatReadsBack(const std::vector<std::string>& texts, const TileLayout& layout,
                               const ElementType& element)
{
    for (const std::string& text : texts) {
        try {
            const Layout read
                = readLayout(text, {element.bytes, {layout.rows(), layout.columns()}, layout.start * element.bytes});
            if (isSameMap(*read.tile, layout))
                return text;
        } catch (const InputError&) {
            continue;
        }
    }
    return {};
}

WrittenLayout asTriton(const TileLayout& layout, const ElementType& element)
{
    const PlainLayout plain = nearestPlain(layout);
    const char* order = plain.isColumnMajor ? "[0, 1]" : "[1, 0]";
    const Swizzle swizzle = plain.swizzles.empty() ? Swizzle() : plain.swizzles.front();
    const std::int64_t perPhase = std::max<std::int64_t>((std::int64_t{1} << swizzle.sourceBit()) / plain.width(), 1);
    std::vector<std::string> texts{
        fmt::format("#ttg.swizzled_shared<{{vec = {}, perPhase = {}, maxPhase = {}, order = {}}}>", 1 << swizzle.base,
                    perPhase, 1 << swizzle.bits, order)};
    if (plain.padding > 0)
        texts.push_back(fmt::format("#ttg.padded_shared<[{}:+{}] {{order = {}, shape = [{}, {}]}}>", plain.width(),
                                    plain.padding, order, plain.rows, plain.columns));
    if (swizzle.bits > 0)
        texts.push_back(
            fmt::format("#ttg.nvmma_shared<{{swizzlingByteWidth = {}, transposed = {}, elementBitWidth = {}}}>",
                        std::int64_t{16} << swizzle.bits, plain.isColumnMajor, 8 * element.bytes));
    if (const std::string code = firstThatReadsBack(texts, layout, element); !code.empty())
        return {code};
    return {{},
            "Triton cannot state this layout. It has sides that are powers of two, and either pads by a power of two "
            "or XORs the row onto the column."};
}

WrittenLayout asTma(const TileLayout& layout, const ElementType& element)
{
    // TMA calls whatever lies together a row.
    TileLayout asRows = layout;
    asRows.axes = {layout.rowAxis(), layout.columnAxis()};
    if (layout.isColumnMajor())
        std::swap(asRows.axes[0], asRows.axes[1]);
    std::vector<std::string> texts;
    for (const char* mode : {"NONE", "32B", "64B", "128B"})
        texts.push_back(fmt::format("CU_TENSOR_MAP_SWIZZLE_{}", mode));
    constexpr std::int64_t longestBox = 256;
    if (asRows.columns() * element.bytes % 16 || asRows.columns() > longestBox)
        return {{}, "A row of a TMA box is a multiple of 16 bytes, and has at most 256 elements."};
    if (const std::string code = firstThatReadsBack(texts, asRows, element); !code.empty())
        return {code};
    return {
        {},
        "No TMA mode gives this layout. TMA does not pad, and swizzles 16-byte pieces in rows of 32, 64 or 128 bytes."};
}

constexpr std::array notationTable{
    LayoutNotation{"cuda", "CUDA", asCuda},
    LayoutNotation{"cute", "CuTe", asCute},
    LayoutNotation{"triton", "Triton", asTriton},
    LayoutNotation{"tma", "TMA", asTma},
};

} // namespace

std::string printedLayout(const TileLayout& layout)
{
    const TupleStyle style{"(", ")", [](std::int64_t value) { return std::to_string(value); }};
    std::string text;
    for (auto swizzle = layout.swizzles.rbegin(); swizzle != layout.swizzles.rend(); ++swizzle)
        text += swizzle->text() + " o ";
    if (layout.offset != 0)
        text += fmt::format("{} o ", layout.offset);
    return fmt::format("{}{}:{}", text, tupleText(layout, &Mode::size, style), tupleText(layout, &Mode::stride, style));
}

std::string swizzleUnitText(const TileLayout& layout, int elementBytes)
{
    if (layout.swizzles.empty())
        return {};
    const Swizzle& swizzle = layout.swizzles.front();
    if (layout.swizzles.size() > 1 || !std::has_single_bit(static_cast<unsigned>(elementBytes)))
        return fmt::format("The {} on elements of {} B.", layout.swizzles.size() > 1 ? "swizzles act" : "swizzle acts",
                           elementBytes);
    const Swizzle onBytes{swizzle.bits, swizzle.base + std::countr_zero(static_cast<unsigned>(elementBytes)),
                          swizzle.shift};
    if (layout.swizzlesBytes)
        return fmt::format("The swizzle acts on bytes, as {}. On elements it is {}.", onBytes.text(), swizzle.text());
    return fmt::format("The swizzle acts on elements. On bytes it is {}.", onBytes.text());
}

std::span<const LayoutNotation> layoutNotations()
{
    return notationTable;
}

} // namespace coalescope
