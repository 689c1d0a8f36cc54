#include "model/trace/accelsimline.h"

#include "model/support/wording.h"
#include "model/trace/cursor.h"
#include "model/trace/sass.h"

#include <algorithm>

namespace coalescope::tracing {
namespace {

constexpr NoteKind maskBugDecoded{
    "the tracer had the 2020 mask bug, and listed idle lanes too: all 32 lanes were told apart in {}", "request",
    false};
constexpr NoteKind maskBugGuessed{
    "the tracer may have had the 2020 mask bug, which leaves open whose address comes first: guessed it in {}",
    "request"};
constexpr NoteKind maskBugLost{
    "the tracer had the 2020 mask bug: skipped {} whose addresses cannot be matched to lanes", "request"};
constexpr NoteKind nullAddresses{"skipped {} with only null addresses, as tracers built in 2022 wrote them",
                                 "global request"};

/// The trace gives the bases of the shared and local windows, but not their size.
constexpr Address windowBytes = Address{16} << 20;

/// A line up to its width.
struct InstructionStart {
    Issuer issuer;
    int sourceLine = 0;
    std::uint64_t pc = 0;
    LaneMask mask = 0;
    std::string_view mnemonic;
    bool hasAddresses = false;
};

void skipRegisters(Cursor& cursor)
{
    std::uint64_t count = cursor.decimalWord();
    for (; count > 0 && !cursor.atEnd(); --count)
        cursor.word();
}

InstructionStart readStart(Cursor& cursor, int columnsBeforePc)
{
    InstructionStart start;
    cursor.skipSpaces();
    std::array<std::uint32_t, 4> ids{};
    for (int column = 0; column < columnsBeforePc; ++column) {
        const std::uint32_t value = cursor.id();
        cursor.endWord();
        if (column < 4)
            ids[column] = value;
        start.sourceLine = columnsBeforePc % 2 ? static_cast<int>(value & 0x7FFFFFFF) : 0;
    }
    if (columnsBeforePc >= 4)
        start.issuer = {0, Dim3{ids[0], ids[1], ids[2]}, ids[3]};
    start.pc = cursor.hexWord();
    cursor.require(cursor.digits() >= 4);
    start.mask = cursor.hexWord();
    cursor.require(cursor.digits() == 8);
    skipRegisters(cursor);
    start.mnemonic = cursor.word();
    skipRegisters(cursor);
    start.hasAddresses = cursor.decimalWord() != 0;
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

bool endsWell(const AccelSimDialect& dialect, const Cursor& cursor)
{
    const std::optional<int> tail = tailOf(cursor);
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
        if (cursor.ok() && other.issuer == start.issuer && laneCount(other.mask) == lanes
            && !(start.mask & ~other.mask))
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
    bool decode(Cursor& cursor)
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
        if (!endsWell(m_dialect, cursor)) {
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
        for (int lane : Lanes(owners)) {
            m_record.request.addresses[lane] = address;
            address += stride;
        }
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
        const InstructionStart start = readStart(cursor, *columns);
        if (const auto tail = tailOf(cursor); tail && !start.hasAddresses && !contains(start.mnemonic, "GMMA"))
            ++tailVotes[*tail];
    }
    columnsBeforePc = static_cast<int>(std::max_element(columnVotes.begin(), columnVotes.end()) - columnVotes.begin());
    if (const auto most = std::max_element(tailVotes.begin(), tailVotes.end()); *most || mayListIdleLanes)
        tailWords = static_cast<int>(most - tailVotes.begin());
}

void readInstructionLine(const AccelSimDialect& dialect, const Line& line, Batch& batch)
{
    Cursor cursor(line.text);
    const InstructionStart start = readStart(cursor, dialect.columnsBeforePc);
    if (!start.hasAddresses && endsWell(dialect, cursor))
        return;
    const Opcode opcode = decodeOpcode(start.mnemonic);
    // These have columns of their own, and no lane addresses.
    if (opcode.kind == Opcode::Kind::Unknown && (contains(line.text, "GMMA") || contains(line.text, "REPLAY_")))
        return;
    if (!cursor.ok() || !start.hasAddresses)
        return batch.notes.add(damagedRecords, line.number, inQuotes(line.text));
    batch.sawIdleRequest |= !start.mask;
    if (!start.mask || !isCountable(opcode, start.mnemonic, line.number, batch.notes))
        return;
    if (!AddressDecoder(dialect, line, start, batch).decode(cursor))
        return batch.dropLast();

    Record& record = batch.records().back();
    record.label = start.mnemonic;
    record.pc = start.pc;
    record.sourceLine = start.sourceLine;
    record.issuer = start.issuer;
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
