#include "model/program/passes/sites.h"

namespace coalescope::ir {

std::vector<AccessSite> assignSites(Program& program, const AccessLog& log)
{
    const std::vector<WrittenAccess>& written = log.written;
    const std::vector<AccessNote>& notes = log.notes;
    struct Found {
        int site = 0;
        bool mergeable = false;
        std::optional<ActingLanes> acting;
    };
    const auto keyOf = [](const AccessNote& note) { return std::pair(note.part, note.instruction); };
    std::vector<std::map<std::pair<int, Instruction>, Found>> found(written.size());
    std::vector<int> order;
    for (const ProgramStep& step : program.steps) {
        if (step.op != Op::Access)
            continue;
        const AccessNote& note = notes[step.target];
        if (found[note.written].empty())
            order.push_back(note.written);
        Found& entry = found[note.written][keyOf(note)];
        entry.mergeable |= note.mergeable;
        // The trips of an unrolled loop share a site.
        entry.acting = entry.acting.value_or(note.acting) == note.acting ? note.acting : ActingLanes::All;
    }

    std::vector<AccessSite> sites;
    for (int index : order) {
        const WrittenAccess& access = written[index];
        const bool isSplit = found[index].begin()->first.first != found[index].rbegin()->first.first;
        int part = 0;
        for (auto& [key, entry] : found[index]) {
            entry.site = static_cast<int>(sites.size());
            sites.push_back({access.label, program.source->place(access.span), key.second, access.array,
                             isSplit ? part++ : 0, isSplit ? static_cast<int>(found[index].size()) : 1, entry.mergeable,
                             *entry.acting});
            sites.back().counters = access.counters;
            sites.back().ptxLine = access.ptxLine;
            for (const Span call : access.calls)
                sites.back().calls.push_back(program.source->place(call));
        }
    }
    for (ProgramStep& step : program.steps) {
        if (step.op == Op::Access)
            step.target = found[notes[step.target].written][keyOf(notes[step.target])].site;
    }
    return sites;
}

} // namespace coalescope::ir
