#include "views/figures/caches/cacheview.h"

#include "model/explain/steps.h"
#include "model/text/wording.h"

#include <map>

namespace coalescope {
namespace {

using Outcome = CacheHierarchy::Outcome;

constexpr std::size_t mostDrawnLines = 192;

double ratio(std::uint64_t part, std::uint64_t whole)
{
    return whole ? static_cast<double>(part) / static_cast<double>(whole) : 1;
}

std::uint64_t distinctLoadedBytes(const BlockReplay& replay)
{
    std::map<Address, int> pieces;
    for (const BlockReplay::Entry& entry : replay.entries) {
        for (std::size_t i = 0;
             entry.service.request.instruction.operation == Operation::Load && i < entry.service.pieces.size(); ++i)
            pieces[entry.service.pieces[i].address]
                = std::max(pieces[entry.service.pieces[i].address], entry.service.pieces[i].bytes);
    }
    std::uint64_t bytes = 0;
    Address covered = 0;
    for (const auto& [address, size] : pieces) {
        const Address end = address + static_cast<Address>(size);
        bytes += end - std::min(end, std::max(address, covered));
        covered = std::max(covered, end);
    }
    return bytes;
}

QString cacheHeadline(const BlockReplay& replay)
{
    const ReuseCounts& total = replay.total;
    const bool hasL1 = replay.gpu.l1 && replay.gpu.l1Cache.capacity > 0;
    if (total.loadBytesMoved == 0 && total.dramWriteBytes < total.storeBytesMoved)
        return qt("L2 gathers " + byteSize(total.storeBytesMoved) + " of stores into "
                  + byteSize(total.dramWriteBytes));
    if (total.loadBytesMoved == 0)
        return qt("All " + byteSize(total.storeBytesMoved) + " of stores reach DRAM");
    const std::string perRequest = percent(ratio(total.loadBytesRequested, total.loadBytesMoved));
    if (!hasL1 && replay.gpu.l2Cache.capacity == 0)
        return qt("Loads: " + perRequest + " efficient, and no cache to help");
    const std::uint64_t distinct = distinctLoadedBytes(replay);
    const std::uint64_t fetched = hasL1 ? total.l1MissBytes : total.dramReadBytes;
    const std::string cache = hasL1 ? "L1" : "L2";
    // Where bytes are read more than once, the two efficiencies have different bases and would mislead.
    if (distinct < total.loadBytesRequested)
        return qt("Loads: " + byteSize(total.loadBytesMoved) + " asked for, " + byteSize(fetched) + " after " + cache);
    return qt("Loads: " + perRequest + " per request, " + percent(ratio(distinct, fetched)) + " after " + cache);
}

std::size_t columnsFor(std::size_t lines)
{
    if (lines <= 4)
        return 1;
    if (lines <= 10)
        return 2;
    return lines <= 48 ? 4 : 8;
}

class CacheDiagram {
public:
    CacheDiagram(const BlockReplay& replay, double time, const Theme& theme)
        : m_replay(replay)
        , m_theme(theme)
        , m_sketch(theme)
        , m_caches(replay.gpu)
        , m_step(static_cast<int>(std::ceil(std::clamp<double>(time, 0, lastStepOf(replay)))))
    {
        for (int i = 0; i < std::ssize(replay.entries); ++i) {
            const BlockReplay::Entry& entry = replay.entries[static_cast<std::size_t>(i)];
            const bool loads = entry.service.request.instruction.operation == Operation::Load;
            for (const Transfer& transfer : entry.service.transfers) {
                m_l2Lines.try_emplace(alignDown(transfer.address, replay.gpu.l2Cache.lineBytes), &entry);
                if (loads)
                    m_l1Lines.try_emplace(alignDown(transfer.address, replay.gpu.l1Cache.lineBytes), &entry);
            }
            if (i >= m_step)
                continue;
            m_caches.play(entry.service, i + 1 == m_step ? &m_events : nullptr);
            for (std::size_t p = 0; !loads && p < entry.service.pieces.size(); ++p)
                m_written[entry.service.pieces[p].address] = entry.service.pieces[p].bytes;
        }
    }

