#include "views/figures/request/diagrams.h"
#include "views/figures/request/rowlayout.h"
#include "views/scene/page.h"

#include <map>

namespace coalescope {
namespace {

/// Neighbouring columns of one wavefront that serve the same lanes, as the banks of a wide element do.
struct BankRun {
    int column = 0;
    int columns = 1;
    LaneMask lanes = 0;
    Address address = 0;
};

class BankDiagram : Diagram {
public:
    BankDiagram(Sketch& sketch, const Picture& picture, const PictureState& frame)
        : Diagram(sketch, picture, frame)
        , m_constant(m_service.bankRule->family == BankRule::Family::Constant)
        , m_columns(m_constant ? m_service.warpSize : m_service.bankRule->banks)
    {
        for (const Wavefront& wavefront : m_service.wavefronts)
            m_runs.push_back(runsOf(wavefront));
        chooseColours();
    }

    qreal draw(const QRectF& room)
    {
        const qreal left = room.left() + gutter();
        const LaneRow lanes(m_picture, m_moment, {left, room.top(), room.right() - left, 0});
        constexpr int blankRows = 6;
        const int rowCount = m_frame.blank ? blankRows : static_cast<int>(m_runs.size());
        const qreal headerHeight = m_constant ? 0 : metrics::laneHeight;
        const qreal spare = room.bottom() - lanes.bottom() - headerHeight;
        qreal tallest = rowCount <= 4 ? metrics::tallestRow : metrics::laneHeight + metrics::gap;
        if (isNarrow(room.width()))
            tallest = rowCount <= 8 ? metrics::usualRow : metrics::shortestRow + metrics::hair;
        const qreal usualArrows = isNarrow(room.width()) ? metrics::transferHeight : metrics::usualArrows;
        qreal arrows = room.height() > 0
            ? std::clamp(spare - rowCount * tallest, metrics::shortestArrows, metrics::longestArrows)
            : usualArrows;
        if (m_constant)
            arrows = metrics::wideSpace;
        const RowLayout rows(rowCount, room.height() > 0 ? std::max(spare - arrows, metrics::hair) : 0,
                             !m_frame.allRows, focusRow(), tallest, rowsOfEachGroup());
        m_area = {left, lanes.bottom() + arrows + headerHeight, room.right() - left, rows.height()};
        m_listLanes = listsFit();
        m_sketch.beginPart("wavefronts");

        for (int row = 0; row < rowCount; ++row) {
            if (const auto top = rows.top(row))
                drawRow(row, {m_area.left(), m_area.top() + *top, m_area.width(), rows.pitch()});
        }
        rows.drawFolds(m_sketch, m_area, "wavefront");
        if (!m_frame.blank)
            drawTurns(rows, room.left());
        if (!m_constant) {
            const QRectF header(m_area.left(), m_area.top() - headerHeight, m_area.width(),
                                headerHeight - metrics::gap);
            m_sketch.beginPart("banks");
            drawBankHeader(header);
            m_sketch.beginPart("arrows");
            drawArrows(lanes, header.top());
        }
        lanes.draw(m_sketch, m_laneColours, m_frame);
        return m_area.bottom() - room.top();
    }

private:
    std::vector<BankRun> runsOf(const Wavefront& wavefront) const
    {
        std::map<int, BankRun> byColumn;
        for (const BankVisit& visit : wavefront.visits) {
            if (!m_constant)
                byColumn[visit.bank] = {visit.bank, 1, visit.lanes, visit.address};
            for (int lane : Lanes(m_constant ? visit.lanes : 0))
                byColumn[lane] = {lane, 1, laneBit(lane), visit.address};
        }
        std::vector<BankRun> runs;
        for (const auto& [column, run] : byColumn) {
            if (!runs.empty() && runs.back().lanes == run.lanes && runs.back().column + runs.back().columns == column)
                ++runs.back().columns;
            else
                runs.push_back(run);
        }
        return runs;
    }

