#include "views/figures/launch/arraygrid.h"

#include "model/memory/bankrules.h"
#include "views/figures/request/lanerow.h"

#include <QColor>
#include <QString>

#include <algorithm>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

class ArrayGrid {
public:
    ArrayGrid(Sketch& sketch, const LaunchMoment& moment, const GridPlace& place)
        : m_sketch(sketch)
        , m_theme(sketch.theme())
        , m_moment(moment)
        , m_place(place)
        , m_shape(moment.replay.arrays[static_cast<std::size_t>(place.array)])
        , m_cells(static_cast<std::size_t>(place.rows.size()) * static_cast<std::size_t>(place.columns.size()))
    {
    }

    LaneRects draw(std::span<const Touch> touched)
    {
        gather(touched);
        drawFills();
        drawWaste();
        drawSeams();
        drawSameBank();
        const LaneRects lanes = drawLanes();
        drawOutlines();
        numberLanes(lanes);
        markCells();
        return lanes;
    }

private:
    struct Cell {
        CellHistory history;
        LaneMask lanes = 0; ///< of the lead
        bool isMoved = false;
        bool isNext = false;
        bool isOfThread = false;
    };

    Cell& at(int row, int column)
    {
        return m_cells[static_cast<std::size_t>(row) * static_cast<std::size_t>(m_place.columns.size())
                       + static_cast<std::size_t>(column)];
    }

    ArrayCell indexOf(int row, int column) const
    {
        return {m_place.rows.indexAt(row), m_place.columns.indexAt(column)};
    }

    /// Visits the row and column slots of those cells of some bytes that are drawn.
    template <typename Visit>
    void forEachSlot(Address address, int bytes, Visit visit)
    {
        m_shape.forEachCell(address, bytes, [&](ArrayCell cell) {
            const int row = m_place.rows.slotOf(cell.row);
            const int column = row < 0 ? -1 : m_place.columns.slotOf(cell.column);
            if (column >= 0)
                visit(row, column);
        });
    }

    template <typename Visit>
    void forEachLaneCell(const Request& request, Visit visit)
    {
        for (int lane : Lanes(request.addressingLanes()))
            forEachSlot(request.addresses[lane], request.instruction.width,
                        [&](int row, int column) { visit(at(row, column), lane); });
    }

    void gather(std::span<const Touch> touched)
    {
        for (const LaunchReplay::Beat& beat : m_moment.replay.beats) {
            if (beat.issued.array == m_place.array && &beat != m_moment.lead)
                forEachLaneCell(beat.issued.request, [&](Cell& cell, int) { cell.history.note(beat, m_moment.step); });
        }
        for (const Touch& touch : touched) {
            if (touch.array == m_place.array)
                forEachSlot(touch.address, touch.bytes,
                            [&](int row, int column) { at(row, column).isOfThread = true; });
        }
        if (!m_moment.isIn(m_place.array)) {
            if (const LaunchReplay::Beat* next = m_moment.nextIn(m_place.array))
                forEachLaneCell(next->issued.request, [](Cell& cell, int) { cell.isNext = true; });
            return;
        }
        forEachLaneCell(m_moment.lead->issued.request, [](Cell& cell, int lane) { cell.lanes |= laneBit(lane); });
        // The transfers of local memory are at other addresses than its array.
        if (!m_moment.showsCost() || m_shape.space != Space::Global)
            return;
        for (const Transfer& transfer : m_moment.service->transfers)
            forEachSlot(transfer.address, transfer.bytes, [&](int row, int column) { at(row, column).isMoved = true; });
    }

    /// Calls `draw` with each stretch of a row whose cells have one key.
    template <typename KeyOf, typename Draw>
    void forEachRun(KeyOf keyOf, Draw draw)
    {
        for (int row = 0; row < m_place.rows.size(); ++row) {
            for (int first = 0, end = 1; first < m_place.columns.size(); first = end++) {
                const auto key = keyOf(row, first);
                while (end < m_place.columns.size() && !m_place.columns.breaksBefore(end) && keyOf(row, end) == key)
                    ++end;
                draw(m_place.cellRect(row, first) | m_place.cellRect(row, end - 1), key);
            }
        }
    }

