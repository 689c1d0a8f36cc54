#include "views/figures/caches/cachebands.h"

#include "model/explain/steps.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"

#include <QColor>
#include <QPolygonF>
#include <QRectF>
#include <QString>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

using Outcome = CacheMoment::Outcome;

class CacheBands {
public:
    CacheBands(Sketch& sketch, const CacheMoment& moment, const QSizeF& room)
        : m_sketch(sketch)
        , m_theme(sketch.theme())
        , m_moment(moment)
        , m_lineBytes(moment.replay.gpu.lineBytes)
    {
        const qreal gutter = textWidth("Warp 00", type::figure) + metrics::panelPadding;
        m_area = {gutter, metrics::textLine, room.width() - gutter - countWidth - metrics::wideSpace, 0};
        chooseLines();
        const qreal spare = room.height() - m_area.top() - (hasOverview() ? overviewHeight : 0);
        m_pitch = room.height() > 0 ? std::clamp(spare / (bandCount - 1 + bandShare), 46.0, 96.0) : 72;
    }

    qreal draw()
    {
        for (std::size_t column = 0; column < m_shown.size(); ++column) {
            const CacheMoment::Line& line = m_moment.lines[m_shown[column]];
            drawName(line, rectOf(Request, column));
            drawRequest(line.address, column);
            drawCached(line, column, L1);
            drawCached(line, column, L2);
            drawDram(line.address, column);
        }
        for (std::size_t column = 0; column < m_shown.size(); ++column)
            drawMoves(m_moment.lines[m_shown[column]].address, column);
        drawNamesAndCounts();
        const qreal bottom = rectOf(Dram, 0).bottom();
        return hasOverview() ? drawOverview(bottom) : bottom;
    }

private:
    enum Band { Request, L1, L2, Dram };
    static constexpr int bandCount = 4;
    static constexpr qreal bandShare = 0.6; ///< of the pitch; the rest is for arrows
    static constexpr qreal countWidth = 112;
    static constexpr qreal overviewHeight = 30;

    bool hasOverview() const { return m_shown.size() < m_moment.lines.size(); }

    /// The lines of the step, and as many around them as can be seen from the back of a room.
    void chooseLines()
    {
        const int sectors
            = m_lineBytes / std::min(m_moment.after.l1().level().sectorBytes, m_moment.after.l2().level().sectorBytes);
        const std::size_t most
            = std::min(m_moment.lines.size(),
                       static_cast<std::size_t>(std::clamp(m_area.width() / std::max(sectors * 26.0, 84.0), 2.0, 8.0)));
        const std::vector<BlockReplay::Entry>& entries = m_moment.replay.entries;
        const BlockReplay::Entry& focus = entries[static_cast<std::size_t>(
            std::clamp<std::ptrdiff_t>(m_moment.step - 1, 0, std::ssize(entries) - 1))];

        std::set<std::size_t> shown;
        for (const Transfer& transfer : focus.service.transfers) {
            const auto line = std::partition_point(
                m_moment.lines.begin(), m_moment.lines.end(),
                [&](const CacheMoment::Line& each) { return each.address < alignDown(transfer.address, m_lineBytes); });
            if (shown.size() < most)
                shown.insert(static_cast<std::size_t>(line - m_moment.lines.begin()));
        }
        // Pages overlap by a line, so that what one request leaves for the next stays in view.
        const std::size_t first
            = std::min(*shown.begin() / std::max<std::size_t>(most - 1, 1) * std::max<std::size_t>(most - 1, 1),
                       m_moment.lines.size() - most);
        for (std::size_t line = first; shown.size() < most; ++line)
            shown.insert(line);
        m_shown.assign(shown.begin(), shown.end());
    }

    QRectF rectOf(Band band, std::size_t column) const
    {
        const qreal width = m_area.width() / static_cast<qreal>(m_shown.size());
        return {m_area.left() + static_cast<qreal>(column) * width, m_area.top() + static_cast<int>(band) * m_pitch,
                width - metrics::space, m_pitch * bandShare};
    }

    QRectF partOf(const QRectF& line, Address address, int bytes) const
    {
        return {line.left()
                    + line.width() * static_cast<qreal>(address % static_cast<Address>(m_lineBytes)) / m_lineBytes,
                line.top(), line.width() * std::min(bytes, m_lineBytes) / m_lineBytes, line.height()};
    }

    const SectoredCache& cacheOf(const CacheHierarchy& caches, Band band) const
    {
        return band == L1 ? caches.l1() : caches.l2();
    }

