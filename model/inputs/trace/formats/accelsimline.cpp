#include "model/inputs/trace/formats/accelsimline.h"

#include "model/inputs/trace/formats/sass.h"
#include "model/inputs/trace/records/cursor.h"
#include "model/support/diagnostic.h"
#include "model/text/wording.h"

#include <algorithm>

namespace coalescope::tracing {
namespace {

constexpr NoteKind maskBugDecoded{
    "the tracer had the 2020 mask bug, and listed idle lanes too: all 32 lanes were told apart in {}", "request",
    Diagnostic::Kind::Remark};
constexpr NoteKind maskBugGuessed{
    "the tracer may have had the 2020 mask bug, which leaves open whose address comes first: guessed it in {}",
    "request", Diagnostic::Kind::Guessed};
constexpr NoteKind maskBugLost{
    "the tracer had the 2020 mask bug: skipped {} whose addresses cannot be matched to lanes", "request"};
constexpr NoteKind nullAddresses{"skipped {} with only null addresses, as tracers built in 2022 wrote them",
                                 "global request"};

/// The trace gives the bases of the shared and local windows, but not their size.
constexpr Address windowBytes = Address{16} << 20;

/// A line up to its mask.
struct InstructionStart {
    std::array<std::uint32_t, 4> ids{}; ///< the block's x, y and z, and the warp
    int sourceLine = 0;
    std::uint64_t pc = 0;
    LaneMask mask = 0;
};

/// A line from after its mask up to its width, and to its end if it has no addresses.
struct InstructionBody {
    std::string_view mnemonic;
    bool hasAddresses = false;
    std::optional<int> tailWords; ///< if it has no addresses
};

void skipRegisters(Cursor& cursor)
{
    std::uint64_t count = cursor.decimalWord();
    for (; count > 0 && !cursor.atEnd(); --count)
        cursor.word();
}

inline InstructionStart readStart(Cursor& cursor, int columnsBeforePc)
{
    InstructionStart start;
    cursor.skipSpaces();
    std::uint32_t value = 0;
    for (int column = 0; column < columnsBeforePc; ++column) {
        value = cursor.id();
        cursor.endWord();
        if (column < 4 && columnsBeforePc >= 4)
            start.ids[column] = value;
    }
    // There are 0, 2, 4, 6, 11 or 13 ids.
    if (columnsBeforePc % 2 == (columnsBeforePc < 11 ? 1 : 0))
        start.sourceLine = static_cast<int>(value & 0x7FFFFFFF);
    start.pc = cursor.hexWord();
    cursor.require(cursor.digits() >= 4);
    if (cursor.skip("ffffffff ")) {
        start.mask = laneRun(0, tracedLanes);
        cursor.skipSpaces();
    } else {
        start.mask = cursor.hexWord();
        cursor.require(cursor.digits() == 8);
    }
    return start;
}

/// The number of immediates that end a line; nothing if something else does. Version 6 adds register values to two.
std::optional<int> tailOf(Cursor cursor)
{
    int words = 0;
    for (; words < 2 && !cursor.atEnd(); ++words)
        cursor.decimalWord();
    const bool valid = cursor.ok() && (cursor.atEnd() || cursor.skip("Val") || cursor.skip("NoVal"));
    return valid ? std::optional(words) : std::nullopt;
}

InstructionBody readBody(Cursor& cursor)
{
    InstructionBody body;
    skipRegisters(cursor);
    body.mnemonic = cursor.word();
    skipRegisters(cursor);
    body.hasAddresses = cursor.decimalWord() != 0;
    body.tailWords = body.hasAddresses ? std::nullopt : tailOf(cursor);
    return body;
}

/// Every warp repeats the same text at a PC, and comparing it is far quicker than reading it.
class BodyCache {
public:
    struct Entry {
        std::string text;
        std::size_t mnemonicAt = 0; ///< in `text`
        InstructionBody body;
        Opcode opcode;
    };

