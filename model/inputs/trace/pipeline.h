#pragma once

#include "model/inputs/trace/chunkreader.h"
#include "model/inputs/trace/records/recordcounter.h"
#include "model/relayout/relayout.h"
#include "model/support/diagnostic.h"
#include "model/support/job.h"

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace coalescope::tracing {

/// What one pass over a trace leaves behind, so that the next can start anywhere.
struct Index {
    std::vector<Checkpoint> checkpoints;
    LaunchNames names;
    int warpSize = 32; ///< request numbers hold for this size only, since a CSV's threads are grouped by it
};

/// A request that the GPU issues, as the pipeline hands it on.
struct Issued {
    const Record& record;
    const Section& section;
    std::uint64_t number = 0;
    int part = 0;
};

class Sink {
public:
    virtual ~Sink() = default;
    /// Returns false to stop reading.
    virtual bool take(const Issued& issued) = 0;
    virtual void endOfBatch() { }
};

/// Reads a trace once. Each thread in turn takes a chunk, parses and counts it alongside the others, then waits to
/// hand its requests to the sink in input order. So memory is bounded, and no result depends on the threads.
class Pipeline {
public:
    Pipeline(const Input& input, const Architecture& gpu, const Relayout& relayout, const Job& job);

    /// Requests before number `from` may be left out. `known` may be null.
    void run(Sink& sink, int threads, std::uint64_t from = 0, const Index* known = nullptr);

    const Recognition& kind() const { return m_trace.first; }
    std::uint64_t requestsRead() const { return m_number; }
    bool startedMidway() const { return m_startedMidway; }
    std::vector<Diagnostic> warnings() const;
    /// After a whole pass.
    Index takeIndex() { return std::move(m_index); }

private:
    struct Work;

    void work(bool once);
    void deliver(Work& work);
    bool issue(Record& record, Work& work);
    void limitIdleText(Work& work);
    void addCheckpoint(const Record& record, const Section& section);
    void stop(std::exception_ptr failure);
    void refuseIfEmpty() const;

    Input m_input;
    const Architecture& m_gpu;
    AddressMove m_move;
    const Job& m_job;
    TraceFiles m_trace;
    Sink* m_sink = nullptr;
    bool m_startedMidway = false;

    std::mutex m_reading;
    std::optional<ChunkReader> m_chunks;
    std::uint64_t m_chunksRead = 0;

    std::mutex m_waiting;
    std::condition_variable m_turnChanged;
    std::uint64_t m_turn = 0;
    std::atomic<bool> m_stopped = false;
    std::exception_ptr m_failure;

    // Only the thread whose turn it is touches these.
    std::int64_t m_linesBefore = 0;
    std::uint64_t m_number = 0;
    std::uint64_t m_idleLines = 0; ///< since the last request
    std::uint64_t m_idleBytes = 0;
    LaneMask m_lanesSeen = 0;
    bool m_sawIdleRequest = false;
    Notes m_notes;
    Index m_index;
    std::uint64_t m_checkpointSpacing = 256;
    std::chrono::steady_clock::time_point m_nextReport;
};

} // namespace coalescope::tracing
