#include "model/analysis/reporttext.h"

#include "model/analysis/tilestory.h"
#include "model/explain/steps.h"
#include "model/memory/rules.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace coalescope {
namespace {

constexpr std::size_t mostListedAccesses = 40;
constexpr std::size_t textColumns = 100;

std::size_t columnsOf(std::string_view text)
{
    return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xC0) != 0x80; }));
}

/// A label from a file must not move the cursor or change the colours of a terminal.
std::string printable(const std::string& label)
{
    const std::string safe = inQuotes(label, 60);
    return safe.substr(1, safe.size() - 2);
}

std::string accessTable(const Report& report)
{
    const std::vector<const AccessReport*> ranked = report.worstFirst();
    std::vector<std::vector<std::string>> rows{
        {"  Where", "Access", "Kind", "Requests", "Cost", "Ideal", "Efficiency", "Verdict"}};
    for (std::size_t i = 0; i < std::min(ranked.size(), mostListedAccesses); ++i) {
        const AccessReport& access = *ranked[i];
        std::string where = access.pc ? fmt::format("pc {:#x}", *access.pc) : fmt::format("#{}", access.id);
        if (access.isInHeader)
            where = fmt::format("{}:{}", printable(access.place.file), access.place.line);
        else if (access.place.line > 0)
            where = fmt::format("line {}", access.place.line);
        const std::string part = access.parts > 1 ? fmt::format(" ({} of {})", access.part + 1, access.parts) : "";
        rows.push_back({"  " + where + access.callerText(), printable(access.label) + part, access.instruction.text(),
                        grouped(access.counts.requests), grouped(access.counts.cost()),
                        grouped(access.counts.idealCost()), percent(access.counts.efficiency()),
                        access.badge + (access.mergeable ? ", mergeable" : "")});
    }
    std::string text = textTable(rows, "lllrrrrl");
    if (ranked.size() > mostListedAccesses)
        text += fmt::format("  … and {} more; --json lists them all\n", ranked.size() - mostListedAccesses);
    return text;
}

} // namespace

std::string textTable(const std::vector<std::vector<std::string>>& rows, std::string_view rightAligned)
{
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], columnsOf(row[i]));
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(widths[i] - columnsOf(row[i]), ' ');
            const bool right = i < rightAligned.size() && rightAligned[i] == 'r';
            if (i > 0)
                text += "  ";
            text += right ? padding + row[i] : row[i];
            if (!right && i + 1 < row.size())
                text += padding;
        }
        text += '\n';
    }
    return text;
}

std::string indentedParagraph(const std::string& text)
{
    std::string out;
    std::string line;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        if (columnsOf(line) + columnsOf(word) + 3 > textColumns)
            out += fmt::format(" {}\n", std::exchange(line, {}));
        line.append(" ").append(word);
    }
    return out + ' ' + line + '\n';
}

std::string bulkCopyText(const BulkCopyReport& copy)
{
    const std::string moved
        = copy.bytes ? fmt::format("{} B in all", grouped(*copy.bytes)) : "its tensor map gives the size";
    return Place{.line = copy.place.line}.before(
        fmt::format("{}, {}; {}", copy.label, counted(copy.times, "time"), moved));
}

std::string countsText(const Counts& counts, std::string_view unit)
{
    const std::string cost = fmt::format("{} (ideal {})", counted(counts.cost(), unit), grouped(counts.idealCost()));
    if (counts.wavefronts > 0)
        return fmt::format("{}, {}", cost, counted(counts.conflicts(), "conflict"));
    return fmt::format("{}, {} B used of {} B moved ({})", cost, grouped(counts.bytesRequested),
                       grouped(counts.bytesMoved), percent(counts.efficiency()));
}

std::vector<std::vector<std::string>> totalsRows(const Totals& totals, const Architecture& gpu)
{
    std::vector<std::vector<std::string>> rows;
    for (Space space : allSpaces) {
        for (Operation operation : allOperations) {
            if (const Counts& counts = totals.at(space, operation); counts.requests > 0)
                rows.push_back({fmt::format("{} {}s", nameOf(space), nameOf(operation)),
                                counted(counts.requests, "request"),
                                countsText(counts, costUnit(gpu, {space, operation}))});
        }
    }
    return rows;
}

std::string reportText(const Report& report, const Architecture& gpu, const Shown& worst)
{
    std::string text = fmt::format("{} ({}) · {}{}\n\nTotals\n", report.gpu, report.arch, report.scope,
                                   report.exact() ? "" : " · not exact: see the warnings");
    std::vector<std::vector<std::string>> totals = totalsRows(report.totals, gpu);
    for (std::vector<std::string>& row : totals)
        row.front().insert(0, "  ");
    text += totals.empty() ? "  No requests.\n" : textTable(totals, "lrl");
    if (!report.bulkCopies.empty())
        text += "\nMoved by the tensor memory accelerator (no lane makes a request, so these are in no count above)\n";
    for (const BulkCopyReport& copy : report.bulkCopies)
        text += fmt::format("  {}\n", bulkCopyText(copy));
    if (totals.empty())
        return text;
    if (const auto& reuse = report.reuse;
        reuse && reuse->loadBytesMoved + reuse->storeBytesMoved > 0 && report.totals.sum().requests > 1) {
        text += "\nAfter reuse (a model: LRU, cold start, an L1 for each block)\n";
        if (reuse->loadBytesMoved > 0)
            text += fmt::format("  loads: {} B moved per request, {} B fetched after L1, {} B read from DRAM\n",
                                grouped(reuse->loadBytesMoved), grouped(reuse->l1MissBytes),
                                grouped(reuse->dramReadBytes));
        if (reuse->storeBytesMoved > 0)
            text += fmt::format("  stores: {} B moved per request, {} B written to DRAM\n",
                                grouped(reuse->storeBytesMoved), grouped(reuse->dramWriteBytes));
    }
    if (report.accesses.size() > 1)
        text += "\nAccesses, worst first\n" + accessTable(report);
    if (worst.parts.empty())
        return text;

    const Service service = serveRequest(gpu, worst.request());
    const Diagnosis diagnosis = diagnoseShown(service, worst);
    const Evidence& evidence = service.evidence();
    text += fmt::format("\n{}: {}{}\n", report.totals.sum().requests > 1 ? "Worst request" : "The request",
                        printable(worst.label), worst.where.empty() ? "" : " · " + printable(worst.where));
    text += indentedParagraph(fmt::format("{}. {}.", diagnosis.headline, diagnosis.summary))
        + indentedParagraph(diagnosis.why);
    return text + indentedParagraph(fmt::format("Rule ({}): {} {}", evidence.badge(), evidence.rule, evidence.source));
}

std::string requestText(const Architecture& gpu, const StreamedRequest& streamed)
{
    const Service service = serveRequest(gpu, streamed.request);
    std::string text = fmt::format("access {}, {}: {}", streamed.access, streamed.request.instruction.text(),
                                   countsText(service.counts, costUnit(service)));
    for (const Transfer& transfer : service.transfers) {
        text += fmt::format("{} {}@{}", &transfer == service.transfers.data() ? ";" : "", transfer.bytes,
                            addressText(transfer.address, streamed.origin, false));
    }
    return text + '\n';
}

} // namespace coalescope
