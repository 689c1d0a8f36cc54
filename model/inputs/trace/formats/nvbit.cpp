#include "model/inputs/trace/formats/formats.h"
#include "model/inputs/trace/formats/sass.h"
#include "model/inputs/trace/records/cursor.h"
#include "model/text/wording.h"

#include <algorithm>
#include <utility>

namespace coalescope::tracing {
namespace {

constexpr std::string_view nvbitBanner = "NVBit (NVidia Binary Instrumentation Tool v";
constexpr std::string_view launchIdKey = "grid_launch_id ";
constexpr std::uint64_t launchNotGiven = ~std::uint64_t{0};

/// The position of "CTA " before a digit. Program output may come before it on the line.
std::size_t findRecord(std::string_view text, std::size_t from)
{
    std::size_t at = text.find("CTA ", from);
    while (at != std::string_view::npos && !(at + 4 < text.size() && text[at + 4] >= '0' && text[at + 4] <= '9'))
        at = text.find("CTA ", at + 4);
    return at;
}

/// A record that is torn inside an address still ends in hex digits, so only their number shows it.
bool readLaneAddresses(Cursor cursor, bool lineIsFinished, Request& request)
{
    const bool withData = cursor.skip("MREF");
    if (withData)
        cursor = Cursor(after(cursor.rest(), " : "));
    int fullLength = 0;
    for (int lane = 0; lane < tracedLanes && cursor.ok(); ++lane) {
        if (withData) {
            cursor.expect("Thread");
            cursor.require(cursor.decimal() == static_cast<std::uint64_t>(lane));
            cursor.expect(",0x");
            cursor.hex();
            cursor.expect(",");
        }
        request.addresses[lane] = cursor.addressWord();
        fullLength += cursor.digits() == 16;
    }
    const bool typedByHand = fullLength == 0 && lineIsFinished && cursor.atEnd();
    return cursor.ok() && (fullLength == tracedLanes || typedByHand);
}

/// Reads from "CTA" on. Forks add fields of their own, which are passed over.
bool readNvbitRecord(std::string_view text, bool lineIsFinished, Record& record)
{
    Cursor start(text);
    start.expect("CTA ");
    record.issuer.block = start.triple();
    start.expect(" - ");
    for (text = start.rest(); start.ok() && !text.starts_with("0x") && !text.starts_with("MREF");) {
        const std::size_t end = text.find(" - ");
        if (end == std::string_view::npos)
            return false;
        const std::string_view field = text.substr(0, end);
        text.remove_prefix(end + 3);
        Cursor cursor(field);
        if (cursor.skip("warp "))
            record.issuer.warp = cursor.id();
        else if (cursor.skip("pc ") || cursor.skip("PC "))
            record.pc = cursor.skip("0x") ? cursor.hex() : cursor.decimal();
        else if (cursor.skip("iaddr 0x") || cursor.skip("iaddr "))
            record.pc = cursor.hex();
        else if (record.label.empty() && field != "READ" && field != "WRITE" && !field.empty()
                 && (field[0] == '@' || (field[0] >= 'A' && field[0] <= 'Z' && !contains(cursor.word(), "_"))))
            record.label = mnemonicOf(field);
        start.require(cursor.ok());
    }
    return start.ok() && record.issuer.warp && !record.label.empty()
        && readLaneAddresses(Cursor(text), lineIsFinished, record.request);
}

/// Counts each warp's instructions. Warps are forgotten long after the most that a GPU can hold have followed them.
class WarpPositions {
public:
    std::uint32_t next(const Issuer& issuer)
    {
        constexpr std::size_t mostWarps = 131072;
        const std::uint64_t key = issuer.hash();
        std::uint32_t* position = m_recent.find(key);
        if (!position) {
            const std::uint32_t* earlier = m_earlier.find(key);
            const std::uint32_t before = earlier ? *earlier : 0;
            if (m_recent.size() == mostWarps)
                m_earlier = std::exchange(m_recent, {});
            position = &m_recent.set(key, before);
        }
        return *position = std::min(*position + 1, TraceSite::lastPosition);
    }

private:
    HashIndex m_recent;
    HashIndex m_earlier;
};

class NvbitReader : public Reader {
public:
    NvbitReader(std::string_view head, const ReaderContext& context)
        : m_context(context)
        , m_version(Cursor(after(head, nvbitBanner)).version())
    {
    }

