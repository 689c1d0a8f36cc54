// An access is an operation and then one of three things:
//   load(lane / 8, lane % 8 * 8):16 if lane < 16     expressions, which the CUDA front end computes
//   store row                                        a preset
//   load ((4,8),(2,2)):((32,1),(16,8)) in 16x8       a thread-value layout

#include "model/inputs/tile/tileuse.h"

#include "model/frontends/cuda/compile.h"
#include "model/frontends/layout/readlayout.h"
#include "model/inputs/tile/tilepresets.h"
#include "model/memory/rules.h"
#include "model/program/run/launch.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>

namespace coalescope {

namespace {

class UseReader {
public:
    UseReader(std::string_view text, const TileFrame& frame)
        : m_text(text)
        , m_frame(frame)
    {
    }

    TileAccess read()
    {
        std::string_view rest = trimmed(m_text);
        const std::string label(rest);
        const std::string_view condition = cutEnding(rest, " if ");
        takeWidth(rest);
        if (const TilePreset* preset = condition.empty() ? findTilePreset(rest) : nullptr)
            return {label, preset->meaning, preset->requests(m_frame, preset->operation, m_bytes)};

        const Instruction instruction = takeOperation(rest);
        if (const std::vector<std::string_view> coordinates = bracketedList(rest); !coordinates.empty())
            return {label, {}, {ofExpressions(instruction, coordinates, condition)}};
        if (!condition.empty())
            fail(condition, "only an access with a row and a column takes a condition");
        if (const TilePreset* preset = findTilePreset(rest); preset && !instruction.matrices)
            return {label, preset->meaning, preset->requests(m_frame, instruction.operation, m_bytes)};
        if (!holdsAny(rest, {":", "<", "make_"}))
            fail(rest, "expected (ROW, COLUMN), a preset such as row, or a thread-value layout");
        return {label, "By a thread-value layout", ofLayout(instruction, rest)};
    }

private:
    [[noreturn]] void fail(std::string_view part, const std::string& cause) const
    {
        throw InputError(cause, {{}, 1, columnOf(part), static_cast<int>(part.size())});
    }

    int columnOf(std::string_view part) const
    {
        return part.data() ? static_cast<int>(part.data() - m_text.data()) + 1 : 1;
    }

    /// Does `work` on a part of the text, and counts the column of its error from the start of the whole.
    template <typename Work>
    auto within(std::string_view part, Work work) const
    {
        try {
            return work();
        } catch (const InputError& error) {
            throw InputError(error.cause(),
                             {{}, 1, columnOf(part) + std::max(error.place().column - 1, 0), error.place().length});
        }
    }

    /// Returns what stood after the mark.
    static std::string_view cutEnding(std::string_view& text, std::string_view mark)
    {
        const std::size_t at = text.rfind(mark);
        if (at == std::string_view::npos)
            return {};
        const std::string_view ending = trimmed(text.substr(at + mark.size()));
        text = trimmed(text.substr(0, at));
        return ending;
    }

    void takeWidth(std::string_view& text)
    {
        std::string_view before = text;
        const std::string_view width = cutEnding(before, ":");
        const auto bytes = parseInteger(trimmed(width.substr(0, width.size() - width.ends_with('B'))));
        if (!bytes)
            return;
        if (*bytes != m_frame.element.bytes
            && (*bytes < 1 || *bytes > 32 || !std::has_single_bit(static_cast<std::uint64_t>(*bytes))))
            fail(width, "a lane moves 1, 2, 4, 8, 16 or 32 bytes");
        m_bytes = static_cast<int>(*bytes);
        text = before;
    }