    bool isPadding(int column) const
    {
        return m_shape.padding > 0 && m_place.columns.indexAt(column) >= m_shape.columns - m_shape.padding;
    }

    void drawFills()
    {
        const CellColours colours(m_theme);
        const auto colourOf = [&](int row, int column) {
            const QColor colour = at(row, column).history.colour(colours);
            if (colour.isValid())
                return colour;
            return isPadding(column) ? m_theme.paper : colours.plain;
        };
        forEachRun(colourOf, [&](const QRectF& rect, const QColor& colour) { m_sketch.add(Box{rect, colour}); });
    }

    void drawWaste()
    {
        const qreal strength = std::clamp(2 * m_moment.progress - 1, 0.0, 1.0);
        forEachRun([&](int row, int column) { return at(row, column).isMoved && !at(row, column).lanes; },
                   [&](const QRectF& rect, bool isWaste) {
                       if (isWaste && strength > 0)
                           m_sketch.waste(rect, strength);
                   });
    }

    void drawSeams()
    {
        constexpr qreal smallestRuledCell = 5;
        const QRectF all = m_place.rect();
        for (int column = 1; m_place.cell.width() >= smallestRuledCell && column < m_place.columns.size(); ++column)
            m_sketch.add(
                Box{{m_place.cellRect(0, column).left() - metrics::hair, all.top(), metrics::hair, all.height()},
                    m_theme.paper});
        for (int row = 1; m_place.cell.height() >= smallestRuledCell && row < m_place.rows.size(); ++row)
            m_sketch.add(Box{{all.left(), m_place.cellRect(row, 0).top() - metrics::hair, all.width(), metrics::hair},
                             m_theme.paper});
    }

