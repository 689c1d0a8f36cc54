#include "model/inputs/trace/pipeline.h"

#include "model/memory/rules.h"
#include "model/support/diagnostic.h"
#include "model/support/job.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace coalescope::tracing {
namespace {

constexpr NoteKind skippedFiles{"skipped {}", "file"};
constexpr NoteKind brokenFiles{"could read only the beginning of {}", "file"};
constexpr NoteKind overlongLines{"skipped {} longer than 16 MiB", "line"};
constexpr NoteKind impossibleRequests{"skipped {} that this GPU cannot run", "request"};

/// Beyond this, the work done in input order is the limit, and each thread only costs memory.
constexpr unsigned mostThreads = 16;
constexpr std::size_t mostCheckpoints = 65536;
/// A small packed file can unpack to terabytes of nothing.
constexpr std::uint64_t mostIdleLines = 100'000'000;
constexpr std::uint64_t mostIdleBytes = std::uint64_t{2} << 30;
/// Up to this far into a file, reading from its start is quick, and gives every request its position in its warp.
constexpr std::uint64_t nearTheStart = std::uint64_t{8} << 20;

const Checkpoint* checkpointBefore(const Index& index, std::uint64_t number, TraceFormat format)
{
    const auto after = std::partition_point(index.checkpoints.begin(), index.checkpoints.end(),
                                            [&](const Checkpoint& point) { return point.number <= number; });
    if (after == index.checkpoints.begin())
        return nullptr;
    const Checkpoint& point = *(after - 1);
    const bool near = format == TraceFormat::Nvbit && point.file == 0 && point.offset < nearTheStart;
    return point.number == 0 || near ? nullptr : &point;
}

} // namespace

/// What one thread has in hand.
struct Pipeline::Work {
    RecordCounter counter;
    Chunk chunk;
    Batch batch;
    std::int64_t lines = 0;
    std::optional<InputError> refusal; ///< of the line after the batch's records

    void parse()
    {
        batch.clear();
        lines = chunk.lineTooLong ? 1 : 0;
        const std::string_view bytes = chunk.bytes;
        try {
            for (std::size_t at = chunk.start; at < bytes.size();) {
                const std::size_t end = std::min(bytes.find('\n', at), bytes.size());
                const std::size_t size = bytes.substr(at, end - at).find_last_not_of('\r') + 1;
                const Line line{bytes.substr(at, size), bytes.substr(0, at), chunk.offset + at - chunk.start, ++lines,
                                end < bytes.size()};
                chunk.section->reader->parse(line, batch);
                at = end + 1;
            }
        } catch (const InputError& error) {
            refusal = error;
        }
        for (Record& record : batch.records())
            counter.count(record);
    }

    void shiftLines(std::int64_t by)
    {
        for (Record& record : batch.records())
            record.line += by;
        for (Mark& mark : batch.marks)
            mark.line += by;
        batch.notes.shiftLines(by);
    }
};

Pipeline::Pipeline(const Input& input, const Architecture& gpu, const Relayout& relayout, const Job& job)
    : m_input(input)
    , m_gpu(gpu)
    , m_move{.relayout = relayout}
    , m_job(job)
    , m_trace(traceFilesOf(input))
{
    if (!kind().format)
        throw InputError(kind().refusal.empty() ? "this is not a trace or a request file" : kind().refusal,
                         {input.name()});
    m_index.warpSize = gpu.warpSize;
}