    Instruction takeOperation(std::string_view& text) const
    {
        const std::string_view word = text.substr(0, text.find_first_of(" \t(#"));
        text = trimmed(text.substr(word.size()));
        if (const auto operation = operationNamed(lowered(word)))
            return {Space::Shared, *operation, m_bytes ? m_bytes : m_frame.element.bytes};
        const TilePreset* preset = findTilePreset(word);
        if (!preset || !preset->group.ends_with("matrix"))
            fail(word,
                 fmt::format("{} is no access. Write load(ROW, COLUMN), store(…), ldmatrix.x4(…) or stmatrix.x4(…), or "
                             "a preset such as row, column, vector, ldmatrix.x4 or mma.m16n8k16.a",
                             inQuotes(word)));
        if (m_bytes && m_bytes != 16)
            fail(word, fmt::format("a lane of {} names 16 bytes", preset->group));
        return preset->requests(m_frame, preset->operation, 0).front().instruction;
    }

    /// Empty unless one pair of brackets holds all of the text.
    std::vector<std::string_view> bracketedList(std::string_view text) const
    {
        std::vector<std::string_view> items;
        int depth = 0;
        for (std::size_t at = 0, begin = 1; text.starts_with('(') && at < text.size(); ++at) {
            // `Swizzle<3,3,3>` has commas of its own.
            if (text.substr(at).starts_with("Swizzle<"))
                at = std::min(text.find('>', at), text.size() - 1);
            depth += (text[at] == '(') - (text[at] == ')');
            if (depth == 0 && at + 1 < text.size())
                return {};
            if (depth == 0 || (depth == 1 && text[at] == ','))
                items.push_back(trimmed(text.substr(begin, at - begin)));
            begin = depth == 1 && text[at] == ',' ? at + 1 : begin;
        }
        if (depth > 0)
            fail(text.substr(0, 1), "this bracket is not closed");
        return items;
    }

    /// Its value in each lane where the condition holds, as the addresses of a request.
    Request valuesOf(std::string_view expression, std::string_view condition) const
    {
        const auto inC = [](std::string_view python) {
            std::string text(python);
            for (std::size_t at = 0; (at = text.find("//")) != std::string::npos;)
                text[at] = ' ';
            return text;
        };
        return within(expression, [&] {
            const Kernel kernel
                = compilePattern({.type = "char", .index = inC(expression), .when = inC(condition)}, {}, m_frame.gpu);
            for (const Diagnostic& warning : kernel.warnings) {
                if (warning.kind == Diagnostic::Kind::Invented)
                    throw InputError(warning.subject.name + " is not known here: an access depends on lane alone",
                                     warning.place);
            }
            Request values;
            runWarp(kernel, 0, 0, [&](const IssuedRequest& issued) {
                values = issued.request;
                return false;
            });
            for (Address& value : values.addresses)
                value -= kernel.arrays.front().origin;
            return values;
        });
    }

    TileRequest ofExpressions(const Instruction& instruction, const std::vector<std::string_view>& coordinates,
                              std::string_view condition) const
    {
        if (coordinates.size() != 2 && (coordinates.size() != 1 || m_frame.rows > 1))
            fail(coordinates.back(), "give a row and a column, as in load(lane, 0)");
        // Alone first, so that its errors get their own column.
        if (!condition.empty())
            valuesOf(condition, {});
        const Request rows = coordinates.size() == 2 ? valuesOf(coordinates.front(), condition) : Request();
        const Request columns = valuesOf(coordinates.back(), condition);
        TileRequest request{instruction, Request{instruction, columns.mask}.addressingLanes()};
        if (!request.mask)
            fail(condition, "no lane meets this condition");
        for (int lane : Lanes(request.mask))
            request.cells[lane] = cellAt(static_cast<std::int64_t>(rows.addresses[lane]),
                                         static_cast<std::int64_t>(columns.addresses[lane]));
        return request;
    }