    /// Moves the cursor past the body. The entry is good until the next call, and its mnemonic points into the line.
    const Entry& read(Cursor& cursor, std::uint64_t pc)
    {
        Entry& entry = m_entries[pc / 8 % m_entries.size()];
        const std::string_view rest = cursor.rest();
        if (entry.text.empty() || (!entry.body.hasAddresses && rest.size() != entry.text.size())
            || !cursor.skip(entry.text)) {
            entry.body = readBody(cursor);
            entry.opcode = decodeOpcode(entry.body.mnemonic);
            entry.mnemonicAt = static_cast<std::size_t>(entry.body.mnemonic.data() - rest.data());
            const std::string_view text
                = rest.substr(0, rest.size() - (entry.body.hasAddresses ? cursor.rest().size() : 0));
            const bool reusable = cursor.ok() && text.size() <= 200 && !(entry.body.hasAddresses && cursor.atEnd());
            entry.text = reusable ? text : "";
        }
        entry.body.mnemonic = {rest.data() + entry.mnemonicAt, entry.body.mnemonic.size()};
        return entry;
    }

private:
    std::vector<Entry> m_entries = std::vector<Entry>(4096);
};

bool endsWell(const AccelSimDialect& dialect, std::optional<int> tail)
{
    return tail && *tail == dialect.tailWords.value_or(*tail);
}

/// The latest mask of the same warp that includes `start`'s lanes and has `lanes` of them; 0 if none is near.
LaneMask earlierWiderMask(const AccelSimDialect& dialect, const Line& line, const InstructionStart& start, int lanes)
{
    std::string_view text = line.before.substr(line.before.size() - std::min(line.before.size(), lookback));
    for (std::size_t end = text.rfind('\n'); end != std::string_view::npos; end = text.rfind('\n')) {
        const std::string_view earlier = text.substr(end + 1);
        text = text.substr(0, end);
        if (earlier.starts_with("warp"))
            break;
        Cursor cursor(trimmed(earlier));
        const InstructionStart other = readStart(cursor, dialect.columnsBeforePc);
        if (cursor.ok() && other.ids == start.ids && laneCount(other.mask) == lanes && !(start.mask & ~other.mask))
            return other.mask;
    }
    return 0;
}

/// Turns one line's addresses into a record.
class AddressDecoder {
public:
    AddressDecoder(const AccelSimDialect& dialect, const Line& line, const InstructionStart& start, Batch& batch)
        : m_dialect(dialect)
        , m_line(line)
        , m_start(start)
        , m_notes(batch.notes)
        , m_record(batch.add(line))
    {
    }

    /// False, after a note, if there is no request to be had.
    bool decode(Cursor cursor)
    {
        const std::uint64_t mode = cursor.decimalWord();
        cursor.require(mode <= 2);
        const Address first = cursor.addressWord();
        const Address stride = mode == 1 ? cursor.decimalWord() : 0;
        std::array<Address, tracedLanes> listed;
        listed[0] = first;
        int count = 1;
        const bool toTheEnd = m_dialect.mayListIdleLanes && m_dialect.tailWords == 0;
        const int active = laneCount(m_start.mask);
        for (; mode != 1 && count < tracedLanes && (count < active || (toTheEnd && !cursor.atEnd())); ++count)
            listed[count] = mode == 0 ? cursor.addressWord() : listed[count - 1] + cursor.decimalWord();
        if (!endsWell(m_dialect, tailOf(cursor))) {
            m_notes.add(damagedRecords, m_line.number, inQuotes(m_line.text));
            return false;
        }
        m_record.request.mask = m_start.mask;
        if (mode == 1) {
            spread(first, stride);
            return true;
        }
        const LaneMask owners = count == active ? m_start.mask : executingLanes(count);
        const Address* next = listed.data();
        for (int lane : Lanes(owners))
            m_record.request.addresses[lane] = *next++;
        return owners != 0;
    }

private:
    void spread(Address address, Address stride)
    {
        const LaneMask mask = m_start.mask;
        LaneMask owners = mask;
        // With the mask bug, the run starts at the first lane that executed, even if its predicate was off.
        const bool gaps = mask != laneRun(firstLane(mask), laneCount(mask));
        if (m_dialect.predatesMaskFix && (gaps || (firstLane(mask) > 0 && stride))) {
            owners = gaps ? laneRun(0, tracedLanes) : mask;
            guess();
        }
        forEachLane(owners, [&](int lane) {
            m_record.request.addresses[lane] = address;
            address += stride;
        });
    }

    /// The lanes that `count` addresses belong to, when that is more than the mask has.
    LaneMask executingLanes(int count)
    {
        if (count == tracedLanes) {
            m_notes.add(maskBugDecoded, m_line.number);
            return laneRun(0, tracedLanes);
        }
        const LaneMask wider = earlierWiderMask(m_dialect, m_line, m_start, count);
        if (wider)
            guess();
        else
            m_notes.add(maskBugLost, m_line.number);
        return wider;
    }

    void guess()
    {
        m_record.guessed = true;
        m_notes.add(maskBugGuessed, m_line.number);
    }