    Scene compose(const QSizeF& room, bool caption)
    {
        const qreal half = (room.width() - metrics::margin) / 2;
        const qreal barsHeight = 4 * metrics::usualRow + metrics::laneHeight;
        const qreal below = barsHeight + metrics::wideSpace + (caption ? 2 * metrics::usualRow : 0);
        const qreal gridHeight
            = room.height() > 0 ? std::max(room.height() - below, metrics::usualArrows) : metrics::longestArrows;
        qreal y = std::max(drawLevel({0, 0, half, gridHeight}, true),
                           drawLevel({half + metrics::margin, 0, half, gridHeight}, false));
        y += metrics::panelPadding;
        const bool ended = m_step == lastStepOf(m_replay);
        const ReuseCounts now = ended ? m_caches.finalCounts() : m_caches.counts();
        drawBars({0, y, half, barsHeight}, "Loads so far",
                 {{"moved per request", now.loadBytesMoved},
                  {"found in L1", now.l1HitBytes},
                  {"fetched after L1", now.l1MissBytes},
                  {"read from DRAM", now.dramReadBytes}});
        drawBars({half + metrics::margin, y, half, barsHeight}, "Stores so far",
                 {{"moved per request", now.storeBytesMoved},
                  {"dirty in L2", ended ? 0 : m_caches.dirtyBytes()},
                  {"written to DRAM", now.dramWriteBytes}});
        y += barsHeight;
        if (caption)
            m_sketch.paragraph({0, y, room.width(), 0}, captionText(), type::body, m_theme.ink);
        m_sketch.scene().size = {room.width(), y + (caption ? 2 * metrics::usualRow : 0)};
        return std::move(m_sketch.scene());
    }

private:
    QString captionText() const
    {
        if (m_step == 0)
            return "The caches start cold. The block's warps will take turns, one request each, and wait at barriers.";
        if (m_step == lastStepOf(m_replay))
            return "At the end, L2 writes its dirty sectors back. This is a model: LRU, a cold start, and one block "
                   "alone.";
        const BlockReplay::Entry& entry = m_replay.entries[static_cast<std::size_t>(m_step - 1)];
        std::map<Outcome, std::uint64_t> bytes;
        for (const CacheHierarchy::Event& event : m_events)
            bytes[event.outcome] += static_cast<std::uint64_t>(event.bytes);
        const bool cached = m_caches.l2().exists();
        const std::array words{"hit in L1", "hit in L2", "come from DRAM", cached ? "turn dirty in L2" : "go to DRAM",
                               "join sectors that are dirty already"};
        std::vector<std::string> results;
        results.reserve(bytes.size());
        for (const auto& [outcome, size] : bytes)
            results.push_back(byteSize(size) + ' ' + words.at(static_cast<std::size_t>(outcome)));
        return QString("Warp %1, %2 %3: %4.")
            .arg(entry.warp)
            .arg(qt(entry.service.request.instruction.verb()), qt(entry.label).left(40), qt(listed(results)));
    }