    /// The cells in the bank of the first lane show how a column meets the banks, and what padding does to that.
    void drawSameBank()
    {
        if (!m_moment.isIn(m_place.array) || !m_moment.showsCost() || !spansRowsOfTile(m_moment.replay, *m_moment.lead))
            return;
        const Request& request = m_moment.lead->issued.request;
        const LaneMask lanes = request.addressingLanes();

        const BankRule& rule = *m_moment.service->bankRule;
        const int bank = banks::bankOf(rule, request.addresses[firstLane(lanes)]);
        const qreal radius = std::clamp(std::min(m_place.cell.width(), m_place.cell.height()) / 5, 1.5, 3.0);
        for (int row = 0; row < m_place.rows.size(); ++row) {
            for (int column = 0; column < m_place.columns.size(); ++column) {
                const QPointF centre = face(m_place.cellRect(row, column)).center();
                if (banks::bankOf(rule, m_shape.addressOf(indexOf(row, column))) == bank)
                    m_sketch.add(Box{
                        {centre - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius)}, m_theme.poor, {}, radius});
            }
        }
    }

    QRectF face(const QRectF& cell) const
    {
        return cell.adjusted(0, 0, m_place.cell.width() > metrics::gap ? -metrics::hair : 0,
                             m_place.cell.height() > metrics::gap ? -metrics::hair : 0);
    }

    LaneRects drawLanes()
    {
        LaneRects rects;
        const qreal strength = std::min(1.0, 3 * m_moment.progress);
        forEachRun([&](int row, int column) { return at(row, column).lanes; },
                   [&](const QRectF& rect, LaneMask lanes) {
                       if (!lanes)
                           return;
                       m_sketch.add(Box{face(rect), m_theme.tint(m_moment.colourOf(lanes), strength)});
                       for (int lane : Lanes(lanes))
                           rects[static_cast<std::size_t>(lane)] = rects[static_cast<std::size_t>(lane)].isNull()
                               ? face(rect)
                               : rects[static_cast<std::size_t>(lane)];
                       m_labelled.emplace_back(face(rect), lanes);
                   });
        return rects;
    }

    /// In the cells if all fit. Otherwise a few lanes get a tag beside theirs.
    void numberLanes(const LaneRects& rects)
    {
        const TextStyle smallest = type::chip.sized(type::smallest);
        const qreal widest = textWidth(m_moment.replay.gpu().warpSize > 10 ? "28" : "8", smallest);
        const auto allHave = [&](qreal width, qreal height) {
            return std::all_of(m_labelled.begin(), m_labelled.end(), [&](const auto& cell) {
                return cell.first.width() >= width && cell.first.height() >= height;
            });
        };
        const bool fitsLevel = allHave(widest, capHeight(smallest) + metrics::hair);
        if (!fitsLevel && !allHave(capHeight(smallest) + metrics::hair, widest + metrics::hair))
            return tagLanes(rects);

        for (const auto& [rect, lanes] : m_labelled) {
            const QColor ink = m_moment.inkOn(lanes);
            if (!fitsLevel)
                m_sketch.fitUpright(rect, laneLabels(lanes).back(), type::chip, ink);
            else if (!m_sketch.fit(rect.adjusted(-metrics::hair / 2, -metrics::hair, metrics::hair / 2, metrics::hair),
                                   laneLabels(lanes), type::chip, ink, type::smallest))
                tag(rect, lanes);
        }
    }

    void tagLanes(const LaneRects& rects)
    {
        constexpr int everyFew = 8;
        const LaneMask active = m_moment.lead->issued.request.addressingLanes();
        for (const auto& [rect, lanes] : m_labelled) {
            const int lane = firstLane(lanes);
            const bool isWanted = lane == firstLane(active) || lastLane(lanes) == lastLane(active)
                || lane % everyFew == 0 || m_moment.pointedAt() == lanes;
            if (isWanted && rect == rects[static_cast<std::size_t>(lane)])
                tag(rect, lanes);
        }
    }

    void tag(const QRectF& cell, LaneMask lanes)
    {
        constexpr qsizetype longestList = 5;
        const QStringList labels = laneLabels(lanes);
        const QString& text = labels.front().size() <= longestList ? labels.front() : labels.back();
        const TextStyle style = type::chip.sized(type::smallest + 1);
        const QSizeF size(textWidth(text, style) + metrics::gap, capHeight(style) + metrics::gap);
        const qreal across = (cell.width() + size.width()) / 2 + metrics::hair;
        const qreal down = (cell.height() + size.height()) / 2 + metrics::hair;
        const QRectF all = m_place.rect();
        for (const QPointF& shift : {QPointF(across, 0), QPointF(-across, 0), QPointF(0, down), QPointF(0, -down)}) {
            QRectF plate({}, size);
            plate.moveCenter(cell.center() + shift);
            plate.moveTo(std::max(std::min(plate.left(), all.right() - size.width()), all.left()),
                         std::max(std::min(plate.top(), all.bottom() - size.height()), all.top()));
            const auto isCovered = [&](const auto& other) { return other.first.intersects(plate); };
            if (!all.adjusted(-metrics::hair, -metrics::hair, metrics::hair, metrics::hair).contains(plate)
                || std::any_of(m_labelled.begin(), m_labelled.end(), isCovered)
                || std::any_of(m_tags.begin(), m_tags.end(),
                               [&](const QRectF& other) { return other.intersects(plate); }))
                continue;
            m_sketch.add(Box{plate, m_theme.paper, {}, metrics::radius / 2});
            m_sketch.text(plate.center(), text, style, m_theme.ink, Label::Align::Centre);
            m_tags.push_back(plate);
            return;
        }
    }

    void drawOutlines()
    {
        const std::vector<BlockShare>& shares = m_moment.replay.shares;
        const Kernel* kernel = m_moment.replay.exhibit.workload->kernel();
        if (m_shape.padding > 0)
            outline([&](int, int column) { return isPadding(column); }, m_theme.idle, metrics::hair, true);
        // A launch of one block, and a block's own memory, are all its share.
        if (!shares.empty() && m_shape.space == Space::Global && kernel->grid.volume() > 1) {
            const BlockShare& share = shares[static_cast<std::size_t>(m_place.array)];
            outline([&](int row, int column) { return share.contains(indexOf(row, column)); }, m_theme.accent,
                    metrics::stroke, !share.cells, &share);
        }
        outline([&](int row, int column) { return at(row, column).isNext; }, m_theme.ink, metrics::stroke);
        outline([&](int row, int column) { return at(row, column).isOfThread; }, m_theme.poor, metrics::boldStroke);
    }

    /// Draws the edges between the cells that are inside and the others. Where a lens cuts through a `share`, the
    /// outline stays open.
    template <typename IsInside>
    void outline(IsInside isInside, const QColor& colour, qreal width, bool dashed = false,
                 const BlockShare* share = nullptr)
    {
        const int rows = m_place.rows.size();
        const int columns = m_place.columns.size();
        std::vector<char> inside(m_cells.size());
        for (std::size_t i = 0; i < inside.size(); ++i)
            inside[i] = isInside(static_cast<int>(i) / columns, static_cast<int>(i) % columns);

        const auto isEdge = [&](int row, int column, int down, int across) {
            const auto holds = [&](int r, int c) {
                return inside[static_cast<std::size_t>(r) * static_cast<std::size_t>(columns)
                              + static_cast<std::size_t>(c)]
                    != 0;
            };
            if (!holds(row, column))
                return false;
            if (row + down >= 0 && row + down < rows && column + across >= 0 && column + across < columns)
                return !holds(row + down, column + across);
            const ArrayCell cell = indexOf(row, column);
            return !share || !share->contains({cell.row + down, cell.column + across});
        };

        for (const int side : {-1, 1}) {
            for (int row = 0; row < rows; ++row)
                forEachStretch(
                    columns, [&](int column) { return isEdge(row, column, side, 0); },
                    [&](int first, int last) {
                        const QRectF rect = edgeRect(row, first) | edgeRect(row, last);
                        m_sketch.line(side < 0 ? rect.topLeft() : rect.bottomLeft(),
                                      side < 0 ? rect.topRight() : rect.bottomRight(), colour, width, dashed);
                    });
            for (int column = 0; column < columns; ++column)
                forEachStretch(
                    rows, [&](int row) { return isEdge(row, column, 0, side); },
                    [&](int first, int last) {
                        const QRectF rect = edgeRect(first, column) | edgeRect(last, column);
                        m_sketch.line(side < 0 ? rect.topLeft() : rect.topRight(),
                                      side < 0 ? rect.bottomLeft() : rect.bottomRight(), colour, width, dashed);
                    });
        }
    }

    /// A cell's edges run along the middle of the seams.
    QRectF edgeRect(int row, int column) const
    {
        return m_place.cellRect(row, column).translated(-metrics::hair / 2, -metrics::hair / 2);
    }

    template <typename Holds, typename Visit>
    static void forEachStretch(int count, Holds holds, Visit visit)
    {
        for (int first = 0; first < count; ++first) {
            if (!holds(first))
                continue;
            int last = first;
            while (last + 1 < count && holds(last + 1))
                ++last;
            visit(std::exchange(first, last + 1), last);
        }
    }

    void markCells()
    {
        for (int row = 0; row < m_place.rows.size(); ++row) {
            for (int column = 0; column < m_place.columns.size(); ++column)
                m_sketch.mark({Hotspot::Kind::Element, m_place.cellRect(row, column), at(row, column).lanes,
                               m_place.array, m_shape.addressOf(indexOf(row, column))});
        }
    }

    Sketch& m_sketch;
    const Theme& m_theme;
    const LaunchMoment& m_moment;
    const GridPlace& m_place;
    const ArrayShape& m_shape;
    std::vector<Cell> m_cells; ///< row by row
    std::vector<std::pair<QRectF, LaneMask>> m_labelled;
    std::vector<QRectF> m_tags;
};

} // namespace

bool spansRowsOfTile(const LaunchReplay& replay, const LaunchReplay::Beat& beat)
{
    const Request& request = beat.issued.request;
    const LaneMask lanes = request.addressingLanes();
    if (!lanes || beat.issued.array < 0 || request.instruction.space != Space::Shared)
        return false;
    const ArrayShape& shape = replay.arrays[static_cast<std::size_t>(beat.issued.array)];
    return shape.form == ArrayShape::Form::Matrix
        && shape.cellAt(request.addresses[firstLane(lanes)]).row
        != shape.cellAt(request.addresses[lastLane(lanes)]).row;
}

LaneRects drawArrayGrid(Sketch& sketch, const LaunchMoment& moment, const GridPlace& place,
                        std::span<const Touch> touched)
{
    return ArrayGrid(sketch, moment, place).draw(touched);
}

} // namespace coalescope
