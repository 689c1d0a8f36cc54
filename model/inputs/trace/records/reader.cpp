#include "model/inputs/trace/records/reader.h"

#include "model/support/diagnostic.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope::tracing {

void Notes::add(const NoteKind& kind, std::int64_t line, std::string_view detail)
{
    const auto found = std::find_if(m_notes.begin(), m_notes.end(), [&](auto& note) { return note.kind == &kind; });
    if (found == m_notes.end())
        m_notes.push_back({&kind, 1, {.line = line}, validUtf8(detail)});
    else
        ++found->count;
}

void Notes::take(Notes& others, const std::string& file)
{
    for (Note& other : others.m_notes) {
        const auto found
            = std::find_if(m_notes.begin(), m_notes.end(), [&](auto& note) { return note.kind == other.kind; });
        other.first.file = file;
        if (found == m_notes.end())
            m_notes.push_back(std::move(other));
        else
            found->count += other.count;
    }
    others.m_notes.clear();
}

void Notes::shiftLines(std::int64_t by)
{
    for (Note& note : m_notes)
        note.first.line += note.first.line ? by : 0;
}

bool Notes::has(const NoteKind& kind) const
{
    return std::any_of(m_notes.begin(), m_notes.end(), [&](const Note& note) { return note.kind == &kind; });
}

std::vector<Diagnostic> Notes::warnings() const
{
    std::vector<Diagnostic> all;
    for (const Note& note : m_notes) {
        std::string cause = fmt::format(fmt::runtime(note.kind->text), counted(note.count, note.kind->noun));
        if (note.count > 1)
            cause += "; the first is here";
        if (!note.detail.empty())
            cause += ": " + note.detail;
        all.push_back({note.kind->kind, std::move(cause), note.first});
    }
    return all;
}

std::uint64_t Issuer::hash() const
{
    const Dim3 at = block.value_or(Dim3{0, 0, 0});
    return hashOfAll(launch, std::uint64_t{at.x} << 32 | at.y, std::uint64_t{at.z} << 32 | warp.value_or(0));
}

std::uint64_t hashOf(const Instruction& instruction)
{
    return hashOfAll(
        static_cast<std::uint64_t>(instruction.width) << 16 | static_cast<std::uint64_t>(instruction.matrices) << 8,
        static_cast<std::uint64_t>(instruction.space) << 4 | static_cast<std::uint64_t>(instruction.operation));
}

std::uint64_t siteHash(const RecordHead& record, const Instruction& instruction)
{
    return hashOfAll(hashOf(instruction) + hashOf(record.label),
                     record.pc.value_or(~static_cast<std::uint64_t>(record.sourceLine)));
}

Record& Batch::add(const Line& line)
{
    // Records are reused, since clearing their addresses would take as long as reading them.
    if (m_size == m_records.size())
        m_records.emplace_back();
    Record& record = m_records[m_size++];
    static_cast<RecordHead&>(record) = {.offset = line.offset, .line = line.number};
    record.request.mask = 0;
    return record;
}

void Batch::clear()
{
    m_size = 0;
    m_texts.clear();
    marks.clear();
    tally = 0;
    sawIdleRequest = false;
}

void LaunchNames::set(std::uint64_t launchKey, std::string_view name)
{
    constexpr std::size_t mostLaunches = std::size_t{1} << 20;
    constexpr std::size_t mostNameBytes = std::size_t{16} << 20;
    const std::uint64_t key = hashOf(name);
    if (!m_byName.find(key) && m_bytes < mostNameBytes) {
        m_byName.set(key, m_names.size());
        m_names.emplace_back(name, key);
        m_bytes += name.size() + 100;
    }
    if (const std::uint32_t* known = m_byName.find(key); known && m_byLaunch.size() < mostLaunches)
        m_byLaunch.set(launchKey, *known);
}

std::optional<KernelName> LaunchNames::find(std::uint64_t launchKey) const
{
    const std::uint32_t* found = m_byLaunch.find(launchKey);
    if (found)
        return std::optional(KernelName{m_names[*found].first, m_names[*found].second});
    return std::nullopt;
}

} // namespace coalescope::tracing
