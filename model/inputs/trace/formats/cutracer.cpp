#include "model/inputs/lanes/table.h"
#include "model/inputs/trace/formats/formats.h"
#include "model/inputs/trace/formats/sass.h"
#include "model/inputs/trace/records/cursor.h"
#include "model/json/dim3json.h"
#include "model/json/jsonfield.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace coalescope::tracing {
namespace {

constexpr NoteKind unnamedInstructions{"skipped {} whose instruction the kernel's metadata does not list", "record"};
constexpr NoteKind ambiguousInstructions{
    "named the instruction of {} by its number, which a function that the kernel calls may use too", "record",
    Diagnostic::Kind::Guessed};
constexpr NoteKind clusterAccesses{"skipped {} to another block's shared memory", "request"};

constexpr std::string_view whyNoCuTracerRecords = "set CUTRACER_INSTRUMENT to mem_addr_trace when recording";
constexpr std::size_t longestCuTracerRecord = 65536;

/// The values of `Record::scratch`.
enum RecordType : std::uint64_t { Addresses, Values };

/// From a file name such as "kernel_1f2e_iter0__Z4copyPf.ndjson".
std::string kernelInFileName(std::string_view path)
{
    Cursor cursor(after(path.substr(path.find_last_of("/\\") + 1), "_iter"));
    cursor.decimal();
    cursor.expect("_");
    return std::string(cursor.ok() ? cursor.rest().substr(0, cursor.rest().find('.')) : "");
}

/// A JSON integer of 64 bits, or hex in a string.
std::uint64_t unsignedOf(const Json& value)
{
    if (value.is_number_unsigned())
        return value.get<std::uint64_t>();
    Cursor cursor(value.is_string() ? std::string_view(value.get_ref<const std::string&>()) : "");
    cursor.skip("0x");
    const std::uint64_t number = cursor.hex();
    if (!cursor.ok() || !cursor.atEnd())
        throw InputError(inQuotes(value.dump()) + " is not a whole number");
    return number;
}

Dim3 tripleOf(const JsonField& field)
{
    if (field.items().size() != 3)
        field.refuse("must have three numbers");
    return dim3Of(field, 0);
}

bool hasAddressRecords(std::string_view text)
{
    return contains(text, "\"mem_addr_trace\"") || contains(text, "\"mem_trace\"");
}

/// A value record says what it does, by NVBit's numbers for the spaces.
Opcode opcodeOfValues(const JsonField& record)
{
    constexpr std::array spaces{Space::Local, Space::Global, Space::Global, Space::Shared};
    const std::int64_t space = record["mem_space"].integer();
    if (space < 1 || space > 4)
        return {Opcode::Kind::Unmodelled};
    const bool load = record["is_load"].value() == true || record["is_load"].value() == 1;
    return {space == 2 ? Opcode::Kind::Generic : Opcode::Kind::Access,
            {spaces[static_cast<std::size_t>(space - 1)], load ? Operation::Load : Operation::Store,
             static_cast<int>(record["access_size"].integer(1, 32))}};
}

/// Each function numbers its instructions afresh, and the metadata lists only the kernel's. The space that a record
/// states gives some of the others away.
bool contradicts(const JsonField& record, const Opcode& opcode)
{
    constexpr std::array<std::int64_t, allSpaces.size()> nvbitNumbers{3, 4, 5, 1};
    const auto stated = record.find("static_memory_space");
    return stated && stated->integer() != 0 && opcode.kind == Opcode::Kind::Access
        && stated->integer() != nvbitNumbers.at(static_cast<std::size_t>(opcode.instruction.space));
}

/// Whether one of these lanes, which point into a cluster's shared memory, leaves its own block's.
bool reachesOtherBlock(const JsonField& record, LaneMask lanes)
{
    const auto own = record.find("issuer_cluster_rank");
    const auto targets = record.find("target_cluster_ranks");
    if (!own || !targets || !targets->value().is_array() || targets->value().size() != tracedLanes)
        return true;
    for (int lane : Lanes(lanes)) {
        if (targets->value()[static_cast<std::size_t>(lane)] != own->value())
            return true;
    }
    return false;
}

/// Replaces the batch's last record by one for its lanes in shared memory, and one for any others.
void finishWithSharedLanes(Batch& batch, const Line& line, const Opcode& opcode, LaneMask shared)
{
    // A generic address has the offset in its low bits.
    constexpr Address offsetBits = 0xFFFFFF;
    Record others = batch.records().back();
    Request& request = batch.records().back().request;
    request.mask &= shared;
    for (Address& address : request.addresses)
        address &= offsetBits;
    Opcode inShared = opcode;
    inShared.kind = Opcode::Kind::Access;
    inShared.instruction.space = Space::Shared;
    finishRecord(batch, inShared, true);
    others.request.mask &= ~shared;
    if (!others.request.mask)
        return;
    others.resumable = false;
    batch.add(line) = others;
    finishRecord(batch, opcode, true);
}

class CuTracerReader : public Reader {
public:
    CuTracerReader(std::string_view head, const ReaderContext& context)
        : m_name(kernelInFileName(context.fileName))
        , m_ignoresValues(hasAddressRecords(head))
    {
        try {
            if (contains(firstLineOf(head), "\"kernel_metadata\"")) {
                // It has a key for each instruction of the kernel.
                const Json json = parseJson(validUtf8(firstLineOf(head)), SIZE_MAX);
                readMetadata(JsonField(json));
            }
        } catch (const InputError& error) {
            m_metadataFault = error.cause();
        }
        m_kernel = KernelName::of(m_name);
    }

