#include "model/inputs/trace/chunkreader.h"

#include "model/support/job.h"
#include "model/text/wording.h"

#include <algorithm>
#include <utility>

namespace coalescope::tracing {
namespace {

/// Small enough for a chunk and its records to stay in a core's cache.
constexpr std::size_t chunkBytes = std::size_t{1} << 18;
constexpr std::uint64_t longestSkippedLine = std::uint64_t{256} << 20;

} // namespace

ChunkReader::ChunkReader(const TraceFiles& trace, const ReaderContext& context, const Checkpoint* start, const Job& job)
    : m_trace(trace)
    , m_context(context)
    , m_resumption(start)
    , m_job(job)
    , m_nextFile(start ? start->file : 0)
{
}

bool ChunkReader::next(Chunk& chunk)
{
    chunk.breakage.clear();
    chunk.lineTooLong = false;
    if (atEnd())
        return false;
    m_job.stopIfCancelled();
    if (!m_source && !openNextFile(chunk))
        return true;
    if (m_resumption)
        resumeAt(*std::exchange(m_resumption, nullptr));
    if (!m_section)
        startSection();

    const std::size_t whole = wholeLines();
    const std::size_t size = sectionEnd(unread().substr(0, whole));
    chunk.start = std::min(m_start, lookback);
    chunk.bytes.assign(m_buffer, m_start - chunk.start, chunk.start + size);
    chunk.section = m_section;
    chunk.offset = m_offset;
    chunk.firstLine = std::exchange(m_firstLine, 0);
    consume(size);
    if (whole == 0 && !unread().empty()) {
        chunk.lineTooLong = true;
        dropLongLine();
    }
    chunk.fraction = m_source->fraction();
    if (chunk.fraction)
        chunk.fraction
            = (static_cast<double>(m_context.file) + *chunk.fraction) / static_cast<double>(m_trace.files.size());

    const bool endsFile = m_ended && unread().empty();
    chunk.last = endsFile || size < whole;
    if (chunk.last)
        m_section.reset();
    if (endsFile) {
        chunk.breakage = std::exchange(m_breakage, {});
        m_source.reset();
    }
    return true;
}

/// Makes `chunk` tell why, if a listed file cannot be read.
bool ChunkReader::openNextFile(Chunk& chunk)
{
    m_context.file = m_nextFile++;
    const Input& file = m_trace.files[m_context.file];
    m_name = SharedText(file.name());
    m_context.fileName = file.name();
    try {
        const Recognition found = m_trace.listed ? recognise(file) : m_trace.first;
        if (!found.format)
            throw InputError(found.refusal.empty() ? "this is not a trace" : found.refusal);
        m_format = found.format;
        m_source = textSource(file.open());
    } catch (const InputError& error) {
        if (!m_trace.listed)
            throw error.inFile(file.name());
        chunk = {.section = std::make_shared<Section>(Section{.name = m_name}), .breakage = error.cause()};
        return false;
    }
    m_buffer.clear();
    m_start = 0;
    m_offset = 0;
    m_firstLine = 1;
    m_ended = false;
    return true;
}

void ChunkReader::startSection()
{
    const std::size_t whole = wholeLines();
    // The first line may be long: it can hold a kernel's whole listing.
    const std::size_t headEnd = std::min(unread().find('\n'), whole) + headBytes;
    fill(headEnd);
    std::string_view head = unread().substr(0, headEnd);
    if (head.size() == headEnd)
        head = head.substr(0, head.rfind('\n') + 1);
    m_section = std::make_shared<Section>(Section{m_format, nullptr, m_context.file, m_name, m_offset});
    try {
        m_section->reader = m_format->makeReader(head.substr(0, sectionEnd(head)), m_context);
    } catch (const InputError& error) {
        throw error.inFile(m_name.text());
    }
}

void ChunkReader::resumeAt(const Checkpoint& checkpoint)
{
    jumpTo(checkpoint.sectionOffset);
    startSection();
    m_section->reader->resume(checkpoint.issuer);
    jumpTo(checkpoint.offset - std::min<std::uint64_t>(checkpoint.offset - m_offset, lookback));
    const auto before = static_cast<std::size_t>(checkpoint.offset - m_offset);
    fill(before);
    consume(std::min(before, unread().size()));
    m_firstLine = checkpoint.line;
}

void ChunkReader::jumpTo(std::uint64_t offset)
{
    while (offset - m_offset > unread().size() && !m_ended) {
        consume(unread().size());
        if (m_source->skip(offset - m_offset)) {
            m_buffer.clear();
            m_start = 0;
            m_offset = offset;
        }
        fill(chunkBytes);
    }
    consume(static_cast<std::size_t>(std::min<std::uint64_t>(offset - m_offset, unread().size())));
}

void ChunkReader::fill(std::size_t wanted)
{
    if (m_ended || unread().size() >= wanted)
        return;
    m_job.stopIfCancelled();
    const std::size_t spent = m_start - std::min(m_start, lookback);
    m_buffer.erase(0, spent);
    m_start -= spent;
    const std::size_t size = m_start + std::max(wanted, chunkBytes);
    try {
        appendBytes(*m_source, m_buffer, size);
    } catch (const BrokenData& error) {
        m_breakage = error.cause();
    }
    m_ended = m_buffer.size() < size;
}

/// The size of the whole lines at hand; 0 at the end of the file, or before a line that is too long.
std::size_t ChunkReader::wholeLines()
{
    for (std::size_t wanted = chunkBytes / 2; wanted <= longestLine; wanted *= 2) {
        fill(wanted);
        const std::string_view text = unread();
        if (m_ended && text.size() <= chunkBytes)
            return text.size();
        const std::size_t within = text.rfind('\n', chunkBytes);
        if (const std::size_t end = within < text.size() ? within : text.find('\n'); end < text.size())
            return end + 1;
        if (m_ended)
            return text.size();
    }
    return 0;
}

std::size_t ChunkReader::sectionEnd(std::string_view text) const
{
    if (m_format->sectionMarker.empty())
        return text.size();
    const std::size_t from = m_offset == m_section->offset ? text.find('\n') : 0;
    const std::size_t marker = text.find(m_format->sectionMarker, from);
    return marker == std::string_view::npos ? text.size() : text.rfind('\n', marker) + 1;
}

void ChunkReader::dropLongLine()
{
    const std::uint64_t start = m_offset;
    while (unread().find('\n') == std::string_view::npos && !unread().empty()) {
        consume(unread().size());
        if (m_offset - start > longestSkippedLine) {
            m_breakage = "a line has not ended after " + byteSize(longestSkippedLine);
            m_ended = true;
        }
        fill(chunkBytes);
    }
    consume(unread().find('\n') + 1);
}

void ChunkReader::consume(std::size_t bytes)
{
    m_start += bytes;
    m_offset += bytes;
}

} // namespace coalescope::tracing
