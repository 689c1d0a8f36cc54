#include "model/workloads/kernelworkload.h"

#include "model/memory/countcache.h"
#include "model/program/fold/fold.h"
#include "model/program/ir/program.h"
#include "model/program/run/launchwork.h"
#include "model/text/dim3text.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace coalescope {
namespace {

/// Enough requests to rank a block's accesses or count a loop, and few enough to run within a frame.
constexpr std::uint64_t glanceRequests = 20'000;
constexpr std::uint64_t firstEstimateBlocks = 16;
/// Finding a late request means running its warp up to it, so only so many accesses are judged by theirs.
constexpr std::uint64_t latestJudgedOccurrence = 100'000;

Address originOf(const Kernel& kernel, int array)
{
    return array < 0 ? 0 : kernel.arrays.at(static_cast<std::size_t>(array)).origin;
}

/// The sites that do the same to the same array as `site`, one for each access in the source.
std::vector<int> siblingsIn(const Kernel& kernel, const Kernel& home, const AccessSite& site)
{
    const auto arrayName = [](const Kernel& owner, const AccessSite& access) {
        if (access.array < 0)
            return std::string();
        return owner.arrays.at(static_cast<std::size_t>(access.array)).name;
    };
    std::vector<int> siblings;
    for (int i = 0; i < static_cast<int>(kernel.sites.size()); ++i) {
        const AccessSite& other = kernel.sites[static_cast<std::size_t>(i)];
        if (other.part == 0 && other.instruction.operation == site.instruction.operation
            && arrayName(kernel, other) == arrayName(home, site))
            siblings.push_back(i);
    }
    return siblings;
}

/// Until an access is judged by its worst request, its totals must do.
void judgeByTotals(AccessReport& access)
{
    const bool isCostly = access.counts.excess() > 0;
    access.verdict = isCostly ? Verdict::Poor : Verdict::Ideal;
    access.badge = isCostly ? "costly" : "ideal";
    if (!access.counts.requests)
        access.badge = "not counted";
}

/// "stride = 3, offset = 5", for the first few that move an address.
std::string valuesText(const std::vector<Parameter>& parameters)
{
    constexpr std::size_t mostValues = 8;
    std::vector<std::string> values;
    for (const Parameter& parameter : parameters) {
        const bool isOffset = parameter.kind == Parameter::Kind::PointerOffset;
        if (!parameter.affectsAddresses || (isOffset && parameter.value == 0) || values.size() == mostValues)
            continue;
        if (isOffset)
            values.push_back(fmt::format("{} starts at byte {}", parameter.name, parameter.value));
        else
            values.push_back(
                fmt::format("{} = {}", parameter.name,
                            parameter.typeName.empty() ? std::to_string(parameter.value) : parameter.typeName));
    }
    return fmt::format("{}", fmt::join(values, ", "));
}

} // namespace

KernelWorkload::KernelWorkload(Kernel kernel, Origin origin)
    : Workload(*kernel.gpu)
    , m_isOneAccess(origin.isOneAccess)
    , m_condition(std::move(origin.condition))
    , m_givenShapes(std::move(origin.shapes))
    , m_merged(std::move(origin.merged))
    , m_file(std::move(origin.file))
    , m_kernel(std::move(kernel))
{
}

const std::vector<ArrayShape>& KernelWorkload::arrayShapes(const Job& job) const
{
    const std::lock_guard lock(m_shapesMutex);
    if (!m_shapes)
        m_shapes = placedIn(m_file, [&] { return findShapes(m_kernel, m_givenShapes, {job.cancel}); });
    return *m_shapes;
}

Report KernelWorkload::analyze(const Job& job, const PartialReport& partial) const
{
    std::optional<LaunchTotals> totals = placedIn(m_file, [&] { return foldLaunch(m_kernel, job); });
    if (!totals && partial && m_kernel.grid.volume() > 8 * firstEstimateBlocks)
        partial(estimate(firstEstimateBlocks, {job.cancel}));
    return placedIn(m_file, [&] {
        try {
            Report report = reportOf(totals ? *totals : countLaunch(m_kernel, job), job);
            addCompiledTotals(report, {job.cancel});
            return report;
        } catch (const LaunchTooLarge&) {
            // Whoever takes estimates is better served by one than by a refusal.
            if (!partial)
                throw;
            Report report = estimate(firstEstimateBlocks, job);
            report.warnings.push_back(
                {Diagnostic::Kind::Estimated, "the launch is too large to count in full", {m_file}});
            return report;
        }
    });
}