    const AccelSimDialect& m_dialect;
    const Line& m_line;
    const InstructionStart& m_start;
    Notes& m_notes;
    Record& m_record;
};

/// The lanes of `request` that point into the window at `base`, which become offsets in it.
LaneMask takeWindow(Request& request, Address base)
{
    LaneMask inside = 0;
    for (int lane : Lanes(base ? request.mask : 0)) {
        if (request.addresses[lane] - base < windowBytes) {
            request.addresses[lane] -= base;
            inside |= laneBit(lane);
        }
    }
    return inside;
}

/// Replaces the batch's last record by one for each space that its lanes point into.
void splitBySpace(const AccelSimDialect& dialect, const Line& line, const Opcode& opcode, Batch& batch)
{
    Record whole = batch.records().back();
    batch.dropLast();
    const LaneMask shared = takeWindow(whole.request, dialect.sharedBase);
    const LaneMask local = takeWindow(whole.request, dialect.localBase);
    const LaneMask global = whole.request.mask & ~shared & ~local;
    whole.request.instruction = opcode.instruction;
    for (const auto& [space, lanes] :
         {std::pair(Space::Global, global), {Space::Shared, shared}, {Space::Local, local}}) {
        if (!lanes)
            continue;
        whole.request.instruction.space = space;
        whole.request.mask = lanes;
        batch.add(line) = whole;
        whole.resumable = false;
    }
}

bool hasOnlyNulls(const Request& request)
{
    for (int lane : Lanes(request.mask)) {
        if (request.addresses[lane])
            return false;
    }
    return true;
}

} // namespace

void AccelSimDialect::measureLayout(std::span<const std::string_view> instructionLines)
{
    // Ids are none, the SM and slot, the block and warp, or those and a cluster's; the source line may follow.
    const auto fits = [](std::string_view line) {
        for (int columns : {0, 1, 2, 3, 4, 5, 6, 7, 11, 12, 13, 14}) {
            Cursor cursor(line);
            readStart(cursor, columns);
            readBody(cursor);
            if (cursor.ok())
                return std::optional(columns);
        }
        return std::optional<int>();
    };
    // The lines vote, so that a damaged one cannot decide.
    constexpr std::size_t voters = 64;
    std::array<int, 15> columnVotes{};
    std::array<int, 3> tailVotes{};
    for (std::string_view line : instructionLines.first(std::min(voters, instructionLines.size()))) {
        const std::optional<int> columns = fits(line);
        if (!columns)
            continue;
        ++columnVotes[*columns];
        Cursor cursor(line);
        readStart(cursor, *columns);
        if (const InstructionBody body = readBody(cursor); body.tailWords && !contains(body.mnemonic, "GMMA"))
            ++tailVotes[*body.tailWords];
    }
    columnsBeforePc = static_cast<int>(std::max_element(columnVotes.begin(), columnVotes.end()) - columnVotes.begin());
    if (const auto most = std::max_element(tailVotes.begin(), tailVotes.end()); *most || mayListIdleLanes)
        tailWords = static_cast<int>(most - tailVotes.begin());
}

void readInstructionLine(const AccelSimDialect& dialect, const Line& line, Batch& batch)
{
    Cursor cursor(line.text);
    const InstructionStart start = readStart(cursor, dialect.columnsBeforePc);
    const BodyCache::Entry& entry = batch.room<BodyCache>().read(cursor, start.pc);
    const InstructionBody& body = entry.body;
    if (cursor.ok() && endsWell(dialect, body.tailWords))
        return;
    const Opcode& opcode = entry.opcode;
    // These have columns of their own, and no lane addresses.
    if (opcode.kind == Opcode::Kind::Unknown && (contains(line.text, "GMMA") || contains(line.text, "REPLAY_")))
        return;
    // So has a bulk copy, and with its predicate off they are all dummies.
    if (cursor.ok() && !start.mask && opcode.kind == Opcode::Kind::Unmodelled)
        return;
    if (!cursor.ok() || !body.hasAddresses)
        return batch.notes.add(damagedRecords, line.number, inQuotes(line.text));
    batch.sawIdleRequest |= !start.mask;
    if (!start.mask || !isCountable(opcode, body.mnemonic, line.number, batch.notes))
        return;
    if (!AddressDecoder(dialect, line, start, batch).decode(cursor))
        return batch.dropLast();

    Record& record = batch.records().back();
    record.label = body.mnemonic;
    record.pc = start.pc;
    record.sourceLine = start.sourceLine;
    if (dialect.linesHaveIds())
        record.issuer = {0, Dim3{start.ids[0], start.ids[1], start.ids[2]}, start.ids[3]};
    if (opcode.instruction.space == Space::Global && opcode.kind != Opcode::Kind::Copy
        && hasOnlyNulls(record.request)) {
        batch.notes.add(nullAddresses, line.number);
        batch.dropLast();
    } else if (opcode.kind == Opcode::Kind::Generic && dialect.sharedBase) {
        splitBySpace(dialect, line, opcode, batch);
    } else {
        finishRecord(batch, opcode, true);
    }
}

} // namespace coalescope::tracing
