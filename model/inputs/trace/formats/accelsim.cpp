#include "model/inputs/lanes/table.h"
#include "model/inputs/trace/formats/accelsimline.h"
#include "model/inputs/trace/formats/formats.h"
#include "model/inputs/trace/records/cursor.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>

namespace coalescope::tracing {
namespace {

constexpr NoteKind miscountedWarps{"{} had another number of instructions than 'insts' says, so lines are missing",
                                   "warp"};
constexpr NoteKind unendedBlocks{"{} had no #END_TB, so the trace was probably cut short", "block"};
constexpr NoteKind oneSidedCopies{
    "shared stores are incomplete in {}: grouping a trace drops the shared side of LDGSTS, which the raw trace has",
    "kernel"};

enum class LineKind { Instruction, Header, Grouping, Other };

LineKind kindOf(std::string_view line)
{
    if (line.empty())
        return LineKind::Other;
    switch (line.front()) {
    case '-': return contains(line, " = ") ? LineKind::Header : LineKind::Instruction;
    case '#':
        return line.starts_with("#BEGIN_TB") || line.starts_with("#END_TB") ? LineKind::Grouping : LineKind::Other;
    case 't':
    case 'w':
    case 'i': return LineKind::Grouping;
    case 'c': return line.starts_with("cluster ") ? LineKind::Other : LineKind::Instruction;
    case ' ':
    case '\t': return kindOf(trimmed(line));
    default: return LineKind::Instruction;
    }
}

class AccelSimReader : public Reader {
public:
    explicit AccelSimReader(std::string_view head)
    {
        std::vector<std::string_view> instructionLines;
        for (std::string_view line : linesOf(head)) {
            line = trimmed(line);
            if (kindOf(line) == LineKind::Header && instructionLines.empty())
                readHeader(line.substr(1, line.find(" = ") - 1), after(line, " = "));
            else if (kindOf(line) == LineKind::Instruction)
                instructionLines.push_back(line);
        }
        m_dialect.mayListIdleLanes = m_tracerVersion <= 3;
        m_dialect.predatesMaskFix = m_tracerVersion < 3 || (m_tracerVersion == 3 && m_nvbitIsOld);
        m_dialect.measureLayout(instructionLines);
        m_kernel = KernelName::of(m_name);
    }

    void parse(const Line& line, Batch& batch) const override
    {
        const LineKind kind = kindOf(line.text);
        if (kind == LineKind::Grouping && (line.finished || line.text.starts_with('#'))) {
            batch.mark(line);
        } else if (!line.finished && (kind == LineKind::Instruction || kind == LineKind::Grouping)) {
            // A number that is cut off still reads as a number.
            batch.notes.add(unfinishedLines, line.number);
        } else if (kind == LineKind::Instruction) {
            ++batch.tally;
            readInstructionLine(m_dialect, line, batch);
        }
    }

    void link(Batch& batch, bool last) override
    {
        auto mark = batch.marks.begin();
        std::size_t position = 0;
        for (Record& record : batch.records()) {
            for (; mark != batch.marks.end() && mark->recordsBefore == position; ++mark)
                follow(*mark, batch.notes);
            ++position;
            if (!m_dialect.linesHaveIds())
                record.issuer = m_issuer;
            record.issuer.launch = m_launch;
            record.kernel = m_kernel;
            if (record.label.starts_with("LDGSTS")) {
                m_sawSharedSide |= record.request.instruction.space == Space::Shared;
                m_firstCopyLine = m_firstCopyLine ? m_firstCopyLine : record.line;
            }
        }
        for (; mark != batch.marks.end(); ++mark)
            follow(*mark, batch.notes);
        m_instructionsBefore += batch.tally;
        if (last && m_openBlockLine)
            batch.notes.add(unendedBlocks, m_openBlockLine);
        if (last && m_firstCopyLine && !m_sawSharedSide)
            batch.notes.add(oneSidedCopies, m_firstCopyLine);
    }

