#pragma once

#include "model/memory/counts.h"
#include "model/support/dim3.h"
#include "model/support/error.h"

#include <memory>

namespace coalescope {

enum class TraceFormat { RequestFile, Csv, AccelSim, Nvbit, CuTracer };

/// Text that many requests have in common, so that copying it costs nothing.
class SharedText {
public:
    SharedText() = default;
    explicit SharedText(std::string text);

    const std::string& text() const;
    bool operator==(const SharedText& other) const { return text() == other.text(); }

private:
    std::shared_ptr<const std::string> m_text;
};

/// Finds a request again. Plain numbers, fit to be saved.
struct TraceLocator {
    std::uint64_t number = 0; ///< counts the trace's requests from 0, whatever the filter
    int part = 0; ///< where this GPU issues the request as several narrower ones
    std::uint32_t position = 0; ///< the site's position, which a reader cannot know in the middle of a trace

    auto operator<=>(const TraceLocator&) const = default;
};

/// The instruction that a request came from, as far as the format tells.
struct TraceSite {
    std::uint64_t key = 0; ///< equal for requests of one instruction, in every pass over the trace
    SharedText kernel; ///< as the trace writes it; may be empty
    std::string label; ///< the opcode, or the user's label; may be empty
    std::optional<std::uint64_t> pc;
    int sourceLine = 0; ///< in the kernel's source; 0 if not known
    /// For a format without PCs: this was its warp's nth memory instruction, from 1. Otherwise 0.
    std::uint32_t position = 0;
    Instruction instruction;

    /// Positions from here on are not told apart.
    static constexpr std::uint32_t lastPosition = 1000;

    /// "LDG.E at 0x0090", "LDG.E, access 3 of its warp", the user's label, or "global load, 4 B".
    std::string title() const;
    bool operator==(const TraceSite&) const = default;
};

/// A request as the GPU issues it: it passes `checkRequest`.
struct TraceRequest {
    Request request;
    Counts counts;
    TraceSite site;
    std::uint64_t launch = 0; ///< the trace's id of the kernel launch
    std::optional<Dim3> block;
    std::optional<std::uint32_t> warp; ///< in its block; in an NVBit log, the hardware's slot
    bool guessed = false; ///< its lanes or its space could not be read for certain
    SharedText file;
    std::int64_t line = 0; ///< in `file`
    TraceLocator locator;

    Place place() const { return {file.text(), line}; }
    bool operator==(const TraceRequest&) const = default;
};

/// Never null.
using TraceSample = std::shared_ptr<const TraceRequest>;

/// A request passes if it matches every field that is set.
struct TraceFilter {
    std::string kernel; ///< the name in the trace, or the function's plain name
    std::optional<Space> space;
    std::optional<Operation> operation;
    std::optional<Dim3> block;
    std::optional<std::uint32_t> warp;
    std::optional<std::uint64_t> launch;

    bool operator==(const TraceFilter&) const = default;
};

/// "ns::copy" for "_ZN2ns4copyEPf" and for "void ns::copy<4>(float*)".
std::string plainKernelName(std::string_view name);
/// The same with its template arguments, unless the name is mangled: "gemm<64>".
std::string kernelInstanceName(std::string_view name);

} // namespace coalescope
