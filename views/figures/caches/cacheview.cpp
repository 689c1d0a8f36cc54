#include "views/figures/caches/cacheview.h"

#include "model/text/wording.h"
#include "views/figures/caches/cachebands.h"

#include <map>

namespace coalescope {
namespace {

using Outcome = CacheHierarchy::Outcome;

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

QString captionOf(const CacheMoment& moment)
{
    if (moment.step == 0)
        return "The caches start cold. The block's warps will take turns, one request each, and wait at barriers.";
    if (!moment.entry)
        return QString(moment.after.dirtyBytes() ? "At the end, L2 writes what waits in it to DRAM. " : "")
            + "This is a model: a cold start, one block alone, and the least recently used line leaves first.";

    std::map<Outcome, std::uint64_t> bytes;
    for (const CacheHierarchy::Event& event : moment.events)
        bytes[event.outcome] += static_cast<std::uint64_t>(event.bytes);
    const std::array words{"hit in L1", "hit in L2", "come from DRAM",
                           moment.after.l2().exists() ? "wait in L2" : "go to DRAM",
                           "join sectors that wait in L2 already"};
    std::vector<std::string> results;
    results.reserve(bytes.size());
    for (const auto& [outcome, size] : bytes)
        results.push_back(byteSize(size) + ' ' + words.at(static_cast<std::size_t>(outcome)));
    const BlockReplay::Entry& entry = *moment.entry;
    return QString("Warp %1, %2 %3: %4.")
        .arg(entry.warp)
        .arg(qt(entry.service.request.instruction.verb()), qt(entry.label).left(40), qt(listed(results)));
}

Scene composeCacheBody(const CacheMoment& moment, bool hasCaption, const Theme& theme, const QSizeF& room)
{
    const bool isColumn = isNarrow(room.width());
    const qreal caption = hasCaption ? metrics::space + (isColumn ? 3 : 2) * metrics::usualRow : 0;
    Sketch sketch(theme);
    const qreal bottom = drawCacheBands(
        sketch, moment, {room.width(), room.height() > 0 ? std::max(room.height() - caption, metrics::hair) : 0});
    if (hasCaption)
        sketch.paragraph({0, bottom + metrics::space, room.width(), 0}, captionOf(moment),
                         isColumn ? type::fine : type::body, theme.ink);
    sketch.scene().size = {room.width(), bottom + caption};
    return std::move(sketch.scene());
}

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
    PageText text{headline,
                  detail,
                  {{Swatch::Filled, theme.tint(theme.series(0), 0.45), "in the cache"}},
                  headline + ". " + detail};
    if (replay.total.loadBytesMoved > 0)
        text.legend.insert(text.legend.end(),
                           {{Swatch::Filled, theme.series(0), "loaded"},
                            {Swatch::Filled, theme.good, "hit"},
                            {Swatch::Filled, theme.poor, "miss"}});
    if (replay.total.storeBytesMoved > 0)
        text.legend.push_back({Swatch::Filled, theme.series(2), "stored"});
    text.legend.push_back({Swatch::Hatched, {}, "moved, not used"});
    return composePage(text, parts, theme, room, [&](const QSizeF& body) {
        return composeCacheBody(CacheMoment(replay, time), parts.caption, theme, body);
    });
}

} // namespace coalescope
