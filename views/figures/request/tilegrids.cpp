#include "views/figures/request/tilegrids.h"

#include <algorithm>
#include <map>
#include <set>

namespace coalescope {

namespace {

constexpr std::int64_t fewestLines = 8;
constexpr std::int64_t mostLines = 32;

/// All from the first that is touched to the last, with some around them; or only the touched ones, if that is too
/// many.
std::vector<std::int64_t> linesAround(const std::set<std::int64_t>& touched, std::int64_t step, std::int64_t begin,
                                      std::int64_t end)
{
    if (*touched.rbegin() - *touched.begin() >= mostLines * step)
        return {touched.begin(), touched.end()};
    std::int64_t first = std::max(*touched.begin() / (fewestLines * step) * (fewestLines * step), begin);
    if (*touched.rbegin() - first >= mostLines * step)
        first = *touched.begin();
    std::vector<std::int64_t> lines;
    for (std::int64_t line = first; line <= *touched.rbegin() || (line < end && std::ssize(lines) < fewestLines);
         line += step)
        lines.push_back(line);
    return lines;
}

} // namespace

TileGrids::TileGrids(const Shown& shown, const Service& service)
    : pieceBytes(std::max({service.request.instruction.width, shown.tile->element.bytes, 4}))
    , rowBytes(service.bankRule ? service.bankRule->banks * service.bankRule->bankBytes : service.lineBytes)
{
    const PlacedTile& placed = *shown.tile;
    const TileLayout& layout = placed.layout;
    const TileRequest& request = tileRequestOf(shown);
    pieceBytes = std::min(pieceBytes & -pieceBytes, rowBytes);
    const std::int64_t elements = std::max(pieceBytes / placed.element.bytes, 1);
    const std::int64_t rowStep = layout.isColumnMajor() ? elements : 1;
    const std::int64_t columnStep = layout.isColumnMajor() ? 1 : elements;
    const auto startOfPiece
        = [&](TileCell cell) { return cellAt(cell.row / rowStep * rowStep, cell.column / columnStep * columnStep); };

    std::map<TileCell, LaneMask> lanesOfCell;
    std::map<Address, LaneMask> lanesOfAddress;
    std::set<std::int64_t> rows;
    std::set<std::int64_t> columns;
    std::set<std::int64_t> memoryRows;
    for (int lane : Lanes(service.request.addressingLanes())) {
        const TileCell cell = startOfPiece(request.cells[lane]);
        lanesOfCell[cell] |= laneBit(lane);
        lanesOfAddress[alignDown(service.request.addresses[lane], pieceBytes)] |= laneBit(lane);
        rows.insert(cell.row);
        columns.insert(cell.column);
        memoryRows.insert(static_cast<std::int64_t>(service.request.addresses[lane]) / rowBytes * rowBytes);
    }

    tile.rows = linesAround(rows, rowStep, 0, layout.rows());
    tile.columns = linesAround(columns, columnStep, 0, layout.columns());
    for (const std::int64_t row : tile.rows) {
        for (const std::int64_t column : tile.columns)
            tile.pieces.emplace_back(
                Piece{cellAt(row, column), placed.addressOf(cellAt(row, column)), lanesOfCell[cellAt(row, column)]});
    }

    const auto begin = static_cast<std::int64_t>(placed.firstAddress());
    const std::int64_t end = begin + static_cast<std::int64_t>(placed.bytesOf(layout));
    memory.rows = linesAround(memoryRows, rowBytes, begin / rowBytes * rowBytes, end);
    for (std::int64_t byte = 0; byte < rowBytes; byte += pieceBytes)
        memory.columns.push_back(byte);
    for (const std::int64_t row : memory.rows) {
        for (const std::int64_t byte : memory.columns) {
            const auto address = static_cast<Address>(row + byte);
            const bool isInside
                = (row + byte + pieceBytes > begin && row + byte < end) || lanesOfAddress.contains(address);
            memory.pieces.push_back(isInside ? std::optional(Piece{{}, address, lanesOfAddress[address]})
                                             : std::nullopt);
        }
    }
    // A layout cannot always be turned round, so every element is asked where it lies.
    for (std::int64_t row = 0; row < layout.rows(); ++row) {
        for (std::int64_t column = 0; column < layout.columns(); ++column) {
            const auto address = static_cast<std::int64_t>(placed.addressOf(cellAt(row, column)));
            if (address < memory.rows.front() || address >= memory.rows.back() + rowBytes)
                continue;
            const auto line = std::upper_bound(memory.rows.begin(), memory.rows.end(), address) - 1;
            const auto index = static_cast<std::size_t>((line - memory.rows.begin()) * std::ssize(memory.columns)
                                                        + (address - *line) / pieceBytes);
            if (address - *line < rowBytes && memory.pieces[index] && !memory.pieces[index]->first)
                memory.pieces[index]->first = cellAt(row, column);
        }
    }
}

} // namespace coalescope