    std::vector<TileRequest> ofLayout(const Instruction& instruction, std::string_view text) const
    {
        const std::string_view part = cutEnding(text, " in ");
        const Extents shape
            = part.empty() ? Extents{m_frame.rows, m_frame.columns} : within(part, [&] { return parseExtents(part); });
        const Layout read = within(text, [&] {
            return readLayout(text, {m_frame.element.bytes, shape.front() == 1 ? Extents{shape.back()} : shape});
        });
        ThreadValues moved;
        if (const auto& layout = read.threads) {
            moved = {layout->warps() * layout->lanes(), layout->registers(), [&](int thread, int value) {
                         const Extents at
                             = layout->elementOf(thread / layout->lanes(), thread % layout->lanes(), value);
                         return cellAt(at.size() > 1 ? at[at.size() - 2] : 0, at.back());
                     }};
        } else if (read.tile->axes.size() == 2 && !read.tile->isLastAxisFastest) {
            moved = {static_cast<int>(read.tile->rows()), static_cast<int>(read.tile->columns()),
                     [&](int thread, int value) {
                         const std::int64_t place = read.tile->placeOf(thread, value);
                         return cellAt(place % shape.front(), place / shape.front());
                     }};
        } else {
            fail(text,
                 "a thread-value layout has two axes, the threads and their values, or is one of Triton's layouts over "
                 "threads");
        }
        if (!instruction.matrices)
            return vectorRequestsOf(moved, instruction.operation, m_bytes ? m_bytes : 16, m_frame);

        std::vector<TileRequest> requests = vectorRequestsOf(moved, instruction.operation, 16, m_frame);
        if (requests.front().instruction.width != 16)
            fail(text,
                 "each thread must name 16 bytes that lie together: give the layout of the addresses, which CuTe calls "
                 "Src for ldmatrix");
        for (TileRequest& request : requests) {
            request.instruction = instruction;
            request.mask &= laneRun(0, 8 * instruction.matrices);
        }
        return requests;
    }

    std::string_view m_text;
    const TileFrame& m_frame;
    int m_bytes = 0; ///< of a lane, if the text says
};

void checkInside(const TileRequest& request, const TileFrame& frame)
{
    const std::int64_t more = frame.elementsIn(request.instruction.width) - 1;
    for (int lane : Lanes(request.mask)) {
        const TileCell first = request.cells[lane];
        const TileCell last
            = frame.isColumnMajor ? cellAt(first.row + more, first.column) : cellAt(first.row, first.column + more);
        const bool startsBefore = first.row < 0 || first.column < 0;
        const TileCell outer = startsBefore ? first : last;
        if (startsBefore || last.row >= frame.rows || last.column >= frame.columns)
            throw InputError(fmt::format("lane {} reaches row {}, column {}, outside the tile of {} × {}", lane,
                                         outer.row, outer.column, frame.rows, frame.columns));
    }
}

/// The instructions that this GPU has for the request.
void appendIssued(std::vector<TileRequest>& issued, TileRequest request, const TileFrame& frame)
{
    Instruction& instruction = request.instruction;
    if (request.mask & ~laneRun(0, frame.gpu.warpSize))
        throw InputError(fmt::format("this access has more lanes than the {} of {}", frame.gpu.warpSize, frame.gpu.id));
    Split split{instruction.width, 1};
    if (instruction.matrices)
        checkInstruction(frame.gpu, instruction);
    else
        split = splitAccess(frame.gpu, instruction.space, instruction.operation, instruction.width,
                            instruction.width & -instruction.width);
    instruction.width = split.width;
    for (int part = 0; part < split.count; ++part) {
        request.skew = part * split.width;
        issued.push_back(request);
    }
}

} // namespace

TileAccess resolveUse(const TileUse& use, const TileFrame& frame, Space space)
{
    TileAccess access = use.recorded.empty() ? UseReader(use.text, frame).read()
                                             : TileAccess{use.text, "As recorded", use.recorded, use.isSampled};
    std::vector<TileRequest> issued;
    for (TileRequest& request : access.requests) {
        request.instruction.space = space;
        checkInside(request, frame);
        appendIssued(issued, request, frame);
    }
    access.requests = std::move(issued);
    return access;
}

} // namespace coalescope