    void resume(const Issuer& issuer) override { m_issuer = issuer; }
    std::string architecture() const override { return m_architecture; }

private:
    void readHeader(std::string_view key, std::string_view value)
    {
        Cursor cursor(value);
        if (key == "kernel name")
            m_name = value;
        else if (key == "kernel id")
            m_launch = cursor.decimal();
        else if (key == "binary version")
            m_architecture = "sm_" + std::string(value);
        else if (key == "shmem base_addr")
            m_dialect.sharedBase = cursor.addressWord();
        else if (key == "local mem base_addr")
            m_dialect.localBase = cursor.addressWord();
        else if (key == "nvbit version")
            m_nvbitIsOld = cursor.version() <= std::array<std::uint64_t, 3>{1, 5, 0};
        else if (key == "accelsim tracer version")
            m_tracerVersion = cursor.decimal();
    }

    void follow(const Mark& mark, Notes& notes)
    {
        const std::uint64_t instructions = m_instructionsBefore + mark.tally;
        if (m_warpEnd && *m_warpEnd != instructions)
            notes.add(miscountedWarps, m_warpLine);
        m_warpEnd.reset();

        Cursor cursor(trimmed(mark.text));
        if (cursor.skip("warp = ")) {
            const std::uint32_t warp = cursor.id();
            m_issuer.warp = cursor.ok() ? std::optional(warp) : std::nullopt;
        } else if (cursor.skip("insts = ")) {
            m_warpEnd = instructions + cursor.decimal();
            m_warpLine = mark.line;
        } else if (cursor.skip("thread block = ")) {
            const Dim3 block = cursor.triple();
            m_issuer = {.block = cursor.ok() ? std::optional(block) : std::nullopt};
        } else if (cursor.skip("#BEGIN_TB")) {
            if (m_openBlockLine)
                notes.add(unendedBlocks, m_openBlockLine);
            m_openBlockLine = mark.line;
        } else if (cursor.skip("#END_TB")) {
            m_openBlockLine = 0;
        }
        if (!cursor.ok() || !cursor.atEnd())
            notes.add(damagedRecords, mark.line, inQuotes(mark.text));
    }

    std::string m_name;
    KernelName m_kernel;
    std::uint64_t m_launch = 0;
    std::string m_architecture;
    std::uint64_t m_tracerVersion = 0;
    bool m_nvbitIsOld = true;
    AccelSimDialect m_dialect;

    Issuer m_issuer;
    std::uint64_t m_instructionsBefore = 0;
    std::optional<std::uint64_t> m_warpEnd; ///< the count of instructions at which the warp should end
    std::int64_t m_warpLine = 0;
    std::int64_t m_openBlockLine = 0;
    std::int64_t m_firstCopyLine = 0;
    bool m_sawSharedSide = false;
};

bool isAccelSimTrace(std::string_view head, bool)
{
    if (!firstLineOf(head).starts_with("-kernel name"))
        return false;
    const std::size_t nul = head.find('\0');
    const std::vector<std::string_view> header = linesOf(head.substr(0, nul));
    const auto isHeader
        = [](std::string_view line) { return kindOf(line) == LineKind::Header || kindOf(line) == LineKind::Other; };
    if (nul != std::string_view::npos && std::all_of(header.begin(), header.end(), isHeader))
        throw InputError("this is an Accel-Sim .tracez file: convert it to .traceg with Accel-Sim's traceDsm first");
    return true;
}

} // namespace

const Format accelSimFormat{
    .id = TraceFormat::AccelSim,
    .recognises = isAccelSimTrace,
    .makeReader = [](std::string_view head, const ReaderContext&) -> std::unique_ptr<Reader> {
        return std::make_unique<AccelSimReader>(head);
    },
    .sectionMarker = "kernel name = ",
    .whenEmpty = "none of its instructions accesses memory",
};

} // namespace coalescope::tracing
