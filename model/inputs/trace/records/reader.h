#pragma once

#include "model/inputs/trace/records/hashindex.h"
#include "model/inputs/trace/records/tracerequest.h"
#include "model/support/diagnostic.h"

#include <any>
#include <deque>
#include <span>

/// What the reader of a format is given, and what it makes of it.
namespace coalescope::tracing {

/// Something that may happen many times in a trace, and is reported once with its count.
struct NoteKind {
    std::string_view text; ///< with {} for the counted noun
    std::string_view noun;
    Diagnostic::Kind kind = Diagnostic::Kind::Skipped;
};

inline constexpr NoteKind damagedRecords{"skipped {}", "damaged record"};
inline constexpr NoteKind unfinishedLines{"skipped {}, so the trace was probably cut short", "unfinished last line"};

class Notes {
public:
    /// The first of each kind gives the place and the detail.
    void add(const NoteKind& kind, std::int64_t line, std::string_view detail = {});
    /// Adds `others`, whose lines are in `file`, and leaves it empty.
    void take(Notes& others, const std::string& file);
    void shiftLines(std::int64_t by);
    bool has(const NoteKind& kind) const;
    std::vector<Diagnostic> warnings() const;

private:
    struct Note {
        const NoteKind* kind;
        std::uint64_t count;
        Place first;
        std::string detail;
    };

    std::vector<Note> m_notes;
};

struct Line {
    std::string_view text; ///< without its ending
    std::string_view before; ///< at least the `lookback` bytes that precede it, if the file has them
    std::uint64_t offset = 0; ///< in the file's text
    std::int64_t number = 0;
    bool finished = true; ///< it has a line ending
};

constexpr std::size_t lookback = 32768;

/// A loop over `Lanes(mask)`, unrolled for the usual full warp.
template <typename Action>
void forEachLane(LaneMask mask, Action action)
{
    if (mask == laneRun(0, 32)) {
        for (int lane = 0; lane < 32; lane += 4) {
            action(lane);
            action(lane + 1);
            action(lane + 2);
            action(lane + 3);
        }
    } else {
        for (int lane : Lanes(mask))
            action(lane);
    }
}

/// Who made a request.
struct Issuer {
    std::uint64_t launch = 0;
    std::optional<Dim3> block;
    std::optional<std::uint32_t> warp;

    std::uint64_t hash() const;
    bool operator==(const Issuer&) const = default;
};

struct KernelName {
    std::string_view text;
    std::uint64_t key = 0;

    static KernelName of(std::string_view name) { return {name, hashOf(name)}; }
};

/// What is known of a request besides its lanes.
struct RecordHead {
    KernelName kernel;
    std::string_view label;
    std::optional<std::uint64_t> pc;
    int sourceLine = 0;
    std::uint32_t position = 0;
    Issuer issuer;
    std::uint64_t offset = 0;
    std::int64_t line = 0;
    bool guessed = false;
    bool resumable = true; ///< reading can start afresh at `offset`, and gives this record first

    std::uint64_t scratch = 0; ///< for the reader's own use, between `parse` and `link`

    bool counted = false; ///< the fields below are set
    std::uint64_t site = 0; ///< its `siteHash`
    std::uint64_t pattern = 0;
};

struct Record : RecordHead {
    Counts counts;
    Request request;
};

/// Of the label, the PC and the instruction.
std::uint64_t siteHash(const RecordHead& record, const Instruction& instruction);
std::uint64_t hashOf(const Instruction& instruction);

/// A line that has a meaning only in input order.
struct Mark {
    std::string_view text;
    std::int64_t line = 0;
    std::size_t recordsBefore = 0;
    std::uint64_t tally = 0; ///< the batch's, on reaching this line
};

/// What a run of lines holds. Views point into those lines, into the reader, or at text that is kept here.
class Batch {
public:
    /// A record with no lane active. Earlier references to records become invalid.
    Record& add(const Line& line);
    void dropLast() { --m_size; }
    void keepFirst(std::size_t count) { m_size = count; }
    std::span<Record> records() { return {m_records.data(), m_size}; }

    void mark(const Line& line) { marks.push_back({line.text, line.number, m_size, tally}); }
    std::string_view keep(std::string text) { return m_texts.emplace_back(std::move(text)); }
    void clear();

    /// Room for a reader to work in, which lasts from line to line and past `clear`. One thread has the batch at a
    /// time.
    template <typename Room>
    Room& room()
    {
        Room* kept = std::any_cast<Room>(&m_room);
        return kept ? *kept : m_room.emplace<Room>();
    }

    std::vector<Mark> marks;
    std::uint64_t tally = 0; ///< of whatever the reader likes to count
    bool sawIdleRequest = false; ///< one without an active lane, which is not recorded
    Notes notes;

private:
    std::vector<Record> m_records;
    std::size_t m_size = 0;
    std::deque<std::string> m_texts;
    std::any m_room;
};

/// The kernel of each launch, for logs that name it once, far from its records.
class LaunchNames {
public:
    void set(std::uint64_t launchKey, std::string_view name);
    std::optional<KernelName> find(std::uint64_t launchKey) const;

private:
    HashIndex m_byLaunch;
    HashIndex m_byName;
    std::deque<std::pair<std::string, std::uint64_t>> m_names;
    std::size_t m_bytes = 0;
};

struct ReaderContext {
    int warpSize = 32;
    std::size_t file = 0; ///< its position among the trace's files
    std::string_view fileName;
    const LaunchNames* knownNames = nullptr;
    LaunchNames* newNames = nullptr; ///< null if an earlier pass has found them all
};

/// Reads one file, or one section of it that has a header of its own.
class Reader {
public:
    virtual ~Reader() = default;

    /// Called for the lines of many batches at once, from any thread. Line numbers count from the batch's start.
    /// Throws InputError to refuse the whole trace.
    virtual void parse(const Line& line, Batch& batch) const = 0;
    /// Called for each batch in input order, to fill in what depends on earlier ones. `last` ends the section.
    virtual void link(Batch&, [[maybe_unused]] bool last) { }
    /// Reading starts in the middle, at a record of this issuer.
    virtual void resume(const Issuer&) { }
    /// As in `sm_90`, if the header tells.
    virtual std::string architecture() const { return {}; }
};

} // namespace coalescope::tracing
