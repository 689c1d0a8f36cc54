#include "model/workloads/tileworkload.h"

#include "model/frontends/layout/writelayout.h"
#include "model/memory/rules.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

std::string faultText(const TileAccess& access, const PlacedRequest& placed)
{
    const int width = placed.request.instruction.width;
    if (placed.fault == TileFault::Split)
        return fmt::format("this layout splits the {} B that lane {} moves in {}, so that is not counted", width,
                           placed.lane, access.label);
    return fmt::format("this layout misaligns {}: lane {} is at byte {}, no multiple of {}. The GPU would fault, so "
                       "that is not counted",
                       access.label, placed.lane, placed.request.addresses[placed.lane], width);
}

} // namespace

TileWorkload::TileWorkload(const TileInput& input, const Architecture& gpu)
    : Workload(gpu)
    , m_tile(std::make_shared<const PlacedTile>(input, gpu))
    , m_report(blankReport())
{
    const TileLayout& layout = m_tile->layout;
    m_report.scope = fmt::format("a tile of {} × {} {}, {}", layout.rows(), layout.columns(), m_tile->element.name,
                                 byteSize(m_tile->bytesOf(layout)));
    m_report.warnings = m_tile->warnings;
    for (int id = 0; id < std::ssize(m_tile->accesses); ++id)
        count(id);
    complete(m_report);
}

void TileWorkload::count(int id)
{
    const TileAccess& access = m_tile->accesses[static_cast<std::size_t>(id)];
    AccessReport report{.id = id,
                        .label = access.label,
                        .instruction = access.instruction(),
                        .unit = std::string(costUnit(gpu(), access.instruction())),
                        .worst = {id, RequestPosition()}};
    std::optional<std::uint64_t> mostExcess;
    std::optional<PlacedRequest> broken;
    for (std::size_t index = 0; index < access.requests.size(); ++index) {
        const PlacedRequest placed = m_tile->place(access.requests[index]);
        if (placed.fault != TileFault::None) {
            broken = broken.value_or(placed);
            continue;
        }
        const Counts counts = countRequest(gpu(), placed.request);
        report.counts.add(counts, access.requests[index].times);
        if (counts.excess() > mostExcess) {
            mostExcess = counts.excess();
            report.worst.position->occurrence = index;
            report.judge(gpu(), placed.request);
        }
    }
    if (broken) {
        report.verdict = Verdict::Poor;
        report.badge = broken->fault == TileFault::Split ? "split" : "misaligned";
        addWarning(m_report.warnings,
                   {Diagnostic::Kind::Misaligned, faultText(access, *broken), {}, {.accesses = {id}}});
    }
    m_report.accesses.push_back(std::move(report));
}

Report TileWorkload::analyze(const Job&, const PartialReport&) const
{
    return m_report;
}

Shown TileWorkload::show(const Selection& selection, const Job&) const
{
    Shown shown{.values = printedLayout(m_tile->layout), .warnings = m_report.warnings, .tile = m_tile};
    if (m_tile->accesses.empty()) {
        shown.absence = "Add an access to see how this tile is used.";
        return shown;
    }
    const std::vector<const AccessReport*> ranked = m_report.worstFirst();
    int id = ranked.empty() ? 0 : ranked.front()->id;
    if (selection.access && *selection.access < std::ssize(m_tile->accesses))
        id = *selection.access;
    const TileAccess& access = m_tile->accesses[static_cast<std::size_t>(id)];
    const RequestPosition wanted
        = selection.position.value_or(*m_report.accesses[static_cast<std::size_t>(id)].worst.position);
    const std::uint64_t index = std::min<std::uint64_t>(wanted.occurrence, access.requests.size() - 1);

    shown.selection = {id, RequestPosition{0, 0, index}};
    shown.label = access.label;
    shown.occurrences = access.requests.size();
    if (shown.occurrences > 1)
        shown.where = fmt::format("request {} of {}", index + 1, shown.occurrences);
    if (const PlacedRequest placed = m_tile->place(access.requests[index]); placed.fault == TileFault::None)
        shown.parts = {placed.request};
    else
        shown.absence = capitalized(faultText(access, placed)) + '.';
    return shown;
}

Selection TileWorkload::counterpart(const Workload& other, const Shown& shown) const
{
    return other.tile() ? shown.selection : Selection();
}

std::optional<Selection> TileWorkload::neighbour(const Selection& selection, Playback way, bool, const Job&) const
{
    std::vector<Selection> all;
    for (int id = 0; id < std::ssize(m_tile->accesses); ++id) {
        for (std::size_t index = 0; index < m_tile->accesses[static_cast<std::size_t>(id)].requests.size(); ++index)
            all.push_back({id, RequestPosition{0, 0, index}});
    }
    const std::ptrdiff_t now = std::find(all.begin(), all.end(), selection) - all.begin();
    const std::ptrdiff_t step = way == Playback::Next ? 1 : -1;
    const std::ptrdiff_t next = way == Playback::First ? 0 : now + step;
    return next >= 0 && next < std::ssize(all) ? std::optional(all[static_cast<std::size_t>(next)]) : std::nullopt;
}

void TileWorkload::forEachRequest(const Visitor& visit, const Job& job) const
{
    for (int id = 0; id < std::ssize(m_tile->accesses); ++id) {
        for (const TileRequest& request : m_tile->accesses[static_cast<std::size_t>(id)].requests) {
            job.stopIfCancelled();
            const PlacedRequest placed = m_tile->place(request);
            for (std::uint64_t time = 0; placed.fault == TileFault::None && time < request.times; ++time) {
                if (!visit({placed.request, id}))
                    return;
            }
        }
    }
}

} // namespace coalescope