/// Says, for each kind of access whose cost the compiler changes, what it is likely to become.
void KernelWorkload::addCompiledTotals(Report& report, const Job& job) const
{
    constexpr std::uint64_t sampledBlocks = 64;
    if (!m_merged || std::none_of(m_kernel.sites.begin(), m_kernel.sites.end(), [](const AccessSite& site) {
            return site.mergeable;
        }))
        return;
    Totals compiled;
    try {
        const Kernel merged = m_merged();
        const std::optional<LaunchTotals> folded = foldLaunch(merged, job);
        const LaunchTotals counted = folded ? *folded : countLaunch(merged, job, sampledBlocks);
        for (std::size_t site = 0; site < merged.sites.size(); ++site)
            compiled.add(merged.sites[site].instruction, counted.sites[site].counts);
    } catch (const InputError&) {
        // Merging unrolls more, and may pass a limit. The count as written stands without it.
        return;
    }
    report.compiled = compiled;
    for (Space space : allSpaces) {
        for (Operation operation : allOperations) {
            const std::uint64_t written = report.totals.at(space, operation).cost();
            const std::uint64_t likely = compiled.at(space, operation).cost();
            if (written == likely)
                continue;
            report.warnings.push_back({Diagnostic::Kind::Remark,
                                       fmt::format("{} of {} {}s: as written {}, compiled about {}",
                                                   countsWavefronts(space) ? "wavefronts" : "transactions",
                                                   nameOf(space), nameOf(operation), grouped(written), grouped(likely)),
                                       {m_file}});
        }
    }
}

Report KernelWorkload::estimate(std::uint64_t blocks, const Job& job) const
{
    return placedIn(m_file, [&] { return reportOf(countLaunch(m_kernel, job, blocks), job); });
}

Report KernelWorkload::reportOf(const LaunchTotals& totals, const Job& job) const
{
    Report report = blankReport();
    report.scope = fmt::format("{} block{} of {} threads", sizeText(m_kernel.grid),
                               m_kernel.grid.volume() == 1 ? "" : "s", sizeText(m_kernel.block));
    report.estimate = totals.blocksRun < m_kernel.grid.volume();
    report.warnings = inFile(m_kernel.warnings);
    addWarnings(report.warnings, inFile(totals.warnings));

    std::map<std::pair<std::uint64_t, int>, std::size_t> wantedByWarp;
    for (std::size_t i = 0; i < m_kernel.sites.size(); ++i) {
        const AccessSite& site = m_kernel.sites[i];
        const SiteTotals& sums = totals.sites[i];
        const auto id = static_cast<int>(i);
        report.accesses.push_back(
            {.id = id,
             .kernel = m_kernel.name,
             .label = site.label,
             .place = site.place,
             .instruction = site.instruction,
             .counts = sums.counts,
             .unit = std::string(costUnit(gpu(), site.instruction)),
             .worst = {id, sums.worst},

             .part = site.part,
             .parts = site.parts,
             .mergeable = site.mergeable,
             .isInHeader = !m_isOneAccess && !site.place.file.empty() && site.place.file != m_kernel.sourceFile,
             .calls = site.calls,
             .ptxLine = site.ptxLine});
        judgeByTotals(report.accesses.back());
        if (sums.counts.requests > 0 && sums.worst.occurrence <= latestJudgedOccurrence)
            ++wantedByWarp[{sums.worst.block, sums.worst.warp}];
    }
    for (const auto& [warp, count] : wantedByWarp) {
        std::size_t wanted = count;
        runWarp(m_kernel, warp.first, warp.second,
                [&](const IssuedRequest& issued) {
                    AccessReport& access = report.accesses[static_cast<std::size_t>(issued.site)];
                    if (access.worst.position != issued.position || issued.position.occurrence > latestJudgedOccurrence)
                        return true;
                    access.judge(gpu(), issued.request);
                    return --wanted > 0;
                },
                {job.cancel});
    }
    for (auto site = m_kernel.program->bulkCopies.begin(); const BulkTotals& bulk : totals.bulkCopies) {
        if (bulk.copies > 0)
            report.bulkCopies.push_back(
                {site->label, site->place, bulk.copies, site->hasSize ? std::optional(bulk.bytes) : std::nullopt});
        ++site;
    }
    complete(report);
    return report;
}