    /// With conflicts the question is who shares a bank; without, who shares a wavefront.
    void chooseColours()
    {
        std::map<int, int> rankOfColumn;
        for (const auto& runs : m_runs) {
            for (const BankRun& run : runs)
                rankOfColumn[run.column] = 0;
        }
        int next = 0;
        for (auto& [column, rank] : rankOfColumn)
            rank = next++;
        m_byBank = !m_constant && m_service.counts.conflicts() > 0;
        for (std::size_t row = 0; row < m_runs.size(); ++row) {
            for (const BankRun& run : m_runs[row]) {
                for (int lane : Lanes(run.lanes)) {
                    if (QColor& colour = m_laneColours[static_cast<std::size_t>(lane)]; !colour.isValid())
                        colour = m_theme.series(m_byBank ? rankOfColumn[run.column] : static_cast<int>(row));
                }
            }
        }
    }

    /// Cells that several lanes share all list them, or all count them.
    bool listsFit() const
    {
        const TextStyle style = type::chip.sized(type::smallest + 1);
        return std::all_of(m_runs.begin(), m_runs.end(), [&](const std::vector<BankRun>& runs) {
            return std::all_of(runs.begin(), runs.end(), [&](const BankRun& run) {
                return laneCount(run.lanes) < 2
                    || textWidth(laneLabels(run.lanes).front(), style) + metrics::hair
                    <= cells(m_area, run.column, run.columns).width();
            });
        });
    }

    QColor colourOf(LaneMask lanes) const { return m_laneColours[static_cast<std::size_t>(firstLane(lanes))]; }
    bool grouped() const { return groupsOf(m_service).size() > 1; }
    qreal numberWidth() const { return textWidth("28", type::chip) + metrics::space; }

    QString constantAddress(const Wavefront& wavefront) const
    {
        if (wavefront.visits.empty())
            return QString();
        return m_picture.address(wavefront.visits.front().address);
    }

    qreal addressWidth() const
    {
        qreal width = 0;
        for (const Wavefront& wavefront : m_service.wavefronts)
            width = m_constant ? std::max(width, textWidth(constantAddress(wavefront), type::address) + metrics::space)
                               : 0;
        return width;
    }

    qreal gutter() const
    {
        const qreal groups = grouped() ? textWidth("48–63", type::fine) + metrics::space + metrics::gap : 0;
        return std::max(groups + numberWidth() + addressWidth(), textWidth("Banks", type::section) + metrics::space);
    }

    /// 1 unless there are several lane groups that all take the same few wavefronts.
    int rowsOfEachGroup() const
    {
        constexpr int most = 8;
        const int ways = conflictWays(m_service);
        const bool repeats = m_service.turns.size() > 1
            && m_service.turns.size() * static_cast<std::size_t>(ways) == m_service.wavefronts.size();
        return repeats && ways <= most && !m_frame.blank ? ways : 1;
    }

    int focusRow() const
    {
        const auto& wavefronts = m_service.wavefronts;
        if (laneCount(m_frame.hovered) == 1 && !m_frame.blank) {
            const auto found = std::find_if(wavefronts.begin(), wavefronts.end(),
                                            [&](auto& w) { return w.lanes & m_frame.hovered; });
            if (found != wavefronts.end())
                return static_cast<int>(found - wavefronts.begin());
        }
        return m_moment.step().kind == AnimationStep::Kind::Serve ? m_moment.step().first : -1;
    }

    QRectF cells(const QRectF& row, int column, int count = 1) const
    {
        const qreal pitch = row.width() / m_columns;
        const qreal inset = pitch > metrics::shortestRow ? metrics::hair : metrics::hair / 2;
        return {row.left() + column * pitch + inset, row.top() + metrics::hair, count * pitch - 2 * inset,
                row.height() - 2 * metrics::hair};
    }