void Pipeline::run(Sink& sink, int threads, std::uint64_t from, const Index* known)
{
    const TraceFormat format = kind().format->id;
    const bool usable = known && (known->warpSize == m_gpu.warpSize || format != TraceFormat::Csv);
    const Checkpoint* start = usable ? checkpointBefore(*known, from, format) : nullptr;
    if (start && start->file >= m_trace.files.size())
        start = nullptr;
    m_startedMidway = start;
    m_number = start ? start->number : 0;
    m_sink = &sink;
    m_chunks.emplace(m_trace,
                     ReaderContext{.warpSize = m_gpu.warpSize,
                                   .knownNames = start ? &known->names : &m_index.names,
                                   .newNames = start ? nullptr : &m_index.names},
                     start, m_job);

    // Most request files are one chunk, which is not worth a thread.
    work(true);
    const unsigned cores = std::clamp(std::thread::hardware_concurrency(), 1U, mostThreads);
    const unsigned allowed = threads > 0 ? static_cast<unsigned>(threads) : cores;
    const unsigned wanted = m_chunks->atEnd() ? 1 : allowed;
    std::vector<std::thread> others;
    try {
        while (others.size() + 1 < wanted)
            others.emplace_back([this] { work(false); });
    } catch (const std::system_error&) {
        stop(std::current_exception());
    }
    work(false);
    for (std::thread& other : others)
        other.join();
    if (m_failure)
        std::rethrow_exception(m_failure);
    if (!m_stopped)
        refuseIfEmpty();
}

void Pipeline::work(bool once)
{
    try {
        Work work{RecordCounter(m_gpu)};
        do {
            std::unique_lock reading(m_reading);
            if (m_stopped || !m_chunks->next(work.chunk))
                return;
            const std::uint64_t ticket = m_chunksRead++;
            reading.unlock();

            work.parse();

            std::unique_lock waiting(m_waiting);
            m_turnChanged.wait(waiting, [&] { return m_turn == ticket || m_stopped; });
            if (m_stopped)
                return;
            waiting.unlock();
            deliver(work);
            waiting.lock();
            ++m_turn;
            waiting.unlock();
            m_turnChanged.notify_all();
        } while (!once);
    } catch (...) {
        stop(std::current_exception());
    }
}

void Pipeline::deliver(Work& work)
{
    m_job.stopIfCancelled();
    const Chunk& chunk = work.chunk;
    const Section& section = *chunk.section;
    Batch& batch = work.batch;
    if (!section.reader) {
        batch.notes.add(skippedFiles, 0, chunk.breakage);
        m_notes.take(batch.notes, section.name.text());
        return;
    }
    if (chunk.firstLine)
        m_linesBefore = chunk.firstLine - 1;
    work.shiftLines(m_linesBefore);
    m_linesBefore += work.lines;
    if (chunk.lineTooLong && section.format->typedByHand)
        work.refusal = InputError("the line is longer than " + byteSize(longestLine));
    if (chunk.lineTooLong)
        batch.notes.add(overlongLines, m_linesBefore);
    if (!chunk.breakage.empty())
        batch.notes.add(brokenFiles, m_linesBefore, chunk.breakage);

    section.reader->link(batch, chunk.last);
    limitIdleText(work);
    bool wanted = true;
    for (Record& record : batch.records()) {
        wanted = issue(record, work);
        if (!wanted)
            break;
    }
    m_sawIdleRequest |= batch.sawIdleRequest;
    m_notes.take(batch.notes, section.name.text());
    if (!wanted)
        return stop(nullptr);
    if (work.refusal)
        throw InputError(work.refusal->cause(), {section.name.text(), m_linesBefore, work.refusal->place().column});

    m_sink->endOfBatch();
    if (const auto now = std::chrono::steady_clock::now(); chunk.fraction && now >= m_nextReport) {
        m_nextReport = now + std::chrono::milliseconds(100);
        m_job.report(*chunk.fraction);
    }
}

