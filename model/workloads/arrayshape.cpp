#include "model/workloads/arrayshape.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace coalescope {

ArrayCell ArrayShape::cellAt(Address address) const
{
    const auto offset = static_cast<std::int64_t>(address - start);
    const std::int64_t element = floorDivided(offset, elementBytes);
    if (form == Form::Strip)
        return {0, element};
    if (form == Form::Matrix) {
        const std::int64_t row = floorDivided(element, columns);
        return {row, element - row * columns};
    }
    const auto startsBefore = [&](const ArrayField& field) { return field.offset <= offset - element * elementBytes; };
    return {std::max<std::int64_t>(
                std::partition_point(fields.begin(), fields.end(), startsBefore) - fields.begin() - 1, 0),
            element};
}

Address ArrayShape::addressOf(ArrayCell cell) const
{
    const auto size = static_cast<Address>(elementBytes);
    if (form == Form::Fields)
        return start + static_cast<Address>(cell.column) * size
            + static_cast<Address>(fields.at(static_cast<std::size_t>(cell.row)).offset);
    return start
        + (static_cast<Address>(cell.row) * static_cast<Address>(columns) + static_cast<Address>(cell.column)) * size;
}

int ArrayShape::bytesOf(ArrayCell cell) const
{
    return form == Form::Fields ? fields.at(static_cast<std::size_t>(cell.row)).bytes : elementBytes;
}

std::string ArrayShape::nameOf(ArrayCell cell) const
{
    if (form == Form::Matrix)
        return fmt::format("{}[{}][{}]", name, cell.row, cell.column);
    if (form == Form::Strip)
        return fmt::format("{}[{}]", name, cell.column);
    return fmt::format("{}[{}].{}", name, cell.column, fields.at(static_cast<std::size_t>(cell.row)).name);
}

std::string ArrayShape::sizeText() const
{
    if (form != Form::Matrix)
        return grouped(static_cast<std::uint64_t>(columns));
    if (padding > 0)
        return fmt::format("{} × ({} + {})", rows, columns - padding, padding);
    return fmt::format("{} × {}", rows, columns);
}

std::string walkOf(const ArrayShape& array, const Request& request)
{
    std::set<std::int64_t> rows;
    std::set<std::int64_t> columns;
    std::set<ArrayCell> cells;
    for (int lane : Lanes(request.addressingLanes())) {
        const ArrayCell cell = array.cellAt(request.addresses[lane]);
        rows.insert(cell.row);
        columns.insert(cell.column);
        cells.insert(cell);
    }
    if (laneCount(request.addressingLanes()) < 2)
        return {};
    if (cells.size() == 1)
        return "shares one element";
    if (array.form == ArrayShape::Form::Fields)
        return rows.size() == 1 ? "takes one field of each struct" : "";
    if (array.form == ArrayShape::Form::Strip)
        return {};
    if (rows.size() == 1)
        return "walks along a row";
    if (columns.size() == 1)
        return "walks down a column";
    if (rows.size() == cells.size() && columns.size() == cells.size())
        return "meets each row in another column";
    return rows.size() <= columns.size() ? "covers " + counted(rows.size(), "row")
                                         : "covers " + counted(columns.size(), "column");
}

} // namespace coalescope
