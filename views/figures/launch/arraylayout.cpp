// The sizes of the panels follow from the whole replay, and only the place of a lens from the moment. So nothing jumps
// while the picture plays.

#include "views/figures/launch/arraylayout.h"

#include "views/scene/qttext.h"

#include <QSize>
#include <QSizeF>
#include <QString>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

namespace coalescope {

namespace {

constexpr qreal largestCell = 26;
constexpr int mostFieldRows = 12;
constexpr int fewestColumns = 8; ///< that a matrix gets the room for

/// How many cells a lens must hold along each axis for any request to fit.
struct LensNeeds {
    int array = 0;
    std::int64_t rows = 1;
    std::int64_t columns = 1;
    bool isTouched = false;
};

std::vector<LensNeeds> lensNeedsOf(const LaunchReplay& replay)
{
    constexpr std::int64_t largestTile = 32;
    std::vector<LensNeeds> needs(replay.arrays.size());
    for (const LaunchReplay::Step& step : replay.steps) {
        const IssuedRequest* issued = step.lead ? &replay.beats[*step.lead].issued : nullptr;
        if (!issued || issued->array < 0 || !issued->request.addressingLanes())
            continue;
        CellBox box;
        for (int lane : Lanes(issued->request.addressingLanes()))
            replay.arrays[static_cast<std::size_t>(issued->array)].forEachCell(
                issued->request.addresses[lane], issued->request.instruction.width,
                [&](ArrayCell cell) { box.include(cell); });
        LensNeeds& need = needs[static_cast<std::size_t>(issued->array)];
        need.rows = std::max(need.rows, box.last.row / 2 * 2 - box.first.row / 2 * 2 + 2);
        need.columns = std::max(need.columns, box.last.column / 2 * 2 - box.first.column / 2 * 2 + 2);
        need.isTouched = true;
    }
    for (std::size_t array = 0; array < needs.size(); ++array) {
        needs[array].array = static_cast<int>(array);
        // The warps of a block that work together cover a tile.
        if (replay.follow != Follow::Block || replay.shares.empty() || replay.shares[array].box.isEmpty())
            continue;
        const CellBox& box = replay.shares[array].box;
        needs[array].rows = std::max(needs[array].rows, std::min(box.last.row - box.first.row + 1, largestTile));
        needs[array].columns
            = std::max(needs[array].columns, std::min(box.last.column - box.first.column + 1, largestTile));
    }
    return needs;
}

/// All of an axis up to `wholeLimit`, or if little would be left out, and otherwise a lens.
int capacityFor(std::int64_t extent, int lens, int wholeLimit)
{
    return static_cast<int>(std::max<std::int64_t>(extent <= std::max(wholeLimit, lens + lens / 4) ? extent : lens, 1));
}

/// One that would be too long gets breaks.
int matrixLensFor(std::int64_t need)
{
    constexpr int shortest = 16;
    constexpr int longest = 64;
    return need > longest
        ? longest / 2
        : static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max<std::int64_t>(need, shortest))));
}

class ArrayPlacer {
public:
    ArrayPlacer(const LaunchMoment& moment, const QRectF& room)
        : m_moment(moment)
        , m_room(room)
    {
        chooseArrays();
    }

    ArrayLayout place() &&
    {
        const qreal stripCell = stripCellHeight();
        for (const LensNeeds& need : m_strips)
            placeStrip(need, stripCell);
        const std::vector<LensNeeds> all = m_matrices;
        for (std::size_t first = 0; first < all.size(); first += mostMatricesAcross()) {
            const std::span<const LensNeeds> row
                = std::span(all).subspan(first, std::min(mostMatricesAcross(), all.size() - first));
            m_matrices.assign(row.begin(), row.end());
            m_layout.height += first > 0 ? metrics::space : 0;
            placeMatrices();
        }
        return std::move(m_layout);
    }

private:
    const ArrayShape& shapeOf(const LensNeeds& need) const
    {
        return m_moment.replay.arrays[static_cast<std::size_t>(need.array)];
    }