    void drawName(const CacheMoment::Line& line, const QRectF& rect)
    {
        const BlockReplay::Entry& owner = *line.owner;
        const QString address = qt(addressText(line.address, owner.origin, !owner.origin && line.address >> 24));
        const QString name = owner.array.empty() ? address : qt(owner.array) + " + " + address;
        m_sketch.text({rect.left(), metrics::textLine / 2 - metrics::hair}, elided(name, type::fine, rect.width()),
                      type::fine, m_theme.muted);
        m_sketch.mark(
            {.kind = Hotspot::Kind::Note, .rect = rect.adjusted(0, 0, 0, 3 * m_pitch), .note = "The line at " + name});
    }

    void drawRequest(Address line, std::size_t column)
    {
        const QRectF rect = rectOf(Request, column);
        m_sketch.add(Box{rect, {}, m_theme.rule});
        if (!m_moment.entry)
            return;
        const Service& service = m_moment.entry->service;
        for (const Transfer& transfer : service.transfers) {
            if (alignDown(transfer.address, m_lineBytes) == line)
                m_sketch.waste(partOf(rect, transfer.address, transfer.bytes));
        }
        const bool loads = service.request.instruction.operation == Operation::Load;
        for (const Piece& piece : service.pieces) {
            if (alignDown(piece.address, m_lineBytes) == line)
                m_sketch.add(Box{partOf(rect, piece.address, piece.bytes), m_theme.series(loads ? 0 : 2)});
        }
    }

    void drawWritten(const QRectF& line, Address sector, int bytes)
    {
        const QRectF box = partOf(line, sector, bytes).adjusted(0, 0, -metrics::hair, 0);
        m_sketch.waste(box);
        for (auto piece = m_moment.written.lower_bound(sector);
             piece != m_moment.written.end() && piece->first - sector < static_cast<Address>(bytes); ++piece)
            m_sketch.add(Box{partOf(line, piece->first, piece->second) & box, m_theme.series(2)});
    }

    void drawCached(const CacheMoment::Line& line, std::size_t column, Band band)
    {
        const SectoredCache& cache = cacheOf(m_moment.progress < 0.5 ? m_moment.before : m_moment.after, band);
        if (!cache.exists())
            return;
        const QRectF rect = rectOf(band, column);
        const int bytes = std::min(cache.level().sectorBytes, m_lineBytes);
        const bool loads = line.owner->service.request.instruction.operation == Operation::Load;
        if (!cache.peek(line.address) && line.wasTouched && (band == L2 || loads)) {
            m_sketch.add(Box{rect, {}, m_theme.muted, metrics::radius, metrics::stroke, true});
            m_sketch.fit(rect, {"pushed out", "out"}, type::paneTitle, m_theme.muted);
            return;
        }

        for (int offset = 0; offset < m_lineBytes; offset += bytes) {
            const Address at = line.address + static_cast<Address>(offset);
            const QRectF box = partOf(rect, at, bytes).adjusted(0, 0, -metrics::hair, 0);
            const SectoredCache::Line* held = cache.peek(at);
            const bool isDirty
                = held && (held->dirty & cache.sectorBit(at)) && !(m_moment.isWriteBack() && m_moment.progress >= 0.5);
            const bool isValid = held && (held->valid & cache.sectorBit(at));
            const std::optional<Outcome> outcome = m_moment.outcomeAt(at);
            const bool hits = outcome == (band == L1 ? Outcome::L1Hit : Outcome::L2Hit);
            const bool fills = isValid && (outcome == Outcome::FromDram || (band == L1 && outcome == Outcome::L2Hit));
            if (hits || fills) {
                m_sketch.add(Box{box, hits ? m_theme.good : m_theme.poor});
                m_sketch.fit(box, {hits ? "hit" : "miss"}, type::figure, m_theme.onColour, type::smallest);
            } else if (isDirty) {
                drawWritten(rect, at, bytes);
            } else {
                m_sketch.add(
                    Box{box, isValid ? m_theme.tint(m_theme.series(0), 0.45) : m_theme.tint(m_theme.rule, 0.5)});
            }
        }
    }

    /// In the write-back, and for a GPU without an L2.
    bool reachesDram(Address sector) const
    {
        const SectoredCache& l2 = m_moment.after.l2();
        if (!l2.exists())
            return m_moment.outcomeAt(sector) == Outcome::Written;
        const SectoredCache::Line* held = m_moment.isWriteBack() ? l2.peek(sector) : nullptr;
        return held && (held->dirty & l2.sectorBit(sector));
    }

