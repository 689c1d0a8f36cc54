#include "model/frontends/ptx/semantics/fragments.h"

#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace coalescope::ptx {

namespace {

struct FragmentShape {
    std::string_view name;
    int m;
    int n;
    int k;
};

constexpr std::array fragmentShapes{FragmentShape{"m16n16k16", 16, 16, 16}, FragmentShape{"m32n8k16", 32, 8, 16},
                                    FragmentShape{"m8n32k16", 8, 32, 16}, FragmentShape{"m16n16k8", 16, 16, 8},
                                    FragmentShape{"m8n8k4", 8, 8, 4}};

std::pair<int, int> rowsAndColumnsOf(const Fragment& fragment)
{
    if (fragment.use == Fragment::Use::Left)
        return {fragment.m, fragment.k};
    return {fragment.use == Fragment::Use::Right ? fragment.k : fragment.m, fragment.n};
}

/// Whether the elements that one lane holds lie side by side. 16-bit ones are loaded so in any case, and then turned in
/// registers.
bool liesAlongRows(const Fragment& fragment)
{
    if (fragment.elementBytes == 2)
        return true;
    const bool isTurned = fragment.use == Fragment::Use::Right
        || (fragment.use == Fragment::Use::Accumulator && fragment.n > fragment.m);
    return fragment.isRowMajor != isTurned;
}

} // namespace

int Fragment::across() const
{
    const auto [rows, columns] = rowsAndColumnsOf(*this);
    return isRowMajor ? columns : rows;
}

bool Fragment::isKnown() const
{
    const auto isIt = [&](const FragmentShape& shape) { return shape.m == m && shape.n == n && shape.k == k; };
    if (std::ranges::none_of(fragmentShapes, isIt))
        return false;
    if (k < 16)
        return elementBytes == 32 / k;
    return elementBytes == 2 || elementBytes == (use == Use::Accumulator ? 4 : 1);
}

std::optional<Fragment> fragmentOf(const Statement& statement)
{
    const auto shape
        = std::ranges::find_if(fragmentShapes, [&](const FragmentShape& each) { return statement.has(each.name); });
    const std::vector<DataType> types = statement.types();
    if (shape == fragmentShapes.end() || types.empty())
        return std::nullopt;
    Fragment fragment{Fragment::Use::Accumulator, shape->m, shape->n, shape->k, types.back().bytes,
                      statement.has("row")};
    if (statement.has("a b"))
        fragment.use = statement.has("a") ? Fragment::Use::Left : Fragment::Use::Right;
    return fragment.isKnown() ? std::optional(fragment) : std::nullopt;
}

std::vector<FragmentPart> partsOf(const Fragment& fragment, Builder& builder, Operand lane, Operand pitch,
                                  bool isShared)
{
    const auto byLane = [&](Op op, int number) { return builder.compute(op, Scalar::I32, lane, constant(number)); };
    const auto at = [&](Operand row, int firstRow, Operand column, int firstColumn) {
        const Operand start = builder.compute(Op::Mul, Scalar::I64, builder.index(constant(firstRow), row, 1), pitch);
        return builder.index({}, builder.index(builder.index(start, column, 1), constant(firstColumn), 1),
                             fragment.elementBytes);
    };
    const int across = fragment.across();
    const auto [rowCount, columnCount] = rowsAndColumnsOf(fragment);
    const int rows = rowCount * columnCount / across;
    const bool isFactor = fragment.use != Fragment::Use::Accumulator;
    // Four lanes hold a run of this many elements each, and the next four lanes hold the next row.
    const int run = isFactor ? std::max(4 / fragment.elementBytes, 1) : 2;
    const Operand inRun = builder.index({}, byLane(Op::Rem, 4), run);

    std::vector<FragmentPart> parts;
    if (!liesAlongRows(fragment)) {
        for (int row = 0; row < rows; row += row % run == run - 1 ? 3 * run + 1 : 1) {
            for (int column = 0; column < across; column += 8)
                parts.push_back({at(inRun, row, byLane(Op::Div, 4), column), fragment.elementBytes});
        }
        return parts;
    }
    // An ldmatrix takes up to 16 rows and two columns of 16 bytes.
    const bool takesMatrices = isShared && isFactor && fragment.elementBytes <= 2;
    const int height = takesMatrices ? std::min(rows, 16) : 8;
    const int width = takesMatrices ? std::min(across, 8 * run) : 4 * run;
    for (int row = 0; row < rows; row += height) {
        for (int column = 0; column < across; column += width) {
            if (takesMatrices)
                parts.push_back({at(byLane(Op::Rem, height), row,
                                    builder.index({}, byLane(Op::Div, height), std::int64_t{4} * run), column),
                                 16, height / 8 * width / (4 * run)});
            else
                parts.push_back({at(byLane(Op::Div, 4), row, inRun, column), run * fragment.elementBytes});
        }
    }
    return parts;
}

std::string doubtAboutFragments(const Architecture& gpu)
{
    constexpr int firstWithTodaysFragments = 800;
    if (gpu.cudaArch >= firstWithTodaysFragments && gpu.warpSize == 32)
        return {};
    return fmt::format("this fragment is counted as an H100 moves it, and {} may give its lanes other elements",
                       gpu.id);
}

} // namespace coalescope::ptx