    void drawRow(int row, const QRectF& rect)
    {
        const bool current = m_moment.step().kind == AnimationStep::Kind::Serve && m_moment.step().first == row;
        const QRectF whole = rect.adjusted(-numberWidth() - addressWidth(), 0, 0, 0);
        if (current)
            m_sketch.add(Box{whole, m_theme.tint(m_theme.accent, 0.08), m_theme.accent, metrics::radius});
        for (int column = 0; column < m_columns; ++column)
            m_sketch.add(
                Box{cells(rect, column), m_theme.tint(current ? m_theme.accent : m_theme.rule, current ? 0.14 : 0.35)});

        const bool queued = m_moment.progressOf(AnimationStep::Kind::Reach) >= 1;
        // Blank rows are not numbered, so that they suggest no answer.
        if (m_frame.blank)
            return;
        const Wavefront* wavefront = &m_service.wavefronts[static_cast<std::size_t>(row)];
        const bool conflict = queued && wavefront->pass > 0;
        m_sketch.text({whole.left() + numberWidth() - metrics::gap, rect.center().y()}, QString::number(row + 1),
                      conflict ? type::chip : type::fine, conflict ? m_theme.poor : m_theme.muted, Label::Align::Right);
        if (m_constant) {
            m_sketch.text({rect.left() - metrics::gap, rect.center().y()}, constantAddress(*wavefront), type::address,
                          m_theme.muted, Label::Align::Right);
        }
        m_sketch.mark({Hotspot::Kind::Wavefront, whole, wavefront->lanes, row});
        for (const BankRun& run : m_runs[static_cast<std::size_t>(row)])
            drawRun(run, row, rect);
    }

    void drawRun(const BankRun& run, int row, const QRectF& rect)
    {
        QRectF box = cells(rect, run.column, run.columns);
        m_sketch.mark({Hotspot::Kind::Visit, box, run.lanes, row, run.address});
        // Once the arrows have arrived, the lanes drop from their banks into the queue.
        const qreal dropped = std::clamp(2 * m_moment.progressOf(AnimationStep::Kind::Reach) - 1, 0.0, 1.0);
        if (dropped <= 0)
            return;
        box.moveTop(m_area.top() + (box.top() - m_area.top()) * dropped);
        const bool isLeftOut = !(run.lanes & m_picture.drawnLanes);
        const qreal strength = m_moment.pointedAt() || isLeftOut ? m_moment.strength(run.lanes) : 1;
        const QColor colour = m_theme.tint(colourOf(run.lanes), strength);
        const qreal served = m_moment.served(row);
        const qreal radius = std::min(metrics::radius, box.height() / 5);
        m_sketch.add(Box{box, m_theme.tint(colour, served), served < 1 ? colour : QColor(), radius});
        if (dropped < 1)
            return;
        const QColor strongInk = served > 0.5 ? m_theme.onColour : mixed(colour, m_theme.ink, 0.25);
        const QColor ink = strength < 0.6 ? m_theme.ink : strongInk;
        const QStringList labels = laneLabels(run.lanes);
        // Where two digits must stand upright, one digit does too, so that a row reads one way.
        const bool isSlim = m_service.warpSize > 10
            && box.width() < textWidth("20", type::chip.sized(type::smallest)) + metrics::hair;
        if (isSlim
            || (!(m_listLanes && m_sketch.fit(box, labels, type::chip, ink))
                && !m_sketch.fit(box, {labels.back()}, type::chip, ink, type::smallest)))
            m_sketch.fitUpright(box, labels.back(), type::chip, ink);
    }