    int dramSectorBytes() const { return std::min(m_moment.after.l2().level().sectorBytes, m_lineBytes); }

    void drawDram(Address line, std::size_t column)
    {
        const QRectF rect = rectOf(Dram, column);
        for (int offset = 0; offset < m_lineBytes; offset += dramSectorBytes()) {
            const Address at = line + static_cast<Address>(offset);
            const QRectF box = partOf(rect, at, dramSectorBytes()).adjusted(0, 0, -metrics::hair, 0);
            if (reachesDram(at) && m_moment.progress >= 0.5)
                drawWritten(rect, at, dramSectorBytes());
            else
                m_sketch.add(Box{
                    box, m_moment.outcomeAt(at) == Outcome::FromDram ? m_theme.poor : m_theme.tint(m_theme.idle, 0.7)});
        }
    }

    /// An arrow for each stretch of a line that goes the same way.
    void drawMoves(Address line, std::size_t column)
    {
        const int bytes = std::min(dramSectorBytes(), m_moment.after.l1().level().sectorBytes);
        const auto wayAt = [&](int offset) {
            const Address at = line + static_cast<Address>(offset);
            return std::pair(m_moment.outcomeAt(at), reachesDram(at));
        };
        for (int first = 0, end = bytes; first < m_lineBytes; first = std::exchange(end, end + bytes)) {
            while (end < m_lineBytes && wayAt(end) == wayAt(first))
                end += bytes;
            const auto [outcome, writesDram] = wayAt(first);
            const qreal x
                = partOf(rectOf(Request, column), line + static_cast<Address>(first), end - first).center().x();
            if (outcome == Outcome::L1Hit)
                drawWay(x, L1, Request, m_theme.good);
            else if (outcome == Outcome::L2Hit)
                drawWay(x, L2, Request, m_theme.good);
            else if (outcome == Outcome::FromDram)
                drawWay(x, Dram, Request, m_theme.poor);
            else if (outcome)
                drawWay(x, Request, writesDram ? Dram : L2, m_theme.series(2));
            else if (writesDram)
                drawWay(x, L2, Dram, m_theme.series(2));
        }
    }

    /// It stops at each cache on the way, but a store passes L1 by.
    void drawWay(qreal x, Band from, Band to, const QColor& colour)
    {
        const int direction = to > from ? 1 : -1;
        std::vector<Band> stops{from};
        for (int band = from + direction; band != to; band += direction) {
            if (cacheOf(m_moment.after, Band(band)).exists() && (band != L1 || direction < 0))
                stops.push_back(Band(band));
        }
        stops.push_back(to);

        for (std::size_t leg = 0; leg + 1 < stops.size(); ++leg) {
            const qreal grown
                = std::min(1.0, m_moment.progress * static_cast<qreal>(stops.size() - 1) - static_cast<qreal>(leg));
            const QRectF start = rectOf(stops[leg], 0);
            const QRectF end = rectOf(stops[leg + 1], 0);
            const qreal tail = direction > 0 ? start.bottom() + metrics::hair : start.top() - metrics::hair;
            const qreal tip
                = tail + ((direction > 0 ? end.top() - metrics::hair : end.bottom() + metrics::hair) - tail) * grown;
            const qreal head = metrics::space * direction;
            if ((tip - tail) * direction < metrics::space)
                continue;
            m_sketch.line({x, tail}, {x, tip - head}, colour, metrics::gap);
            m_sketch.add(Polyline{
                .points = QPolygonF({{x - metrics::space, tip - head}, {x + metrics::space, tip - head}, {x, tip}}),
                .fill = colour});
        }
    }

    void drawNamesAndCounts()
    {
        const ReuseCounts now = m_moment.counts();
        const ReuseCounts& total = m_moment.replay.total;
        const bool loads = total.loadBytesMoved > 0;
        const bool stores = total.storeBytesMoved > 0;
        const bool isFlushed = m_moment.isWriteBack() && m_moment.progress >= 0.5;
        const std::uint64_t dirty
            = isFlushed ? 0 : (m_moment.progress < 0.5 ? m_moment.before : m_moment.after).dirtyBytes();

        drawBand(Request, m_moment.entry ? QString("Warp %1").arg(m_moment.entry->warp) : "Warps",
                 {{loads, now.loadBytesMoved, "loaded"}, {stores, now.storeBytesMoved, "stored"}});
        drawBand(L1, "L1", {{loads, now.l1HitBytes, "hit"}});
        drawBand(L2, "L2", {{loads, now.l2HitBytes, "hit"}, {stores, dirty, "waiting"}});
        drawBand(Dram, "DRAM", {{loads, now.dramReadBytes, "read"}, {stores, now.dramWriteBytes, "written"}});
    }