    void parse(const Line& line, Batch& batch) const override
    {
        const std::string_view text = trimmed(line.text);
        const std::size_t before = batch.records().size();
        try {
            if (!text.empty() && (!text.starts_with('{') || !text.ends_with('}')))
                throw InputError(inQuotes(text));
            if (contains(text, "kernel_metadata") && !m_metadataFault.empty())
                throw InputError(m_metadataFault);
            if (contains(text, "\"mem_") && !contains(text, "kernel_metadata"))
                readRecord(line, batch);
        } catch (const InputError& error) {
            batch.keepFirst(before);
            batch.notes.add(line.finished ? damagedRecords : unfinishedLines, line.number, error.cause());
        }
    }

    /// With both kinds of record on, each access is there twice.
    void link(Batch& batch, bool) override
    {
        const std::span<Record> records = batch.records();
        if (!m_counted && !records.empty())
            m_counted = records.front().scratch;
        const auto end = std::remove_if(records.begin(), records.end(),
                                        [&](const Record& record) { return record.scratch != m_counted; });
        batch.keepFirst(static_cast<std::size_t>(end - records.begin()));
    }

    std::string architecture() const override { return m_architecture; }

private:
    void readMetadata(const JsonField& metadata)
    {
        m_name = metadata.textOr("mangled_name", metadata.textOr("unmangled_name", m_name));
        if (const auto family = metadata.find("sm_family"))
            m_architecture = family->isText() ? family->text() : "sm_" + family->value().dump();
        if (const auto block = metadata.find("block"))
            m_warpsInBlock = (tripleOf(*block).volume() + tracedLanes - 1) / tracedLanes;
        if (const auto instructions = metadata.find("instructions")) {
            for (const auto& [id, instruction] : instructions->members()) {
                m_mnemonics[id] = mnemonicOf(instruction.textOr("sass"));
                m_callsFunctions |= m_mnemonics[id].starts_with("CALL.ABS");
            }
        }
    }

