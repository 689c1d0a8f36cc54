#include "model/workloads/traceworkload.h"

#include "model/memory/rules.h"
#include "model/scenario/opening.h"
#include "model/support/hash.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope {

namespace {

/// " of a and b" where several kernels are added up; else empty.
std::string kernelsCountedIn(const TraceSummary& summary)
{
    constexpr std::size_t mostNamed = 4;
    std::vector<std::string> names;
    for (const TraceInstruction& instruction : summary.instructions) {
        const std::string name = inQuotes(kernelInstanceName(instruction.site.kernel.text()), 40);
        if (names.size() <= mostNamed && std::find(names.begin(), names.end(), name) == names.end())
            names.push_back(names.size() < mostNamed ? name : "others");
    }
    return names.size() > 1 ? " of " + listed(names) : "";
}

} // namespace

TraceWorkload::TraceWorkload(const TraceInput& trace, Architecture architecture)
    : Workload(std::move(architecture))
    , m_filter(trace.filter)
{
    if (!trace.relayout.empty())
        m_relayout = parseRelayout(trace.relayout).withRowsOf(0);
    if (!trace.path.empty())
        m_input = inputAt(trace.path);
    else if (!trace.text.empty())
        m_input = Input::fromBytes(trace.text, "pasted text");
}

const Input& TraceWorkload::input() const
{
    if (!m_input)
        throw InputError("no trace is open");
    return *m_input;
}

std::shared_ptr<const TraceSummary> TraceWorkload::traceSummary() const
{
    const std::lock_guard lock(m_mutex);
    return m_summary;
}

std::shared_ptr<const TraceSummary> TraceWorkload::completeSummary() const
{
    auto summary = traceSummary();
    return summary && summary->complete ? summary : nullptr;
}

Report TraceWorkload::analyze(const Job& job, const PartialReport& partial) const
{
    if (const auto summary = completeSummary())
        return keep(*summary);
    AnalysisOptions options{.filter = m_filter, .relayout = m_relayout};
    if (partial)
        options.onPartial = [&](const TraceSummary& summary) { partial(keep(summary)); };
    return keep(analyseTrace(input(), gpu(), options, job));
}

Report TraceWorkload::keep(TraceSummary result) const
{
    const auto summary = std::make_shared<const TraceSummary>(std::move(result));
    if (!completeSummary()) {
        const std::lock_guard lock(m_mutex);
        m_summary = summary;
    }
    Report report = blankReport();
    report.scope = fmt::format("{}, {}", nameOf(summary->format), counted(summary->totals.sum().requests, "request"));
    report.scope += kernelsCountedIn(*summary);
    report.estimate = !summary->complete;
    report.warnings = summary->warnings;
    for (const TraceInstruction& instruction : summary->instructions) {
        const TraceSite& site = instruction.site;
        AccessReport access{.id = static_cast<int>(report.accesses.size()),
                            .kernel = site.kernel.text(),
                            .label = site.pc && !site.label.empty() ? site.label : site.title(),
                            .place = {.line = site.sourceLine},
                            .pc = site.pc,
                            .instruction = site.instruction,
                            .counts = instruction.counts,
                            .unit = std::string(costUnit(gpu(), site.instruction)),
                            .worst = selectionOf(*instruction.worst, summary.get()),
                            .guessed = instruction.guessedRequests > 0};
        access.judge(gpu(), instruction.worst->request);
        report.accesses.push_back(std::move(access));
    }
    complete(report);
    return report;
}

Selection TraceWorkload::settled(const Selection& selection, const Job& job) const
{
    if (selection.kept)
        return selection;
    const auto summary = completeSummary();
    if (selection.request) {
        if (const auto request = fetchRequest(input(), gpu(), {*selection.request}, summary.get(), job, m_relayout))
            return selectionOf(*request, summary.get());
        throw InputError(fmt::format("there is no request {}; the first is 0", *selection.request), {input().name()});
    }
    if (summary && !summary->instructions.empty()) {
        const std::size_t index = selection.access && *selection.access < static_cast<int>(summary->instructions.size())
            ? static_cast<std::size_t>(*selection.access)
            : summary->rankedByWaste().front();
        return selectionOf(*summary->instructions[index].worst, summary.get());
    }
    // A filter may match nothing for gigabytes, and the picture must not wait for that.
    const std::vector<TraceRequest> first
        = summary || m_filter != TraceFilter() ? std::vector<TraceRequest>() : list({}, {}, 1, job);
    return first.empty() ? Selection() : selectionOf(first.front(), nullptr);
}