bool Pipeline::issue(Record& record, Work& work)
{
    const Section& section = *work.chunk.section;
    if (record.resumable)
        addCheckpoint(record, section);
    const std::uint64_t number = m_number++;
    m_lanesSeen |= record.request.mask;
    if (!m_move.relayout.steps.empty() && record.request.instruction.space == Space::Shared) {
        if (const LaneMask torn = moveAddresses(record.request, {&m_move, 1}))
            throw InputError(fmt::format("the relayout splits the {} B that lane {} moves",
                                         record.request.instruction.width, firstLane(torn)),
                             {section.name.text(), record.line});
        record.counted = false;
    }
    if (!record.counted)
        work.counter.count(record);
    if (record.counted)
        return m_sink->take({record, section, number});

    Notes& notes = work.batch.notes;
    if (notes.has(impossibleRequests) && !work.counter.canIssue(record.request)) {
        notes.add(impossibleRequests, record.line);
        return true;
    }
    std::vector<Request> parts;
    try {
        parts = issuedRequests(m_gpu, record.request);
    } catch (const InputError& error) {
        if (section.format->typedByHand)
            throw InputError(error.cause(), {section.name.text(), record.line});
        notes.add(impossibleRequests, record.line, error.cause());
    }
    for (std::size_t part = 0; part < parts.size(); ++part) {
        record.request = parts[part];
        work.counter.count(record);
        if (!m_sink->take({record, section, number, static_cast<int>(part)}))
            return false;
    }
    return true;
}

void Pipeline::limitIdleText(Work& work)
{
    const bool idle = work.batch.records().empty();
    m_idleLines = idle ? m_idleLines + static_cast<std::uint64_t>(work.lines) : 0;
    m_idleBytes = idle ? m_idleBytes + work.chunk.bytes.size() - work.chunk.start : 0;
    if (m_idleLines > mostIdleLines || m_idleBytes > mostIdleBytes) {
        throw InputError(
            fmt::format("up to here, more than {} in a row hold no request",
                        m_idleLines > mostIdleLines ? counted(mostIdleLines, "line") : byteSize(mostIdleBytes)),
            {work.chunk.section->name.text(), m_linesBefore});
    }
}

void Pipeline::addCheckpoint(const Record& record, const Section& section)
{
    std::vector<Checkpoint>& points = m_index.checkpoints;
    if (!points.empty() && m_number - points.back().number < m_checkpointSpacing)
        return;
    if (points.size() == mostCheckpoints) {
        for (std::size_t kept = 0; kept < mostCheckpoints / 2; ++kept)
            points[kept] = points[2 * kept];
        points.resize(mostCheckpoints / 2);
        m_checkpointSpacing *= 2;
    }
    points.push_back({m_number, section.file, section.offset, record.offset, record.line, record.issuer});
}

void Pipeline::stop(std::exception_ptr failure)
{
    {
        const std::lock_guard lock(m_waiting);
        if (!m_stopped.exchange(true))
            m_failure = std::move(failure);
    }
    m_turnChanged.notify_all();
}

void Pipeline::refuseIfEmpty() const
{
    if (m_number > 0 || m_sawIdleRequest)
        return;
    const std::vector<Diagnostic> faults = m_notes.warnings();
    const auto fault
        = std::find_if(faults.begin(), faults.end(), [](const Diagnostic& note) { return note.clearsExact(); });
    if (fault != faults.end())
        throw InputError("no request could be read: " + fault->cause, fault->place);
    throw InputError(
        fmt::format("this {} holds no lane addresses: {}", nameOf(kind().format->id), kind().format->whenEmpty),
        {m_input.name()});
}

std::vector<Diagnostic> Pipeline::warnings() const
{
    std::vector<Diagnostic> all = m_notes.warnings();
    const bool narrow = m_gpu.warpSize > 32 && m_lanesSeen && lastLane(m_lanesSeen) < 32;
    if (narrow && (!kind().format->typedByHand || lastLane(m_lanesSeen) == 31)) {
        all.push_back({Diagnostic::Kind::Remark,
                       fmt::format("the requests have 32 lanes, and a wave of {} has {}: each was run as a wave of its "
                                   "own, with the upper lanes idle",
                                   m_gpu.id, m_gpu.warpSize),
                       {m_input.name()}});
    }
    return all;
}

} // namespace coalescope::tracing