    void drawTurns(const RowLayout& rows, qreal left)
    {
        const qreal shown = m_moment.progressOf(AnimationStep::Kind::Split);
        if (!grouped() || shown <= 0)
            return;
        const LaneGroups& groups = groupsOf(m_service);
        std::map<int, std::pair<qreal, qreal>> extentOfTurn;
        for (int row = 0; row < static_cast<int>(m_runs.size()); ++row) {
            if (const auto top = rows.top(row)) {
                const int turn = m_service.wavefronts[static_cast<std::size_t>(row)].turn;
                extentOfTurn.try_emplace(turn, *top, 0).first->second.second = *top + rows.pitch();
            }
        }
        const QColor colour = m_theme.tint(m_theme.muted, shown);
        const qreal x = left + textWidth("48–63", type::fine) + metrics::gap + metrics::hair;
        for (const auto& [turn, extent] : extentOfTurn) {
            const LaneMask members = m_service.turns[static_cast<std::size_t>(turn)].members;
            const auto group = static_cast<int>(std::find(groups.begin(), groups.end(), members) - groups.begin());
            const qreal top = m_area.top() + extent.first + 2 * metrics::hair;
            const qreal bottom = m_area.top() + extent.second - 2 * metrics::hair;
            m_sketch.bracket({x, top}, {x, bottom}, {metrics::gap, 0}, colour);
            m_sketch.text({x - metrics::gap, (top + bottom) / 2}, groupName(groups, group), type::fine, colour,
                          Label::Align::Right);
        }
    }

    void drawBankHeader(const QRectF& header)
    {
        m_sketch.text({header.left() - metrics::gap, header.center().y()}, "Banks", type::section, m_theme.muted,
                      Label::Align::Right);
        std::vector<LaneMask> lanesOfBank(static_cast<std::size_t>(m_columns));
        for (const Wavefront& wavefront : m_service.wavefronts) {
            for (const BankVisit& visit : wavefront.visits)
                lanesOfBank[static_cast<std::size_t>(visit.bank)] |= visit.lanes;
        }
        const qreal reached = std::clamp(4 * m_moment.progressOf(AnimationStep::Kind::Reach) - 1, 0.0, 1.0);
        for (int bank = 0; bank < m_columns; ++bank) {
            const LaneMask lanes = m_frame.blank ? 0 : lanesOfBank[static_cast<std::size_t>(bank)];
            const QRectF box = cells(header, bank);
            const qreal strength = lanes ? reached * m_moment.strength(lanes) : 0;
            const QColor colour = lanes && m_byBank ? colourOf(lanes) : m_theme.muted;
            m_sketch.add(Box{box, mixed(m_theme.tint(m_theme.rule, 0.7), colour, strength), {}, metrics::radius / 2});
            const QColor ink = strength > 0.6 ? m_theme.onColour : m_theme.muted;
            // Narrow banks are all numbered upright, so that the row reads one way.
            if (box.width() >= textWidth("20", type::chip.sized(type::smallest + 1)) + metrics::hair)
                m_sketch.fit(box, {QString::number(bank)}, lanes ? type::chip : type::fine, ink, type::smallest);
            else
                m_sketch.fitUpright(box, QString::number(bank), type::fine, ink);
            m_sketch.mark({Hotspot::Kind::Bank, box, lanes, bank});
        }
    }

    void drawArrows(const LaneRow& lanes, qreal y)
    {
        LaneMask pending = m_moment.step().kind == AnimationStep::Kind::Serve || m_moment.pointedAt()
            ? m_moment.spotlight()
            : ~LaneMask{0};
        const qreal grown = std::min(1.0, 2 * m_moment.progressOf(AnimationStep::Kind::Reach));
        for (const auto& runs : m_runs) {
            for (const BankRun& run : runs) {
                const qreal x = cells(m_area, run.column, run.columns).center().x();
                for (int lane : Lanes(run.lanes & pending))
                    lanes.drawArrow(m_sketch, lane, {x, y}, colourOf(laneBit(lane)), m_frame, grown);
                pending &= ~run.lanes;
            }
        }
    }

    bool m_constant;
    int m_columns;
    std::vector<std::vector<BankRun>> m_runs; ///< by wavefront
    LaneColours m_laneColours;
    bool m_byBank = false;
    bool m_listLanes = true;
    QRectF m_area;
};

} // namespace

qreal drawBanks(Sketch& sketch, const Picture& picture, const PictureState& frame, const QRectF& room)
{
    return BankDiagram(sketch, picture, frame).draw(room);
}

} // namespace coalescope