    void readRecord(const Line& line, Batch& batch) const
    {
        if (line.text.size() > longestCuTracerRecord)
            throw InputError("it is longer than " + byteSize(longestCuTracerRecord));
        const Json json = parseJson(validUtf8(line.text));
        const JsonField fields(json);
        const std::string type = fields["type"].text();
        const bool values = type == "mem_value_trace";
        if (values ? m_ignoresValues : type != "mem_addr_trace" && type != "mem_trace")
            return;

        const std::string_view mnemonic = mnemonicFor(fields, batch);
        if (mnemonic.empty() && !values)
            return batch.notes.add(unnamedInstructions, line.number);
        const Opcode opcode = mnemonic.empty() ? opcodeOfValues(fields) : decodeOpcode(mnemonic);
        if (!isCountable(opcode, mnemonic, line.number, batch.notes))
            return;
        if (contradicts(fields, opcode))
            return batch.notes.add(unnamedInstructions, line.number);
        if (m_callsFunctions && !mnemonic.empty() && !fields.find("sass"))
            batch.notes.add(ambiguousInstructions, line.number);
        const auto cluster = fields.find("cluster_shared_mask");
        const LaneMask shared = cluster ? unsignedOf(cluster->value()) & laneRun(0, tracedLanes) : 0;
        if (shared && reachesOtherBlock(fields, shared))
            return batch.notes.add(clusterAccesses, line.number);

        Record& record = batch.add(line);
        record.scratch = values ? Values : Addresses;
        record.kernel = m_kernel;
        record.label = mnemonic;
        record.pc = unsignedOf(fields["pc"].value());
        if (const auto launch = fields.find("grid_launch_id"))
            record.issuer.launch = unsignedOf(launch->value());
        record.issuer.block = tripleOf(fields["cta"]);
        const std::uint64_t warp = unsignedOf(fields["warp"].value()); // counts through the whole grid
        record.issuer.warp = static_cast<std::uint32_t>(m_warpsInBlock ? warp % m_warpsInBlock : warp);

        const JsonField addressField = fields["addrs"];
        const Json& addresses = addressField.value();
        if (!addresses.is_array() || addresses.size() != tracedLanes)
            fields["addrs"].refuse("must have 32 addresses");
        std::transform(addresses.begin(), addresses.end(), record.request.addresses.begin(), unsignedOf);
        const auto mask = fields.find("active_mask");
        record.request.mask = mask ? unsignedOf(mask->value()) & laneRun(0, tracedLanes) : 0;
        if (mask && shared && opcode.kind == Opcode::Kind::Generic)
            finishWithSharedLanes(batch, line, opcode, shared);
        else
            finishRecord(batch, opcode, mask.has_value());
    }

    std::string_view mnemonicFor(const JsonField& fields, Batch& batch) const
    {
        if (const std::string sass = fields.textOr("sass"); !sass.empty())
            return mnemonicOf(batch.keep(sass));
        const auto found = m_mnemonics.find(fields["opcode_id"].value().dump());
        return found == m_mnemonics.end() ? std::string_view() : found->second;
    }

    std::string m_name;
    KernelName m_kernel;
    std::string m_architecture;
    std::uint64_t m_warpsInBlock = 0;
    std::unordered_map<std::string, std::string> m_mnemonics;
    std::string m_metadataFault;
    bool m_ignoresValues;
    bool m_callsFunctions = false;
    std::optional<std::uint64_t> m_counted;
};

/// The text mode writes a record as several lines, and leaves out addresses that are 0.
class CuTracerTextReader : public Reader {
public:
    explicit CuTracerTextReader(const ReaderContext& context)
        : m_name(kernelInFileName(context.fileName))
        , m_kernel(KernelName::of(m_name))
    {
    }

    /// A record is read at the blank line that ends it, since a batch may start in its middle.
    void parse(const Line& line, Batch& batch) const override
    {
        if (!line.finished || line.text.starts_with("CTX ") || contains(line.text, "Memory Addresses:"))
            batch.mark(line);
        const bool followsBlank = line.before.ends_with("\n\n") || line.before.ends_with("\n\r\n");
        if (!line.finished || !trimmed(line.text).empty() || followsBlank)
            return;
        constexpr std::size_t longestRecord = 4096;
        std::string_view text = line.before.substr(line.before.size() - std::min(line.before.size(), longestRecord));
        text.remove_prefix(std::min(text.rfind("CTX "), text.size()));
        const std::string_view lanes = after(text, "Memory Addresses:");
        const std::vector<std::string_view> rows = linesOf(lanes);
        if (rows.empty() || std::any_of(rows.begin() + 1, rows.end(), [](auto row) { return trimmed(row).empty(); }))
            return;
        batch.mark(line);

        Record& record = batch.add(line);
        const bool sound = readHead(text.substr(0, text.find('\n')), record) && readLanes(lanes, record.request);
        const Opcode opcode = decodeOpcode(record.label);
        if (sound && isCountable(opcode, record.label, line.number, batch.notes))
            return finishRecord(batch, opcode, false);
        batch.dropLast();
        if (!sound)
            batch.notes.add(damagedRecords, line.number, inQuotes(text));
    }

