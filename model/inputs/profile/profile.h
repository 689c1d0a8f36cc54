#pragma once

#include "model/memory/request.h"
#include "model/support/dim3.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

// Reads what Nsight Compute prints: its details, raw and source pages, each as text or CSV. Every line is offered to
// the reader of CSV and then to that of text, and a line that neither knows is the profiled program's own output.
namespace coalescope {

constexpr std::uint64_t largestProfile = std::uint64_t{64} << 20;
constexpr std::size_t mostProfiledLaunches = 100'000;
constexpr std::size_t longestProfiledName = 8192;

/// A number of an export, in its base unit.
struct MetricValue {
    double value = 0;
    double rounding = 0; ///< the true value may be this far off: 5 for "65.54 Kbyte"
    bool isFromAdvice = false; ///< it stood in a sentence, and not in a table
};

struct ProfiledLine {
    std::size_t file = 0; ///< index into `ProfiledLaunch::files`
    std::int64_t line = 0;

    auto operator<=>(const ProfiledLine&) const = default;
};

/// A memory instruction of the source page.
struct ProfiledInstruction {
    std::string opcode; ///< without its modifiers: "LDG"
    std::uint64_t executed = 0; ///< by warps, also by those with no active lane
    bool hasIdleLanes = false; ///< its predicate was false for some lanes
    std::uint64_t globalSectors = 0;
    std::uint64_t localSectors = 0;
    std::uint64_t wavefronts = 0;
    std::uint64_t excessWavefronts = 0;
    std::set<ProfiledLine> lines; ///< inlined code may be listed under its callers too

    bool operator==(const ProfiledInstruction&) const = default;
};

struct ProfiledLaunch {
    std::string kernel; ///< as the export writes it; empty if it does not
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
    int cudaArch = 0; ///< 900 for compute capability 9.0; 0 if not given
    std::uint64_t invocations = 1; ///< a summary gives the average of these
    std::map<std::string, MetricValue, std::less<>> metrics;

    // From the source page, which does not give the launch's size.
    std::optional<std::uint64_t> warps;
    bool hasInstructionCounts = false;
    std::vector<std::string> files;
    std::map<Address, ProfiledInstruction> instructions;
};

struct Profile {
    std::string name; ///< of its file, for messages
    std::vector<ProfiledLaunch> launches; ///< at least one
};

using MetricNames = std::set<std::string, std::less<>>;

/// Whether a file that begins so comes from Nsight Compute. A source that quotes an export in a comment does not.
bool looksLikeProfile(std::string_view head);
/// Keeps the `wanted` metrics, and does not look at the others. Throws InputError.
Profile readProfile(std::string_view bytes, const MetricNames& wanted);

} // namespace coalescope