    qreal drawLevel(const QRectF& room, bool first)
    {
        const SectoredCache& cache = first ? m_caches.l1() : m_caches.l2();
        const CacheLevel& level = cache.level();
        const auto& lines = first ? m_l1Lines : m_l2Lines;
        const QString name = first ? "L1" : "L2";
        const qreal indent
            = m_sketch.text({room.left(), metrics::textLine / 2}, name, type::paneTitle, m_theme.ink) + metrics::space;
        QString about = qt(byteSize(level.capacity)) + QString(" nominal · %1 B lines").arg(level.lineBytes)
            + (level.sectorBytes < level.lineBytes ? QString(" · %1 B sectors").arg(level.sectorBytes) : QString());
        if (!cache.exists())
            about = first && m_replay.gpu.l1Cache.capacity ? "not used for global loads" : "this GPU has none";
        else if (lines.empty())
            about = "stores pass it by";
        m_sketch.text({room.left() + indent, metrics::textLine / 2}, elided(about, type::note, room.width() - indent),
                      type::note, m_theme.muted);
        if (!cache.exists() || lines.empty())
            return metrics::laneHeight;

        const std::size_t drawn = std::min(lines.size(), mostDrawnLines);
        const qreal spare = room.height() - metrics::laneHeight - (drawn < lines.size() ? metrics::textLine : 0);
        const std::size_t columns = columnsFor(drawn);
        const std::size_t rows = (drawn + columns - 1) / columns;
        const QSizeF cell(room.width() / static_cast<qreal>(columns),
                          std::min(spare / static_cast<qreal>(rows), metrics::transferHeight + metrics::space));
        auto line = lines.begin();
        for (std::size_t i = 0; i < drawn; ++i, ++line) {
            const std::size_t row = i / columns;
            const QPointF corner(room.left() + static_cast<qreal>(i % columns) * cell.width(),
                                 metrics::laneHeight + static_cast<qreal>(row) * cell.height());
            drawLine(QRectF(corner, cell).adjusted(0, 0, -metrics::gap, -std::min(metrics::gap, cell.height() / 4)),
                     cache, line->first, *line->second, first);
        }
        const qreal bottom = metrics::laneHeight + static_cast<qreal>(rows) * cell.height();
        if (drawn == lines.size())
            return bottom;
        m_sketch.text({room.left(), bottom + metrics::textLine / 2},
                      qt(counted(lines.size() - drawn, "more line")) + " counted, not drawn", type::fine,
                      m_theme.muted);
        return bottom + metrics::textLine;
    }

    void drawLine(QRectF rect, const SectoredCache& cache, Address address, const BlockReplay::Entry& owner, bool first)
    {
        const QString name = qt((owner.array.empty() ? "" : owner.array + " + ")
                                + addressText(address, owner.origin, !owner.origin && address >> 24));
        m_sketch.mark({.kind = Hotspot::Kind::Note, .rect = rect, .note = "The line at " + name});
        if (rect.height() >= metrics::laneHeight) {
            m_sketch.text({rect.left(), rect.top() + metrics::shortestRow / 2},
                          elided(name, type::fine.sized(10), rect.width()), type::fine.sized(10), m_theme.muted);
            rect.setTop(rect.top() + metrics::shortestRow);
        }
        const CacheLevel& level = cache.level();
        const SectoredCache::Line* line = cache.peek(address);
        const auto span = [&](Address at, int bytes) {
            return QRectF(rect.left() + rect.width() * static_cast<qreal>(at - address) / level.lineBytes, rect.top(),
                          rect.width() * bytes / level.lineBytes, rect.height());
        };
        for (int offset = 0; offset < level.lineBytes; offset += level.sectorBytes) {
            const Address at = address + static_cast<Address>(offset);
            const QRectF box = span(at, level.sectorBytes).adjusted(0, 0, -metrics::hair, 0);
            const bool dirty = line && (line->dirty & cache.sectorBit(at));
            const bool valid = line && (line->valid & cache.sectorBit(at));
            const auto event = std::find_if(m_events.begin(), m_events.end(), [&](const CacheHierarchy::Event& e) {
                const int larger = std::max(e.bytes, level.sectorBytes);
                return alignDown(e.address, larger) == alignDown(at, larger)
                    && (first ? e.outcome <= Outcome::FromDram : e.outcome != Outcome::L1Hit);
            });
            const bool hit = event != m_events.end() && event->outcome == (first ? Outcome::L1Hit : Outcome::L2Hit);
            const bool miss = event != m_events.end() && !hit && event->outcome <= Outcome::FromDram;
            QColor colour = m_theme.tint(valid && !dirty ? m_theme.series(0) : m_theme.rule, 0.45);
            if (hit || miss)
                colour = hit ? m_theme.good : m_theme.poor;
            m_sketch.add(Box{box, colour});
            if (hit || miss)
                m_sketch.fit(box, {hit ? "hit" : "miss", hit ? "h" : "m"}, type::chip, m_theme.onColour);
            if (!dirty || hit || miss)
                continue;
            m_sketch.waste(box);
            for (auto piece = m_written.lower_bound(at);
                 piece != m_written.end() && piece->first - at < static_cast<Address>(level.sectorBytes); ++piece)
                m_sketch.add(Box{span(piece->first, piece->second) & box, m_theme.series(2)});
            if (event != m_events.end())
                m_sketch.add(Box{box, {}, m_theme.ink, 0, metrics::stroke});
        }
    }

