#include "app/cli/commands.h"
#include "model/analysis/reporttext.h"
#include "model/frontends/layout/readlayout.h"
#include "model/frontends/layout/writelayout.h"
#include "model/inputs/tile/placedtile.h"
#include "model/json/jsonfield.h"
#include "model/text/encoding.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

Json ownersJson(const ThreadLayout& layout)
{
    Json warps = Json::array();
    for (int warp = 0; warp < layout.warps(); ++warp) {
        Json& lanes = warps.emplace_back(Json::array());
        for (int lane = 0; lane < layout.lanes(); ++lane) {
            Json& registers = lanes.emplace_back(Json::array());
            for (int reg = 0; reg < layout.registers(); ++reg)
                registers.push_back(layout.elementOf(warp, lane, reg));
        }
    }
    return {{"schema", 1}, {"shape", layout.shape}, {"owners", std::move(warps)}};
}

Json offsetsJson(const TileLayout& layout, const ElementType& element)
{
    Json root{{"schema", 1}, {"shape", layout.shape()}, {"type", element.name}, {"layout", printedLayout(layout)}};
    if (!layout.swizzles.empty())
        root["swizzle"] = layout.swizzlesBytes ? "bytes" : "elements";
    root["bytes"] = layout.footprint() * element.bytes;
    for (const LayoutNotation& notation : layoutNotations()) {
        const WrittenLayout written = notation.write(layout, element);
        root["code"][notation.id] = written.code.empty() ? Json() : Json(written.code);
    }
    root["offsets"] = layout.offsets();
    return root;
}

/// The top left corner, with the numbers of its rows and columns.
std::string cornerTable(std::int64_t rows, std::int64_t columns,
                        const std::function<std::string(std::int64_t, std::int64_t)>& cell)
{
    constexpr std::int64_t mostLines = 16;
    std::vector<std::vector<std::string>> table{{""}};
    for (std::int64_t column = 0; column < std::min(columns, mostLines); ++column)
        table.front().push_back(fmt::format("c{}", column));
    for (std::int64_t row = 0; row < std::min(rows, mostLines); ++row) {
        table.push_back({fmt::format("r{}", row)});
        for (std::int64_t column = 0; column < std::min(columns, mostLines); ++column)
            table.back().push_back(cell(row, column));
    }
    return textTable(table, std::string(mostLines + 1, 'r'))
        + (std::max(rows, columns) > mostLines ? "… and more; --json lists them all\n" : "");
}

std::string ownersText(const ThreadLayout& layout)
{
    std::map<std::pair<std::int64_t, std::int64_t>, std::string> owners;
    for (int thread = 0; thread < layout.warps() * layout.lanes(); ++thread) {
        for (int reg = 0; reg < layout.registers(); ++reg) {
            const Extents at = layout.elementOf(thread / layout.lanes(), thread % layout.lanes(), reg);
            owners.try_emplace({at.size() > 1 ? at[at.size() - 2] : 0, at.back()}, fmt::format("{}:{}", thread, reg));
        }
    }
    const Extents& shape = layout.shape;
    return fmt::format("{} over {} of {} lanes, with {} each\n\nThe first thread:register that holds each element\n{}",
                       extentsText(shape), counted(static_cast<std::uint64_t>(layout.warps()), "warp"), layout.lanes(),
                       counted(static_cast<std::uint64_t>(layout.registers()), "register"),
                       cornerTable(shape.size() > 1 ? shape[shape.size() - 2] : 1, shape.back(),
                                   [&](std::int64_t row, std::int64_t column) { return owners[{row, column}]; }));
}

std::string offsetsText(const TileLayout& layout, const ElementType& element)
{
    std::string text
        = fmt::format("{}\n{} {}, {}. {}\n\nOffsets, in elements\n", printedLayout(layout), extentsText(layout.shape()),
                      element.name, byteSize(static_cast<std::uint64_t>(layout.footprint() * element.bytes)),
                      swizzleUnitText(layout, element.bytes));
    text += cornerTable(layout.rows(), layout.columns(), [&](std::int64_t row, std::int64_t column) {
        return std::to_string(layout.placeOf(row, column) - layout.start);
    });
    for (const LayoutNotation& notation : layoutNotations()) {
        const WrittenLayout written = notation.write(layout, element);
        text += fmt::format("\nAs {}\n{}{}\n", notation.title, written.code, written.refusal);
    }
    return text;
}

} // namespace

ExitStatus runLayout(const Arguments& arguments)
{
    if (arguments.operands().isEmpty())
        throw UsageError("give a layout, such as 'Sw<3,3,3> o (64,64):(64,1)', or - for standard input");
    TileInput given{.layout = arguments.operands().front().toStdString()};
    if (given.layout == "-")
        given.layout = decodeText(inputAt("-").content(largestDocument));
    applyTileOptions(given, arguments);
    ElementType element = elementTypeNamed(given.type);
    try {
        const Layout read = readLayout(given.layout, {element.bytes, given.shape, given.base});
        const Extents shape = read.tile ? read.tile->shape() : read.threads->shape;
        if (!given.shape.empty() && given.shape != shape)
            throw InputError(
                fmt::format("this layout is {}, and --shape says {}", extentsText(shape), extentsText(given.shape)));
        if (read.elementBytes != element.bytes)
            element = elementTypeNamed(typeOfBytes(read.elementBytes));
        if (arguments.has("type") && element.name != given.type)
            printWarnings(
                {{Diagnostic::Kind::Remark,
                  fmt::format("the layout states elements of {} B, so --type is passed over", element.bytes)}});
        if (arguments.has("json"))
            printOut(prettyJson(read.tile ? offsetsJson(*read.tile, element) : ownersJson(*read.threads)));
        else
            printOut(read.tile ? offsetsText(*read.tile, element) : ownersText(*read.threads));
    } catch (const InputError& error) {
        throw error.inFile(std::string(layoutField));
    }
    return Done;
}

} // namespace coalescope