    bool isNatural() const { return m_room.height() <= 0; }

    std::size_t mostMatricesAcross() const
    {
        constexpr qreal narrowestMatrix = 96;
        return static_cast<std::size_t>(std::max(m_room.width() / narrowestMatrix, 1.0));
    }

    /// The lead's array is always drawn. After it come those that the replay touches.
    void chooseArrays()
    {
        constexpr qreal lowestStrip = 46;
        std::vector<LensNeeds> needs = lensNeedsOf(m_moment.replay);
        std::erase_if(needs,
                      [&](const LensNeeds& need) { return shapeOf(need).columns == 0 && !m_moment.isIn(need.array); });
        const auto rank = [&](const LensNeeds& need) { return std::pair(m_moment.isIn(need.array), need.isTouched); };
        std::stable_sort(needs.begin(), needs.end(),
                         [&](const LensNeeds& a, const LensNeeds& b) { return rank(a) > rank(b); });

        const auto isMatrix = [&](const LensNeeds& need) { return shapeOf(need).form == ArrayShape::Form::Matrix; };
        const qreal forStrips = m_room.height() / (std::any_of(needs.begin(), needs.end(), isMatrix) ? 2 : 1);
        const auto mostStrips = static_cast<std::size_t>(isNatural() ? 8 : std::max(forStrips / lowestStrip, 2.0));
        const std::size_t mostMatrices = std::max<std::size_t>(mostMatricesAcross(), isNatural() ? 6 : 0);
        for (const LensNeeds& need : needs) {
            std::vector<LensNeeds>& kind = isMatrix(need) ? m_matrices : m_strips;
            if (kind.size() < (isMatrix(need) ? mostMatrices : mostStrips))
                kind.push_back(need);
            else
                ++m_layout.leftOut;
        }
        for (std::vector<LensNeeds>* kind : {&m_strips, &m_matrices})
            std::sort(kind->begin(), kind->end(),
                      [&](const LensNeeds& a, const LensNeeds& b) { return firstUseOf(a) < firstUseOf(b); });
    }

    /// Arrays stand in the order of the source, so that data flows from left to right.
    std::ptrdiff_t firstUseOf(const LensNeeds& need) const
    {
        const Kernel* kernel = m_moment.replay.exhibit.workload->kernel();
        if (!kernel)
            return need.array;
        const auto site = std::find_if(kernel->sites.begin(), kernel->sites.end(),
                                       [&](const AccessSite& each) { return each.array == need.array; });
        return site - kernel->sites.begin() + (site == kernel->sites.end() ? need.array : 0);
    }

    GridPlace axesOf(const LensNeeds& need, int rows, int columns) const
    {
        const ArrayShape& shape = shapeOf(need);
        std::vector<std::int64_t> wantedRows;
        std::vector<std::int64_t> wantedColumns;
        const auto want = [&](ArrayCell cell) {
            wantedRows.push_back(cell.row);
            wantedColumns.push_back(cell.column);
        };
        if (const LaunchReplay::Beat* focus = m_moment.focusIn(need.array)) {
            const Request& request = focus->issued.request;
            for (int lane : Lanes(request.addressingLanes()))
                shape.forEachCell(request.addresses[lane], request.instruction.width, want);
        } else if (!m_moment.replay.shares.empty()
                   && !m_moment.replay.shares[static_cast<std::size_t>(need.array)].box.isEmpty()) {
            want(m_moment.replay.shares[static_cast<std::size_t>(need.array)].box.first);
        }
        const TransferRule* rule = m_moment.replay.gpu().transferRule({shape.space});
        const int grain
            = rule && shape.form != ArrayShape::Form::Fields ? std::max(rule->blockBytes / shape.elementBytes, 1) : 1;
        return {need.array, CellAxis(wantedRows, shape.rows, rows),
                CellAxis(wantedColumns, shape.columns, columns,
                         shape.columns % grain && shape.form == ArrayShape::Form::Matrix ? 1 : grain)};
    }