    void drawBars(const QRectF& room, const QString& title, const std::vector<std::pair<QString, std::uint64_t>>& bars)
    {
        const ReuseCounts& total = m_replay.total;
        const std::uint64_t longest
            = std::max({total.loadBytesMoved, total.storeBytesMoved, total.dramReadBytes, total.dramWriteBytes});
        const qreal left = room.left() + textWidth("moved per request", type::note) + metrics::space;
        const qreal width = room.right() - left - textWidth("000.0 KiB", type::section) - metrics::gap;
        m_sketch.text({room.left(), room.top() + metrics::textLine / 2}, title, type::section, m_theme.muted);
        qreal y = room.top() + metrics::textLine + metrics::usualRow / 2;
        for (const auto& [name, bytes] : bars) {
            const qreal length = width * ratio(bytes, longest);
            m_sketch.text({room.left(), y}, name, type::note, m_theme.ink);
            if (bytes > 0)
                m_sketch.add(Box{{left, y - metrics::swatch / 2, length, metrics::swatch},
                                 name == bars.front().first ? m_theme.idle : m_theme.accent});
            m_sketch.text({left + length + metrics::gap, y}, qt(byteSize(bytes)), type::section, m_theme.ink);
            y += metrics::usualRow;
        }
    }

    const BlockReplay& m_replay;
    const Theme& m_theme;
    Sketch m_sketch;
    CacheHierarchy m_caches;
    int m_step;
    std::vector<CacheHierarchy::Event> m_events; ///< of the current request
    std::map<Address, const BlockReplay::Entry*> m_l1Lines; ///< with the first request that touches each
    std::map<Address, const BlockReplay::Entry*> m_l2Lines;
    std::map<Address, int> m_written;
};

} // namespace

int lastStepOf(const BlockReplay& replay)
{
    return replay.entries.empty() ? 0 : static_cast<int>(replay.entries.size()) + 1;
}

Scene composeCacheView(const BlockReplay& replay, double time, const FigureParts& parts, const Theme& theme,
                       const QSizeF& room)
{
    if (replay.entries.empty())
        return composeNotice("Nothing goes through the caches", "This block makes no request to global memory.", theme,
                             room);
    using Swatch = LegendItem::Swatch;
    const QString headline = cacheHeadline(replay);
    const QString detail = qt((replay.truncated ? "The first " : "") + counted(replay.entries.size(), "global request")
                              + " of one block · " + replay.gpu.caption());
    const PageText text{headline,
                        detail,
                        {{Swatch::Filled, theme.tint(theme.series(0), 0.45), "in the cache"},
                         {Swatch::Filled, theme.good, "hit"},
                         {Swatch::Filled, theme.poor, "miss"},
                         {Swatch::Filled, theme.series(2), "written"},
                         {Swatch::Hatched, {}, "dirty, not written"}},
                        headline + ". " + detail};
    return composePage(text, parts, theme, room, [&](const QSizeF& body) {
        return CacheDiagram(replay, time, theme).compose(body, parts.caption);
    });
}

} // namespace coalescope
