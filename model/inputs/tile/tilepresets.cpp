// The fragments are those of NVIDIA's PTX manual and AMD's CDNA manuals. As in CuTe, an A operand's tile is M × K, a B
// operand's is N × K, and a result's is M × N.

#include "model/inputs/tile/tilepresets.h"

#include "model/support/error.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace coalescope {

namespace {

constexpr int widestVector = 16;

/// Lane after lane along the rows or down the columns, until the warp or the tile ends.
std::vector<TileRequest> walk(const TileFrame& frame, Operation operation, int bytes, bool alongRows)
{
    // Only a walk in the direction of memory steps over its own vectors.
    const std::int64_t step = alongRows == frame.isColumnMajor ? 1 : frame.elementsIn(bytes);
    const std::int64_t length = std::max<std::int64_t>((alongRows ? frame.columns : frame.rows) / step, 1);
    const std::int64_t across = frame.elementsIn(bytes) / step;
    const std::int64_t lanes = std::min<std::int64_t>(
        frame.gpu.warpSize, length * std::max<std::int64_t>((alongRows ? frame.rows : frame.columns) / across, 1));
    const auto cellOf = [&](int lane, int) {
        return alongRows ? cellAt(lane / length * across, lane % length * step)
                         : cellAt(lane % length * step, lane / length * across);
    };
    return requestsOf({static_cast<int>(lanes), 1, cellOf}, {Space::Shared, operation, bytes}, frame.gpu.warpSize);
}

void addWalks(std::vector<TilePreset>& presets)
{
    for (const bool alongRows : {true, false}) {
        presets.push_back({alongRows ? "row" : "column", "Simple",
                           alongRows ? "The warp walks along a row" : "The warp walks down a column", Operation::Load,
                           [alongRows](const TileFrame& frame, Operation operation, int bytes) {
                               return walk(frame, operation, bytes ? bytes : frame.element.bytes, alongRows);
                           }});
    }
    presets.push_back({"vector", "Simple", "A copy, with vectors side by side", Operation::Store,
                       [](const TileFrame& frame, Operation operation, int bytes) {
                           return walk(frame, operation, bytes ? bytes : widestVector, !frame.isColumnMajor);
                       }});
}

/// Each eight lanes name the rows of one 8 × 8 matrix.
void addMatrixMove(std::vector<TilePreset>& presets, Operation operation, int matrices, bool isTransposed)
{
    const bool goesDownFirst = (matrices == 4) != isTransposed;
    const auto requests = [=](const TileFrame& frame, Operation, int) {
        const auto cellOf = [&](int lane, int) {
            const int down = goesDownFirst ? lane / 8 % 2 : lane / 16;
            const int along = goesDownFirst ? lane / 16 : lane / 8 % 2;
            return frame.inMemoryOrder(down * 8 + lane % 8, along * frame.elementsIn(widestVector));
        };
        return requestsOf({8 * matrices, 1, cellOf}, {Space::Shared, operation, widestVector, matrices}, maxLanes);
    };
    const char* verb = operation == Operation::Load ? "ldmatrix" : "stmatrix";
    presets.push_back({fmt::format("{}.x{}{}", verb, matrices, isTransposed ? ".trans" : ""), verb,
                       fmt::format("{} of 8 × 8{}", counted(static_cast<std::uint64_t>(matrices), "matrix", "matrices"),
                                   isTransposed ? ", transposed" : ""),
                       operation, requests});
}

void addFragment(std::vector<TilePreset>& presets, const std::string& instruction, char operand,
                 const std::function<ThreadValues(const TileFrame&)>& fragment)
{
    const auto requests = [fragment](const TileFrame& frame, Operation operation, int bytes) {
        return vectorRequestsOf(fragment(frame), operation, bytes ? bytes : widestVector, frame);
    };
    const std::string meaning = operand == 'c' ? "The result" : fmt::format("{} operand", operand == 'a' ? 'A' : 'B');
    presets.push_back({fmt::format("{}.{}", instruction, operand), instruction.substr(0, instruction.find('.')),
                       meaning + " of " + instruction, operand == 'c' ? Operation::Store : Operation::Load, requests});
}

/// Four lanes share a row, with `together` elements each. Further registers go 8 rows down, and then along.
ThreadValues nvidiaFragment(int rows, int columns, int together)
{
    return {32, rows * columns / 32, [=](int lane, int value) {
                const int block = value / together;
                return cellAt(lane / 4 + block % (rows / 8) * 8,
                              (block / (rows / 8) * 4 + lane % 4) * together + value % together);
            }};
}

void addMma(std::vector<TilePreset>& presets, int rows, int depth)
{
    const std::string name = fmt::format("mma.m{}n8k{}", rows, depth);
    for (const char operand : {'a', 'b'}) {
        addFragment(presets, name, operand, [=](const TileFrame& frame) {
            // A register holds four bytes.
            const auto together = static_cast<int>(frame.elementsIn(4));
            if (4 * together > depth)
                throw InputError(fmt::format("{} takes no elements of {} B", name, frame.element.bytes));
            return nvidiaFragment(operand == 'a' ? rows : 8, depth, together);
        });
    }
    addFragment(presets, name, 'c', [=](const TileFrame&) { return nvidiaFragment(rows, 8, 2); });
}

/// `side` lanes take a row each, and the further groups of the wave go on along K. In a result they take columns.
void addMfma(std::vector<TilePreset>& presets, int side, int depth)
{
    constexpr int wave = 64;
    const std::string name = fmt::format("mfma.{0}x{0}x{1}", side, depth);
    const int together = side * depth / wave;
    const ThreadValues operand{
        wave, together, [=](int lane, int value) { return cellAt(lane % side, lane / side * together + value); }};
    const ThreadValues result{wave, side * side / wave, [=](int lane, int value) {
                                  return cellAt((value / 4 * (wave / side) + lane / side) * 4 + value % 4, lane % side);
                              }};
    for (const char which : {'a', 'b', 'c'}) {
        addFragment(presets, name, which, [=, moved = which == 'c' ? result : operand](const TileFrame& frame) {
            if (frame.gpu.warpSize != wave)
                throw InputError(fmt::format("{} needs a wave of 64 lanes, as on gfx942, and {} has {}", name,
                                             frame.gpu.id, frame.gpu.warpSize));
            return moved;
        });
    }
}

std::vector<TilePreset> makePresets()
{
    std::vector<TilePreset> presets;
    addWalks(presets);
    for (const Operation operation : {Operation::Load, Operation::Store}) {
        for (const bool isTransposed : {false, true}) {
            for (const int matrices : {4, 2, 1})
                addMatrixMove(presets, operation, matrices, isTransposed);
        }
    }
    for (const auto& [rows, depth] : {std::pair(16, 16), {16, 8}, {16, 32}, {8, 4}})
        addMma(presets, rows, depth);
    for (const auto& [side, depth] : {std::pair(16, 16), {32, 8}, {16, 32}, {32, 16}, {16, 4}, {32, 2}})
        addMfma(presets, side, depth);
    return presets;
}

} // namespace

const std::vector<TilePreset>& tilePresets()
{
    static const std::vector<TilePreset> presets = makePresets();
    return presets;
}

const TilePreset* findTilePreset(std::string_view name)
{
    std::string wanted = lowered(name);
    if (isOneOf(wanted, "copy vector-copy") || wanted == "vector copy")
        wanted = "vector";
    if (isOneOf(wanted, "ldmatrix stmatrix"))
        wanted += ".x4";
    const auto found = std::find_if(tilePresets().begin(), tilePresets().end(),
                                    [&](const TilePreset& preset) { return preset.name == wanted; });
    return found == tilePresets().end() ? nullptr : &*found;
}

} // namespace coalescope