    void link(Batch& batch, bool last) override
    {
        for (const Mark& mark : batch.marks) {
            const bool ends = trimmed(mark.text).empty();
            if (m_openLine && mark.text.starts_with("CTX "))
                batch.notes.add(damagedRecords, std::exchange(m_openLine, 0));
            if (ends || contains(mark.text, "Memory Addresses:"))
                m_openLine = ends ? 0 : mark.line;
        }
        if (last && m_openLine)
            batch.notes.add(unfinishedLines, m_openLine);
    }

private:
    bool readHead(std::string_view text, Record& record) const
    {
        Cursor cursor(after(text, " - kernel_launch_id "));
        record.kernel = m_kernel;
        record.issuer.launch = cursor.decimal();
        cursor.expect(" - CTA ");
        record.issuer.block = cursor.triple();
        cursor.expect(" - warp ");
        record.issuer.warp = cursor.id();
        cursor.expect(" - PC ");
        record.pc = cursor.decimal();
        cursor.expect(" - ");
        record.label = mnemonicOf(cursor.rest());
        return cursor.ok();
    }

    static bool readLanes(std::string_view text, Request& request)
    {
        request.addresses.fill(0);
        for (text = after(text, "T"); !text.empty(); text = after(text, "T")) {
            Cursor cursor(text);
            const std::uint64_t lane = cursor.decimal();
            cursor.expect(": 0x");
            const Address address = cursor.hex();
            if (!cursor.ok() || cursor.digits() != 16 || lane >= tracedLanes)
                return false;
            request.addresses[lane] = address;
        }
        return true;
    }

    std::string m_name;
    KernelName m_kernel;
    std::int64_t m_openLine = 0;
};

[[noreturn]] void refuseWithoutAddresses()
{
    throw InputError("this CUTracer trace holds no lane addresses: " + std::string(whyNoCuTracerRecords));
}

bool isCuTracerJson(std::string_view head, bool whole)
{
    // A race in old versions put NUL bytes at the start of a line.
    const std::string_view line = firstLineOf(head);
    constexpr std::array types{"\"kernel_metadata\"", "\"mem_addr_trace\"", "\"mem_trace\"",
                               "\"mem_value_trace\"", "\"reg_trace\"",      "\"opcode_only\"",
                               "\"tma_trace\"",       "\"kernel_launch\"",  "\"callstack_def\""};
    if ((!line.starts_with('{') && !line.starts_with('\0')) || !contains(line, "\"type\"")
        || std::none_of(types.begin(), types.end(), [&](const char* type) { return contains(line, type); }))
        return false;
    if (whole && !contains(head, "\"addrs\""))
        refuseWithoutAddresses();
    return true;
}

bool isCuTracerText(std::string_view head, bool whole)
{
    Cursor cursor(after(head, " - kernel_launch_id "));
    cursor.decimal();
    cursor.expect(" - CTA ");
    if (cursor.ok() && whole && !contains(head, "Memory Addresses:"))
        refuseWithoutAddresses();
    return cursor.ok();
}

} // namespace

const Format cuTracerFormat{
    .id = TraceFormat::CuTracer,
    .recognises = isCuTracerJson,
    .makeReader = [](std::string_view head, const ReaderContext& context) -> std::unique_ptr<Reader> {
        return std::make_unique<CuTracerReader>(head, context);
    },
    .sectionMarker = "kernel_metadata",
    .whenEmpty = whyNoCuTracerRecords,
    .mayStartLate = true,
};

const Format cuTracerTextFormat{
    .id = TraceFormat::CuTracer,
    .recognises = isCuTracerText,
    .makeReader = [](std::string_view, const ReaderContext& context) -> std::unique_ptr<Reader> {
        return std::make_unique<CuTracerTextReader>(context);
    },
    .whenEmpty = whyNoCuTracerRecords,
};

} // namespace coalescope::tracing