    struct BandCount {
        bool applies = false;
        std::uint64_t bytes = 0;
        const char* word = "";
    };

    void drawBand(Band band, const QString& name, std::vector<BandCount> counts)
    {
        const QRectF rect = rectOf(band, 0);
        const bool exists = (band != L1 && band != L2) || cacheOf(m_moment.after, band).exists();
        m_sketch.text({0, rect.center().y()}, elided(name, type::figure, m_area.left() - metrics::gap), type::figure,
                      exists ? m_theme.ink : m_theme.muted);
        if (!exists) {
            const bool isSwitchedOff = band == L1 && m_moment.replay.gpu.l1Cache.capacity > 0;
            m_sketch.text({rect.left(), rect.center().y()},
                          isSwitchedOff ? "not used for global loads" : "this GPU has none", type::note, m_theme.muted);
            return;
        }

        std::erase_if(counts, [](const BandCount& count) { return !count.applies; });
        if (counts.empty())
            counts.push_back({});
        const qreal pitch = std::min(m_pitch / 2, metrics::laneHeight);
        qreal y = rect.center().y() - pitch * static_cast<qreal>(counts.size() - 1) / 2;
        for (const BandCount& count : counts) {
            const qreal left = m_area.right() + metrics::gap;
            const qreal word = textWidth(count.word, type::fine) + metrics::gap + metrics::hair;
            const QString number = count.applies ? qt(byteSize(count.bytes)) : "";
            TextStyle style = band == Dram ? type::headline : type::figure;
            while (textWidth(number, style) + word > countWidth + metrics::panelPadding)
                --style.size;
            const qreal width = m_sketch.text({left, y}, number, style, band == Dram ? m_theme.poor : m_theme.ink);
            m_sketch.text({left + (count.applies ? width + metrics::gap + metrics::hair : 0), y + metrics::hair},
                          count.applies ? count.word : "stores pass it by", type::fine, m_theme.muted);
            y += pitch;
        }
    }

    /// Every line of the block in small, with a mark under those that are drawn large. Returns its bottom.
    qreal drawOverview(qreal top)
    {
        constexpr std::size_t mostCells = 128;
        const std::size_t lines = m_moment.lines.size();
        const std::size_t each = (lines + mostCells - 1) / mostCells;
        const std::size_t cells = (lines + each - 1) / each;
        const qreal width = (m_area.width() - metrics::space) / static_cast<qreal>(cells);
        const qreal y = top + metrics::panelPadding;
        const auto rectAt = [&](std::size_t cell) {
            return QRectF(m_area.left() + static_cast<qreal>(cell) * width, y,
                          width - (width > metrics::gap ? metrics::hair : 0), metrics::space + metrics::hair);
        };
        for (std::size_t cell = 0; cell < cells; ++cell) {
            const Address address = m_moment.lines[cell * each].address;
            QColor colour = m_theme.tint(m_theme.rule, 0.5);
            if (m_moment.after.l1().peek(address))
                colour = m_theme.series(0);
            else if (m_moment.after.l2().peek(address))
                colour = m_theme.tint(m_theme.series(0), 0.45);
            m_sketch.add(Box{rectAt(cell), colour});
        }
        m_sketch.mark({.kind = Hotspot::Kind::Note,
                       .rect = rectAt(0) | rectAt(cells - 1),
                       .note = "All lines of the block. Dark ones are in L1, and pale ones only in L2."});
        for (const std::size_t line : m_shown)
            m_sketch.add(Box{rectAt(line / each).adjusted(0, metrics::space + 3 * metrics::hair, 0, metrics::arrowHead),
                             m_theme.ink});
        m_sketch.text({m_area.right() + metrics::gap, y + metrics::arrowHead},
                      QString("%1 of %2").arg(m_shown.size()).arg(qt(counted(lines, "line"))), type::fine,
                      m_theme.muted);
        return top + overviewHeight;
    }

    Sketch& m_sketch;
    const Theme& m_theme;
    const CacheMoment& m_moment;
    int m_lineBytes;
    QRectF m_area; ///< of the columns; it has no height
    qreal m_pitch = 0; ///< from band to band
    std::vector<std::size_t> m_shown; ///< indices of the moment's lines
};

} // namespace

qreal drawCacheBands(Sketch& sketch, const CacheMoment& moment, const QSizeF& room)
{
    return CacheBands(sketch, moment, room).draw();
}

} // namespace coalescope
