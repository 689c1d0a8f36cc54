#include "model/analysis/storedshape.h"

#include "model/inputs/tile/placedtile.h"

#include <cstdint>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

ArrayShape storedShapeOfTile(const PlacedTile& tile)
{
    const PlainLayout plain = nearestPlain(tile.layout);
    return {.name = "tile",
            .space = tile.space,
            .start = tile.firstAddress(),
            .elementBytes = tile.element.bytes,
            .form = ArrayShape::Form::Matrix,
            .rows = plain.isColumnMajor ? plain.columns : plain.rows,
            .columns = plain.width() + plain.padding,
            .padding = plain.padding};
}

CalloutTarget elementOf(const ArrayShape& shape, ArrayCell cell)
{
    return {.kind = CalloutTarget::Kind::Element, .array = shape.name, .row = cell.row, .column = cell.column};
}

CalloutTarget elementOfTileAt(const PlacedTile& tile, Address address)
{
    const ArrayShape stored = storedShapeOfTile(tile);
    for (std::int64_t row = 0; row < tile.layout.rows(); ++row) {
        for (std::int64_t column = 0; column < tile.layout.columns(); ++column) {
            if (tile.addressOf(cellAt(row, column)) == address)
                return elementOf(stored, {row, column});
        }
    }
    // It is padding, which lies past the end of its row or column.
    const ArrayCell cell = stored.cellAt(address);
    return elementOf(stored, tile.layout.isColumnMajor() ? ArrayCell{cell.column, cell.row} : cell);
}

bool holdsCell(const ArrayShape& shape, ArrayCell cell)
{
    return cell.row >= 0 && cell.column >= 0 && cell.row < shape.rows && cell.column < shape.columns;
}

} // namespace

ArrayShape storedShapeOf(const Exhibit& exhibit, const Job& job)
{
    const Shown& shown = exhibit.shown;
    if (shown.tile)
        return storedShapeOfTile(*shown.tile);
    if (const std::vector<ArrayShape>& shapes = exhibit.workload->arrayShapes(job);
        shown.array >= 0 && shown.array < std::ssize(shapes))
        return shapes[static_cast<std::size_t>(shown.array)];
    const Instruction& instruction = shown.request().instruction;
    return {.space = instruction.space,
            .origin = shown.origin,
            .start = shown.origin,
            .elementBytes = instruction.width * static_cast<int>(shown.parts.size())};
}

std::optional<Address> addressOfElement(const Exhibit& exhibit, const CalloutTarget& element)
{
    ArrayCell cell{element.row, element.column};
    if (const auto& tile = exhibit.shown.tile) {
        if (cell.row < tile->layout.rows() && cell.column < tile->layout.columns())
            return tile->addressOf(cellAt(cell.row, cell.column));
        if (tile->layout.isColumnMajor())
            std::swap(cell.row, cell.column);
        const ArrayShape stored = storedShapeOfTile(*tile);
        return holdsCell(stored, cell) ? std::optional(stored.addressOf(cell)) : std::nullopt;
    }
    for (const ArrayShape& shape : exhibit.workload->arrayShapes()) {
        if (shape.name == element.array && holdsCell(shape, cell))
            return shape.addressOf(cell);
    }
    return std::nullopt;
}

std::optional<CalloutTarget> elementAt(const Exhibit& exhibit, int array, Address address)
{
    if (exhibit.shown.tile)
        return elementOfTileAt(*exhibit.shown.tile, address);
    const std::vector<ArrayShape>& shapes = exhibit.workload->arrayShapes();
    const auto index = static_cast<std::size_t>(array < 0 ? exhibit.shown.array : array);
    if (index >= shapes.size() || !holdsCell(shapes[index], shapes[index].cellAt(address)))
        return std::nullopt;
    return elementOf(shapes[index], shapes[index].cellAt(address));
}

} // namespace coalescope