    static constexpr qreal stripFrame = metrics::arrayHeading + metrics::arrayRuler + metrics::gap;

    qreal stripCellHeight() const
    {
        qreal rows = 0;
        for (const LensNeeds& need : m_strips)
            rows += static_cast<qreal>(std::min<std::int64_t>(shapeOf(need).rows, mostFieldRows));
        const qreal tallest = rows > 2 ? metrics::usualRow : metrics::tallestRow;
        if (isNatural() || rows == 0)
            return std::min(tallest, largestCell);
        const qreal share = m_room.height() / (m_matrices.empty() ? 1 : 2.5);
        return std::clamp((share - stripFrame * static_cast<qreal>(m_strips.size())) / rows, metrics::shortestRow - 1,
                          tallest);
    }

    void placeStrip(const LensNeeds& need, qreal cellHeight)
    {
        const ArrayShape& shape = shapeOf(need);
        qreal gutter = 0;
        for (const ArrayField& field : shape.fields)
            gutter = std::max(
                gutter, std::min(textWidth(qt(field.name), type::arrayRuler) + metrics::space, m_room.width() / 5));
        const qreal width = m_room.width() - gutter;

        // The lens is a little longer than a request, which then need not be aligned to fit.
        const auto longest = static_cast<std::int64_t>(width / 2);
        const int warp = m_moment.replay.gpu().warpSize;
        const auto lens = static_cast<int>(
            need.columns > longest ? std::min<std::int64_t>(8 * warp, longest)
                                   : roundedUp(std::max<std::int64_t>(need.columns + need.columns / 8, 24), 8));
        GridPlace grid = axesOf(need, static_cast<int>(std::min<std::int64_t>(shape.rows, mostFieldRows)),
                                capacityFor(shape.columns, lens, static_cast<int>(width / metrics::panelPadding))
                                    + (shape.columns <= lens ? warp : 0));
        grid.corner
            = {m_room.left() + gutter, m_room.top() + m_layout.height + metrics::arrayHeading + metrics::arrayRuler};
        grid.cell = {std::min(width / grid.columns.length(), metrics::transferHeight), cellHeight};
        const QRectF heading(m_room.left(), m_room.top() + m_layout.height, m_room.width(), metrics::arrayHeading);
        m_layout.height += stripFrame + grid.rect().height();
        m_layout.panels.push_back({std::move(grid), heading});
    }

    qreal gutterOf(const LensNeeds& need) const
    {
        return textWidth(QString(QString::number(shapeOf(need).rows - 1).size(), '8'), type::arrayRuler) + metrics::gap;
    }

    struct MatrixSizes {
        std::vector<QSize> capacities; ///< columns by rows, as `m_matrices`
        QSizeF cell;
        qreal heading = 0;
        bool hasLens = false;
    };