Shown TraceWorkload::show(const Selection& selection, const Job& job) const
{
    Shown shown{.selection = settled(selection, job)};
    const std::optional<KeptRequest>& kept = shown.selection.kept;
    if (!kept) {
        shown.absence = completeSummary() ? "No request of this trace passes the filter." : "Reading the trace…";
        return shown;
    }
    shown.parts = issuedRequests(gpu(), kept->request);
    shown.label = kept->label;
    shown.where = kept->where;
    shown.guessed = kept->guessed;
    return shown;
}

std::optional<Selection> TraceWorkload::neighbour(const Selection& selection, Playback way, bool wholeBlock,
                                                  const Job& job) const
{
    const auto summary = completeSummary();
    const auto current = selection.request
        ? fetchRequest(input(), gpu(), {*selection.request}, summary.get(), job, m_relayout)
        : std::nullopt;
    if (!current)
        return std::nullopt;
    const std::uint64_t number = current->locator.number;
    TraceFilter filter = m_filter;
    filter.launch = current->launch;
    filter.block = current->block;
    filter.warp = wholeBlock ? std::nullopt : current->warp;

    // A warp's requests lie near one another, so the search goes only so far, and backwards in growing leaps.
    constexpr std::uint64_t farthest = 1 << 22;
    std::optional<TraceRequest> found;
    for (std::uint64_t reach = way == Playback::Previous ? 1 << 10 : farthest; !found && reach <= farthest;
         reach *= 16) {
        const std::uint64_t from = way == Playback::Next ? number + 1 : number - std::min(number, reach);
        visitTrace(
            input(), gpu(), {{}, {from}, summary.get(), m_relayout},
            [&](const TraceRequest& request) {
                const std::uint64_t at = request.locator.number;
                if (way == Playback::Previous ? at >= number : at > number + farthest)
                    return false;
                if (request.launch == filter.launch && request.block == filter.block
                    && (!filter.warp || request.warp == filter.warp)
                    && request.request.instruction.space == filter.space.value_or(request.request.instruction.space)
                    && request.request.instruction.operation
                        == filter.operation.value_or(request.request.instruction.operation))
                    found = request;
                return way == Playback::Previous || !found;
            },
            job);
    }
    return found ? std::optional(selectionOf(*found, summary.get())) : std::nullopt;
}

void TraceWorkload::forEachRequest(const Visitor& visit, const Job& job) const
{
    if (!completeSummary())
        analyze({job.cancel}, {});
    const auto summary = completeSummary();
    visitTrace(
        input(), gpu(), {.filter = m_filter, .relayout = m_relayout},
        [&](const TraceRequest& request) {
            const Dim3 at = request.block.value_or(Dim3{0, 0, 0});
            const std::uint64_t block
                = mixed(0, request.launch) ^ at.x ^ (std::uint64_t{at.y} << 32) ^ (std::uint64_t{at.z} << 48);
            return visit({request.request, static_cast<int>(summary->instructionOf(request.site).value_or(0)), block,
                          static_cast<int>(request.warp.value_or(0))});
        },
        job);
}

std::vector<TraceRequest> TraceWorkload::list(const TraceFilter& filter, const TraceLocator& from, std::size_t most,
                                              const Job& job) const
{
    std::vector<TraceRequest> requests;
    const auto summary = completeSummary();
    visitTrace(
        input(), gpu(), {filter, from, summary.get(), m_relayout},
        [&](const TraceRequest& request) {
            requests.push_back(request);
            return requests.size() < most;
        },
        job);
    return requests;
}

Selection selectionOf(const TraceRequest& request, const TraceSummary* summary)
{
    std::string where = fmt::format("request {}", grouped(request.locator.number));
    if (request.block)
        where += fmt::format(" · block ({}, {}, {})", request.block->x, request.block->y, request.block->z);
    if (request.warp)
        where += fmt::format(" · warp {}", *request.warp);
    Selection selection{.request = request.locator.number,
                        .kept = KeptRequest{request.request, request.site.title(), where, request.guessed}};
    if (const auto instruction = summary ? summary->instructionOf(request.site) : std::nullopt)
        selection.access = static_cast<int>(*instruction);
    return selection;
}

} // namespace coalescope