Selection KernelWorkload::settled(const Selection& selection, const Job& job) const
{
    Selection result{selection.access, selection.position};
    if (m_isOneAccess)
        result.access = std::min(result.access.value_or(0), static_cast<int>(m_kernel.sites.size()) - 1);
    if (result.access >= static_cast<int>(m_kernel.sites.size()))
        result.access.reset();
    if (result.position) {
        result.position->block = std::min(result.position->block, m_kernel.grid.volume() - 1);
        result.position->warp = std::min(result.position->warp, m_kernel.warpsPerBlock() - 1);
        if (result.access)
            return result;
    }

    struct Tally {
        std::uint64_t excess = 0;
        std::uint64_t mostExcess = 0;
        std::optional<RequestPosition> position;
    };
    std::vector<Tally> tallies(m_kernel.sites.size());
    CountCache cache(gpu());
    const std::uint64_t block = result.position ? result.position->block : 0;
    const std::uint64_t share = glanceRequests / static_cast<std::uint64_t>(m_kernel.warpsPerBlock());
    for (int warp = 0; warp < m_kernel.warpsPerBlock(); ++warp) {
        std::uint64_t seen = 0;
        runWarp(
            m_kernel, block, warp,
            [&](const IssuedRequest& issued) {
                Tally& tally = tallies[static_cast<std::size_t>(issued.site)];
                const std::uint64_t excess = m_isOneAccess ? 0 : cache.count(issued.request).excess();
                tally.excess += excess;
                if (!tally.position || excess > tally.mostExcess)
                    tally = {tally.excess, excess, issued.position};
                return ++seen < share;
            },
            job);
    }
    if (!result.access) {
        const auto worst = std::max_element(tallies.begin(), tallies.end(), [](const Tally& a, const Tally& b) {
            return std::pair(a.position.has_value(), a.excess) < std::pair(b.position.has_value(), b.excess);
        });
        result.access = static_cast<int>(worst - tallies.begin());
    }
    if (!result.position)
        result.position = tallies[static_cast<std::size_t>(*result.access)].position.value_or(RequestPosition());
    return result;
}

Shown KernelWorkload::show(const Selection& selection, const Job& job) const
{
    Shown shown{.block = m_kernel.block,
                .blocks = m_kernel.grid.volume(),
                .warps = m_kernel.warpsPerBlock(),
                .warnings = inFile(m_kernel.warnings)};
    if (m_kernel.sites.empty()) {
        shown.absence = "This code touches no global, shared, constant or local memory.";
        return shown;
    }
    return placedIn(m_file, [&] {
        shown.selection = settled(selection, job);
        RequestPosition& position = *shown.selection.position;
        const AccessSite& site = m_kernel.sites[static_cast<std::size_t>(*shown.selection.access)];
        const int firstSite = *shown.selection.access - site.part;
        shown.label = site.label;
        shown.values = valuesText(m_kernel.parameters);
        shown.condition = m_condition;
        shown.part = site.part;
        shown.array = site.array;
        shown.parts.assign(static_cast<std::size_t>(site.parts), Request{site.instruction});
        shown.occurrences = 0;

        std::uint64_t seenPast = 0;
        const auto collect = [&](const IssuedRequest& issued) {
            const int part = issued.site - firstSite;
            if (part >= 0 && part < site.parts) {
                shown.occurrences = std::max(shown.occurrences, issued.position.occurrence + 1);
                if (issued.position.occurrence <= position.occurrence) {
                    shown.parts[static_cast<std::size_t>(part)] = issued.request;
                    shown.array = issued.array;
                }
            }
            shown.moreOccurrences = shown.occurrences > position.occurrence && ++seenPast > glanceRequests;
            return !shown.moreOccurrences;
        };
        const std::vector<Diagnostic> warnings = inFile(runWarp(m_kernel, position.block, position.warp, collect, job));
        addWarnings(shown.warnings, warnings);
        position.occurrence = std::min(position.occurrence, std::max<std::uint64_t>(shown.occurrences, 1) - 1);
        shown.origin = originOf(m_kernel, shown.array);
        shown.where = whereOf(position, shown.occurrences > 1);

        // An access that could not be counted must not be drawn as if its lanes were idle.
        const auto reason = std::find_if(warnings.begin(), warnings.end(), [&](const Diagnostic& warning) {
            return warning.leavesGap() && warning.place.line == site.place.line;
        });
        const auto gap
            = std::find_if(shown.warnings.begin(), shown.warnings.end(), std::mem_fn(&Diagnostic::leavesGap));
        const Diagnostic* why = m_isOneAccess || gap == shown.warnings.end() ? nullptr : &*gap;
        if (reason != warnings.end())
            why = &*reason;
        if (shown.occurrences == 0 && why) {
            shown.parts.clear();
            shown.absence = capitalized(why->cause) + '.';
        }
        return shown;
    });
}

