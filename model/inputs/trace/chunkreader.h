#pragma once

#include "model/inputs/trace/bytes/bytesource.h"
#include "model/inputs/trace/formats/tracefiles.h"
#include "model/support/job.h"

namespace coalescope::tracing {

/// A file, or the part of one from a header to the next.
struct Section {
    const Format* format = nullptr;
    std::unique_ptr<Reader> reader; ///< null for a file that was skipped
    std::size_t file = 0;
    SharedText name;
    std::uint64_t offset = 0;
};

/// A record at which reading can start.
struct Checkpoint {
    std::uint64_t number = 0;
    std::size_t file = 0;
    std::uint64_t sectionOffset = 0;
    std::uint64_t offset = 0;
    std::int64_t line = 0;
    Issuer issuer;
};

/// Whole lines of one section.
struct Chunk {
    std::shared_ptr<Section> section;
    std::string bytes; ///< some text from before, then the lines
    std::size_t start = 0; ///< of the lines in `bytes`
    std::uint64_t offset = 0; ///< of the lines in the file's text
    std::int64_t firstLine = 0; ///< 0: the one after the previous chunk's last
    bool last = false; ///< of its section
    bool lineTooLong = false; ///< the chunk is one line, which was left out
    std::string breakage; ///< why the file could be read no further
    std::optional<double> fraction; ///< of the whole trace
};

constexpr std::size_t longestLine = std::size_t{16} << 20;

/// Cuts the files of a trace into chunks. The cuts depend on the input alone.
class ChunkReader {
public:
    ChunkReader(const TraceFiles& trace, const ReaderContext& context, const Checkpoint* start, const Job& job);

    /// False at the end of the trace.
    bool next(Chunk& chunk);
    bool atEnd() const { return !m_source && m_nextFile == m_trace.files.size(); }

private:
    bool openNextFile(Chunk& chunk);
    void startSection();
    void resumeAt(const Checkpoint& checkpoint);
    void jumpTo(std::uint64_t offset);
    void fill(std::size_t wanted);
    std::size_t wholeLines();
    std::size_t sectionEnd(std::string_view text) const;
    void dropLongLine();
    std::string_view unread() const { return std::string_view(m_buffer).substr(m_start); }
    void consume(std::size_t bytes);

    const TraceFiles& m_trace;
    ReaderContext m_context;
    const Checkpoint* m_resumption;
    const Job& m_job;
    std::size_t m_nextFile = 0;

    Source m_source;
    const Format* m_format = nullptr;
    SharedText m_name;
    std::shared_ptr<Section> m_section;
    std::string m_buffer;
    std::size_t m_start = 0;
    std::uint64_t m_offset = 0; ///< of `m_start` in the file's text
    std::int64_t m_firstLine = 0;
    bool m_ended = false;
    std::string m_breakage;
};

} // namespace coalescope::tracing