    MatrixSizes matrixSizes(int wholeLimit) const
    {
        MatrixSizes sizes;
        qreal width = m_room.width() - metrics::panelPadding * static_cast<qreal>(m_matrices.size() - 1);
        int columns = 0;
        int rows = 0;
        for (const LensNeeds& need : m_matrices) {
            const ArrayShape& shape = shapeOf(need);
            const QSize capacity(capacityFor(shape.columns, matrixLensFor(need.columns), wholeLimit),
                                 capacityFor(shape.rows, matrixLensFor(need.rows), wholeLimit));
            sizes.capacities.push_back(capacity);
            width -= gutterOf(need);
            columns += std::max(capacity.width(), fewestColumns);
            rows = std::max(rows, capacity.height());
        }
        // Every lens may be as high as the highest.
        for (std::size_t i = 0; i < m_matrices.size(); ++i) {
            const ArrayShape& shape = shapeOf(m_matrices[i]);
            QSize& capacity = sizes.capacities[i];
            capacity.setHeight(static_cast<int>(std::clamp<std::int64_t>(shape.rows, 1, rows)));
            sizes.hasLens |= capacity.width() < shape.columns || capacity.height() < shape.rows;
        }
        const bool isNarrow = width / static_cast<qreal>(m_matrices.size()) < metrics::drawerHeight * 0.9;
        const bool isLow = !isNatural() && m_room.height() - m_layout.height < 8 * metrics::arrayHeading;
        sizes.heading = metrics::arrayHeading * (sizes.hasLens || (isNarrow && !isLow) ? 2 : 1);
        const qreal height = isNatural()
            ? 1.3 * metrics::longestArrows
            : std::max(m_room.height() - m_layout.height - sizes.heading - metrics::arrayRuler,
                       metrics::transferHeight + metrics::space);

        // Cells are square, unless wider ones make room for the lanes' numbers.
        const qreal across = std::min(width / columns, largestCell);
        const qreal side = std::min(across, height / rows);
        sizes.cell
            = {side < metrics::shortestRow ? std::min({across, 2 * side, metrics::shortestRow + 1}) : side, side};
        return sizes;
    }

    void placeMatrices()
    {
        constexpr qreal smallestWholeCell = 5.5;
        MatrixSizes sizes = matrixSizes(136);
        for (const int wholeLimit : {72, 40, 24}) {
            if (sizes.cell.height() < smallestWholeCell)
                sizes = matrixSizes(wholeLimit);
        }

        m_layout.matrixCell = sizes.cell.height();

        // Spare width goes to the headings of the narrowest panels first.
        std::vector<qreal> widths;
        qreal spare = m_room.width() - metrics::panelPadding * static_cast<qreal>(m_matrices.size() - 1);
        for (std::size_t i = 0; i < m_matrices.size(); ++i)
            spare -= widths.emplace_back(gutterOf(m_matrices[i])
                                         + std::max(sizes.capacities[i].width(), fewestColumns) * sizes.cell.width());
        for (qreal& width : widths) {
            const qreal extra = std::clamp(metrics::drawerHeight * 0.9 - width, 0.0,
                                           std::max(spare, 0.0) / static_cast<qreal>(&widths.back() - &width + 1));
            width += extra;
            spare -= extra;
        }

        const qreal between
            = metrics::panelPadding + std::min(spare / static_cast<qreal>(widths.size() + 1), metrics::margin);
        qreal x
            = m_room.left() + (spare - (between - metrics::panelPadding) * static_cast<qreal>(widths.size() - 1)) / 2;
        const qreal top = m_room.top() + m_layout.height;
        for (std::size_t i = 0; i < m_matrices.size(); ++i) {
            const QSize capacity = sizes.capacities[i];
            const qreal gutter = gutterOf(m_matrices[i]);
            GridPlace grid = axesOf(m_matrices[i], capacity.height(), capacity.width());
            grid.corner = {x + gutter, top + sizes.heading + metrics::arrayRuler};
            // Breaks, and lanes that are far apart, take their room from the cells.
            grid.cell = {sizes.cell.width() * std::min(1.0, capacity.width() / grid.columns.length()),
                         sizes.cell.height() * std::min(1.0, capacity.height() / grid.rows.length())};
            m_layout.height
                = std::max(m_layout.height, grid.corner.y() + capacity.height() * sizes.cell.height() - m_room.top());
            m_layout.panels.push_back({std::move(grid), QRectF(x + gutter, top, widths[i] - gutter, sizes.heading)});
            x += widths[i] + between;
        }
    }

    const LaunchMoment& m_moment;
    QRectF m_room;
    std::vector<LensNeeds> m_strips;
    std::vector<LensNeeds> m_matrices;
    ArrayLayout m_layout;
};

} // namespace

ArrayLayout layOutArrays(const LaunchMoment& moment, const QRectF& room)
{
    return ArrayPlacer(moment, room).place();
}

} // namespace coalescope
