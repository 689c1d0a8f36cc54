#include "model/advice/subject/subject.h"

#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace coalescope::advice {
namespace {

UserInput unmerged(UserInput input)
{
    input.options().merge = false;
    return input;
}

} // namespace

std::map<std::string, std::int64_t> Change::memory() const
{
    std::map<std::string, std::int64_t> parts = memoryParts;
    if (parts.empty())
        parts[memoryUnit] = rewrite.memoryBytes;
    std::erase_if(parts, [](const auto& part) { return part.second == 0; });
    return parts;
}

Change Change::then(const Change& next) const
{
    if (title.empty())
        return next;
    Change both{title + ", " + lowered(next.title.substr(0, 1)) + next.title.substr(1), next.rewrite};
    both.rewrite.notes = rewrite.notes;
    for (const std::string& note : next.rewrite.notes) {
        if (std::find(rewrite.notes.begin(), rewrite.notes.end(), note) == rewrite.notes.end())
            both.rewrite.notes.push_back(note);
    }
    for (const auto& [array, earlier] : rewrite.moves) {
        proof::DataMove& move = both.rewrite.moves[array];
        move = [first = earlier, second = move](std::int64_t offset) {
            offset = first(offset);
            return second && offset >= 0 && offset != Move::nowhere ? second(offset) : offset;
        };
    }
    both.rewrite.memoryBytes += rewrite.memoryBytes;
    both.memoryParts = memory();
    for (const auto& [unit, bytes] : next.memory())
        both.memoryParts[unit] += bytes;
    return both;
}

Subject::Subject(UserInput input, const Architecture& gpu, const Job& job)
    : m_input(std::move(input))
    , m_job{job.cancel}
    , m_translation(typeOf(m_input).code->translate(unmerged(m_input), gpu))
    , m_code(textOf(m_input), m_translation)
{
}

const Sample& Subject::sample() const
{
    if (!m_sample)
        m_sample = takeSample(kernel(), m_job);
    return *m_sample;
}

int Subject::arrayNamed(const std::string& name) const
{
    const auto& arrays = kernel().arrays;
    const auto isNamed = [&](const ArrayInfo& candidate) { return candidate.name == name; };
    const auto count = std::count_if(arrays.begin(), arrays.end(), isNamed);
    if (count != 1)
        throw InputError(fmt::format("there is {} array named {}", count ? "more than one" : "no", inQuotes(name)));
    return static_cast<int>(std::find_if(arrays.begin(), arrays.end(), isNamed) - arrays.begin());
}

int Subject::widestAccess(int index) const
{
    int widest = 1;
    for (const AccessSite& site : kernel().sites)
        widest = site.array == index ? std::max(widest, site.instruction.width) : widest;
    return widest;
}

bool Subject::mayReach(const AccessSite& site, int index) const
{
    return site.array == index || (site.array < 0 && site.instruction.space == array(index).space);
}

Subject Subject::with(const std::string& text) const
{
    m_job.stopIfCancelled();
    UserInput input = m_input;
    typeOf(input).code->setText(input, text);
    Subject after(std::move(input), gpu(), m_job);
    if (after.kernel().grid != kernel().grid || after.kernel().block != kernel().block)
        throw InputError("the rewrite would change the launch");
    // nvcc refuses more than this in declarations, whatever the GPU has.
    constexpr std::uint64_t mostDeclared = std::uint64_t{48} << 10;
    const std::uint64_t limit = gpu().cudaArch ? std::min(gpu().sharedBytes, mostDeclared) : gpu().sharedBytes;
    if (after.kernel().sharedBytes > std::max(limit, kernel().sharedBytes))
        throw InputError(fmt::format("the kernel would declare {} of shared memory, and the limit is {}",
                                     byteSize(after.kernel().sharedBytes), byteSize(limit)));
    return after;
}

Footprint Subject::footprint(const Moves& moves, bool thorough) const
{
    return footprintOf(kernel(), sample().warps, moves, thorough, m_job);
}

void Subject::confirm(const Subject& after, const Moves& moves, const Moves& afterMoves,
                      std::optional<int> watched) const
{
    const Footprint expected = footprint(moves, watched.has_value());
    if (watched)
        requireSeen(expected, *watched);
    Footprint found = footprintOf(after.kernel(), sample().warps, afterMoves, watched.has_value(), m_job);
    for (const auto& [name, digest] : expected.digests) {
        if (found.digests[name] != digest)
            throw InputError(fmt::format("after this change some threads would reach other elements of {}: an access "
                                         "goes through a pointer, or past the end of a row or of the array",
                                         name));
    }
}

std::map<std::string, proof::DataMove> Subject::outsideOfBlock(const Moves& moves) const
{
    std::map<std::string, proof::DataMove> outside;
    for (const auto& [name, move] : moves) {
        if (array(arrayNamed(name)).space != Space::Shared)
            outside[name] = move.place;
    }
    return outside;
}

void Subject::requireSeen(const Footprint& footprint, int index) const
{
    const ArrayInfo& watched = array(index);
    const auto refuse = [&](const std::string& reason, const Place& place) {
        throw InputError(fmt::format("not every access to {} can be followed: {}", watched.name, reason), place);
    };
    for (const Diagnostic& warning : kernel().warnings) {
        if (warning.kind == Diagnostic::Kind::NotCounted)
            refuse(warning.cause, warning.place);
    }
    for (std::size_t i = 0; i < kernel().sites.size(); ++i) {
        const AccessSite& site = kernel().sites[i];
        if (!mayReach(site, index))
            continue;
        for (const Diagnostic& warning : footprint.warnings) {
            if (warning.clearsExact() && warning.concernsAccess(static_cast<int>(i)))
                refuse(warning.cause, warning.place);
        }
        if (!footprint.siteRan[i])
            refuse(site.label + " does not run in the sampled blocks", site.place);
    }
}

Kernel compiled(const UserInput& input, const Architecture& gpu)
{
    return typeOf(input).code->translate(input, gpu).kernel;
}

const std::string& textOf(const UserInput& input)
{
    return typeOf(input).code->text(input);
}

std::int64_t elementsOf(const ArrayInfo& array)
{
    return std::accumulate(array.extents.begin(), array.extents.end(), std::int64_t{!array.extents.empty()},
                           std::multiplies<>());
}

int grainOf(const ArrayInfo& array)
{
    return array.elementBytes & -array.elementBytes;
}

Change firstThatHolds(const std::vector<std::function<Change()>>& attempts)
{
    for (std::size_t i = 0;; ++i) {
        try {
            return attempts.at(i)();
        } catch (const InputError&) {
            if (i + 1 == attempts.size())
                throw;
        }
    }
}

} // namespace coalescope::advice
