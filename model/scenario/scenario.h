// A scenario is the document: a plain value that holds what the user gave and chose, and nothing computed. So undo is a
// swap of two values, and a background job can take a copy. scenariofile.h saves it, and opening.h makes one from any
// file.

#pragma once

#include "model/frontends/cuda/pattern.h"
#include "model/inputs/lanes/addresslist.h"
#include "model/inputs/tile/tileinput.h"
#include "model/inputs/trace/records/tracerequest.h"
#include "model/memory/catalog.h"
#include "model/program/ir/kerneloptions.h"
#include "model/program/run/position.h"
#include "model/scenario/framing.h"

namespace coalescope {

/// A GPU and its modes, as the user chose them.
struct GpuChoice {
    std::string id{defaultArchitectureId};
    std::string custom; ///< the text of an architecture file, which then replaces `id`
    Modes modes;

    /// Throws InputError.
    Architecture resolve() const;
    /// Another built-in GPU, with those of these modes that it has.
    GpuChoice switchedTo(std::string_view otherId) const;

    bool operator==(const GpuChoice&) const = default;
};

/// Each has a row in inputforms.cpp, and in the tables that docs/code.md lists.
enum class InputKind { Pattern, Lanes, Tile, Kernel, Trace };

std::string_view nameOf(InputKind kind);

/// One access with an address for each thread. More threads than a warp make several warps.
struct LanesInput {
    Space space = Space::Global;
    Operation operation = Operation::Load;
    int matrices = 0;
    std::string type = "float";
    ThreadAddresses addresses;
    std::map<std::size_t, Address> parked; ///< where threads that were switched off will return to

    bool operator==(const LanesInput&) const = default;
};

/// A request copied out of a trace, so that a saved scenario can show it without the trace.
struct KeptRequest {
    Request request;
    std::string label;
    std::string where;
    bool guessed = false;

    bool operator==(const KeptRequest&) const = default;
};

struct TraceInput {
    std::string path; ///< "-" is standard input
    std::string text; ///< a pasted request file, in place of a path
    TraceFilter filter;
    std::string relayout; ///< of shared memory, in bytes

    bool operator==(const TraceInput&) const = default;
};

/// What is analysed. Every kind keeps its state while another is in use, so that switching loses nothing.
struct UserInput {
    InputKind kind = InputKind::Pattern;
    Pattern pattern;
    KernelOptions patternOptions;
    LanesInput lanes;
    std::string source;
    std::string sourcePath; ///< the file that `source` came from, for messages and reloading
    KernelOptions kernelOptions;
    TraceInput trace;
    TileInput tile;

    /// Whether the kind in use has a launch and parameter values, as a pattern and a kernel do.
    bool hasLaunch() const;
    KernelOptions& options();
    const KernelOptions& options() const;

    /// A copy that has this kind in use, the other kinds blank, and no tie to a source file.
    UserInput only(InputKind kept) const;
    UserInput inUse() const { return only(kind); }

    bool operator==(const UserInput&) const = default;
};

/// The request in the picture.
struct Selection {
    std::optional<int> access; ///< nothing: the worst
    std::optional<RequestPosition> position; ///< nothing: the first warp that runs the access
    std::optional<std::uint64_t> request; ///< in a trace: its number, from 0
    std::optional<KeptRequest> kept;

    bool operator==(const Selection&) const = default;
};

/// A further pane of a comparison: the live input on another GPU, or an input pinned as it was.
struct Pane {
    std::string label;
    GpuChoice gpu;
    std::optional<UserInput> pinned;
    std::optional<int> access; ///< nothing: the one that corresponds to the live pane's

    bool operator==(const Pane&) const = default;
};

constexpr std::size_t mostPanes = 4;

/// Each has a row in views/figures/viewtypes.cpp. The names are those of files and of `--view`.
enum class View { Request, Launch, Caches, Banks };

inline constexpr std::array viewNames{"request", "launch", "caches", "banks"};
/// What version 1 called the launch view. It is still read.
constexpr const char* formerLaunchViewName = "array";

/// Whose requests the launch view plays.
enum class Follow { Warp, Block };
inline constexpr std::array followNames{"warp", "block"};

/// The document that the user saves.
struct Scenario {
    std::string title;
    GpuChoice gpu;
    UserInput input;
    Selection selection;
    std::vector<Pane> comparison; ///< the panes beside the live one
    View view = View::Request;
    std::optional<Follow> follow; ///< nothing: as suits the input
    std::string label = {}; ///< of the live pane, in a comparison
    Framing framing = {};

    bool operator==(const Scenario&) const = default;
};

/// Its own GPU, and those that its live input is compared on.
std::vector<GpuChoice> gpusOf(const Scenario& scenario);

/// An edit of the source. Where most of it is replaced, the choices made for the old text are dropped.
void replaceSource(Scenario& scenario, const std::string& source);

/// Only what the picture comes from. A figure that is published must not carry the user's other tabs with it.
Scenario withoutIdleInputs(Scenario scenario);
/// The same, with no path in it.
Scenario selfContained(Scenario scenario);
/// The titles of its panes, in the order in which they are drawn.
std::vector<std::string*> paneLabelsOf(Scenario& scenario);

} // namespace coalescope