std::string KernelWorkload::whereOf(const RequestPosition& position, bool repeats) const
{
    std::string where = fmt::format("warp {}", position.warp);
    if (m_kernel.grid.volume() > 1)
        where = fmt::format("block {} · {}", positionText(m_kernel.grid, position.block), where);
    return repeats ? fmt::format("{} · iteration {}", where, position.occurrence) : where;
}

Selection KernelWorkload::counterpart(const Workload& other, const Shown& shown) const
{
    const Kernel* home = other.kernel();
    if (!home || !shown.selection.access || m_isOneAccess)
        return {shown.selection.access, shown.selection.position};
    const AccessSite& site = home->sites.at(static_cast<std::size_t>(*shown.selection.access));
    const std::vector<int> theirs = siblingsIn(*home, *home, site);
    const std::vector<int> ours = siblingsIn(m_kernel, *home, site);
    if (ours.empty())
        return {};
    const auto rank = static_cast<std::size_t>(
        std::find(theirs.begin(), theirs.end(), *shown.selection.access - site.part) - theirs.begin());
    const int first = ours[std::min(rank, ours.size() - 1)];
    return {first + std::min(site.part, m_kernel.sites[static_cast<std::size_t>(first)].parts - 1),
            shown.selection.position};
}

std::optional<Selection> KernelWorkload::neighbour(const Selection& selection, Playback way, bool wholeBlock,
                                                   const Job& job) const
{
    const RequestPosition at = selection.position.value_or(RequestPosition());
    std::optional<Selection> previous;
    std::optional<Selection> found;
    bool takeThis = way == Playback::First;
    const auto look = [&](const IssuedRequest& issued) {
        const bool current = issued.site == selection.access && issued.position == at;
        if (takeThis || (current && way == Playback::Previous)) {
            found = takeThis ? Selection{issued.site, issued.position} : previous;
            return false;
        }
        takeThis = current;
        previous = {issued.site, issued.position};
        return true;
    };
    if (wholeBlock)
        runBlock(m_kernel, at.block, look, job);
    else
        runWarp(m_kernel, at.block, at.warp, look, job);
    return found;
}

void KernelWorkload::forEachRequest(const Visitor& visit, const Job& job) const
{
    bool wanted = !m_kernel.sites.empty();
    if (wanted)
        placedIn(m_file, [&] { checkLaunchWork(m_kernel, m_kernel.grid.volume(), job); });
    for (std::uint64_t block = 0; wanted && block < m_kernel.grid.volume(); ++block) {
        job.stopIfCancelled();
        runBlock(m_kernel, block,
                 [&](const IssuedRequest& issued) {
                     wanted = visit(
                         {issued.request, issued.site, block, issued.position.warp, originOf(m_kernel, issued.array)});
                     return wanted;
                 },
                 {job.cancel});
    }
}

std::vector<Diagnostic> KernelWorkload::inFile(std::vector<Diagnostic> warnings) const
{
    for (Diagnostic& warning : warnings) {
        if (warning.place.file.empty())
            warning.place.file = m_file;
    }
    return warnings;
}

} // namespace coalescope