    void parse(const Line& line, Batch& batch) const override
    {
        const std::string_view text = line.text;
        std::size_t at = findRecord(text, 0);
        if (contains(text.substr(0, at), "LAUNCH - "))
            batch.mark(line);
        if (at == std::string_view::npos && contains(text, launchIdKey))
            noteDamage(line, text, batch);
        const std::size_t recordsBefore = batch.records().size();
        for (std::size_t previous = 0; at != std::string_view::npos;) {
            const std::size_t next = findRecord(text, at + 1);
            const std::string_view lead = text.substr(previous, at - previous);
            const std::string_view body = text.substr(at, next - at);
            const bool first = batch.records().size() == recordsBefore;
            Record& record = batch.add(line);
            record.resumable = first;
            Cursor launch(after(lead, launchIdKey));
            const std::uint64_t id = launch.decimal();
            record.issuer.launch = launch.ok() ? id : launchNotGiven;
            const bool sound = readNvbitRecord(body, line.finished, record);
            const Opcode opcode = decodeOpcode(record.label);
            if (sound && isCountable(opcode, record.label, line.number, batch.notes))
                finishRecord(batch, opcode, false);
            else
                batch.dropLast();
            if (!sound && (launch.ok() || contains(body, " - warp ")) && !trimmed(body).ends_with(':'))
                noteDamage(line, body, batch);
            previous = std::exchange(at, next);
        }
    }

    void link(Batch& batch, bool) override
    {
        for (const Mark& mark : batch.marks)
            learnName(mark.text);
        std::optional<KernelName> kernel;
        for (Record& record : batch.records()) {
            const bool given = record.issuer.launch != launchNotGiven;
            m_sawLaunchIds |= given;
            if (given && record.issuer.launch != m_launch) {
                m_launch = record.issuer.launch;
                kernel.reset();
            }
            if (!kernel)
                kernel = m_context.knownNames->find(keyOf(m_launch));
            if (!kernel)
                kernel = KernelName::of(m_sawLaunchIds ? batch.keep("launch " + std::to_string(m_launch)) : "");
            record.kernel = *kernel;
            record.issuer.launch = m_launch;
            if (!record.pc)
                record.position = m_positions.next(record.issuer);
        }
    }

    void resume(const Issuer& issuer) override { m_launch = issuer.launch; }

private:
    static void noteDamage(const Line& line, std::string_view text, Batch& batch)
    {
        batch.notes.add(line.finished ? damagedRecords : unfinishedLines, line.number, inQuotes(text));
    }

    std::uint64_t keyOf(std::uint64_t launch) const { return hashOfAll(m_context.file, launch); }

    void learnName(std::string_view line)
    {
        constexpr std::string_view idKey = " - grid launch id ";
        const std::string_view named = after(line, "Kernel name ");
        const std::size_t end = named.rfind(idKey);
        Cursor cursor(after(named.substr(std::min(end, named.size())), idKey));
        const std::uint64_t id = cursor.decimal();
        if (!cursor.ok() || !m_context.newNames)
            return;
        // NVBit 1.5 prints the id of the next launch. 1.7.4 does not; for those between, the first id shows it.
        if (!m_idExcess) {
            using Version = std::array<std::uint64_t, 3>;
            const bool oneFive = m_version[0] == 1 && m_version[1] == 5;
            m_idExcess = id > 0 && m_version < Version{1, 7, 4} && (oneFive || id == 1) ? 1 : 0;
        }
        m_context.newNames->set(keyOf(id - *m_idExcess), named.substr(0, end));
    }

    ReaderContext m_context;
    std::array<std::uint64_t, 3> m_version;
    std::optional<std::uint64_t> m_idExcess;
    std::uint64_t m_launch = 0;
    bool m_sawLaunchIds = false;
    WarpPositions m_positions;
};

constexpr std::string_view whyNoNvbitRecords = "record it with the mem_trace tool, and a kernel that accesses memory";

bool isNvbitLog(std::string_view head, bool whole)
{
    bool sawRegisters = false;
    bool sawTornRecord = false;
    for (std::size_t at = findRecord(head, 0); at != std::string_view::npos; at = findRecord(head, at + 1)) {
        std::string_view line = head.substr(at, 4096);
        line = line.substr(0, findRecord(line, 1));
        line = trimmed(line.substr(0, line.find('\n')));
        Record record;
        if (readNvbitRecord(line, true, record))
            return true;
        sawRegisters |= record.issuer.warp && line.ends_with(':');
        sawTornRecord |= record.issuer.warp && contains(line, " - 0x0000");
    }
    const bool announced = contains(head, nvbitBanner) || firstLineOf(head).starts_with("MEMTRACE: ");
    if (sawRegisters && whole)
        throw InputError("this is a trace of register values, which holds no lane addresses: record a memory trace");
    if (announced && whole && !sawTornRecord)
        throw InputError("this NVBit log holds no lane addresses: " + std::string(whyNoNvbitRecords));
    return announced || sawRegisters;
}

} // namespace

const Format nvbitFormat{
    .id = TraceFormat::Nvbit,
    .recognises = isNvbitLog,
    .makeReader = [](std::string_view head, const ReaderContext& context) -> std::unique_ptr<Reader> {
        return std::make_unique<NvbitReader>(head, context);
    },
    .whenEmpty = whyNoNvbitRecords,
    .mayStartLate = true,
};

} // namespace coalescope::tracing
