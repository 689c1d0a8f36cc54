#pragma once

#include "model/memory/architecture.h"
#include "model/program/ir/kerneloptions.h"
#include "model/relayout/relayout.h"
#include "model/support/diagnostic.h"
#include "model/support/dim3.h"

#include <array>
#include <memory>

namespace coalescope {

/// A name whose value the user can set.
struct Parameter {
    enum class Kind { FreeName, Argument, PointerOffset, Macro, Constant, TemplateValue, TemplateType };

    std::string name;
    Kind kind = Kind::FreeName;
    std::int64_t value = 0; ///< the value in use
    std::string typeName; ///< the type in use, for a TemplateType
    bool invented = false; ///< neither the source nor the user gave it
    bool affectsAddresses = true; ///< false if it cannot reach an address, a size or a condition
    int step = 1; ///< the element size, for a PointerOffset
    std::string position = {}; ///< in PTX, its other name: "2", or "2+8" inside a struct
};

/// A scalar inside an array's element, such as "atom[1].x".
struct ArrayField {
    std::string name;
    int offset = 0;
    int bytes = 0;
};

/// Memory that the kernel reaches through one name.
struct ArrayInfo {
    std::string name;
    Space space = Space::Global;
    Address origin = 0; ///< addresses are shown relative to this: the allocation, or 0 outside global memory
    Address start = 0; ///< of element 0
    std::string elementType;
    int elementBytes = 4;
    std::vector<ArrayField> fields; ///< empty for a scalar element
    std::vector<std::int64_t> extents; ///< outermost first; empty where the size is not declared
    bool steersAccesses = false; ///< values loaded from it can reach an address or a condition
    std::int64_t pitchBytes = 0; ///< from row to row, going by its indices; 0 if they show no rows
};

/// Which of the active lanes make a request. A compiler lets few lanes do an atomic for the others where it can.
enum class ActingLanes : std::uint8_t {
    All,
    First,
    FirstOfEachAddress,
    FirstIfUniform, ///< only until the passes have made it All or First
};

/// The counters of the two innermost loops around an access, the outer one first. A name is empty if there is none.
using CounterNames = std::array<std::string, 2>;

/// One memory instruction of the kernel. An access in the source that needs several has one site for each.
struct AccessSite {
    std::string label; ///< the access as written: "tile[y][x]"
    Place place;
    Instruction instruction;
    int array = -1; ///< index into `Kernel::arrays`; -1 if it can be any of several
    int part = 0; ///< a float3 copy is parts 0 to 2 of 3, in consecutive sites
    int parts = 1;
    bool mergeable = false; ///< merging joins it with a neighbour, or has joined it
    ActingLanes acting = ActingLanes::All;
    std::vector<Place> calls; ///< those that led to an access in a function, innermost first
    CounterNames counters;
    int ptxLine = 0; ///< of its first instruction, if the kernel is PTX
};

/// An instruction that has the tensor memory accelerator move data. No lane has an address in it.
struct BulkCopySite {
    std::string label; ///< "global to shared memory"
    Place place;
    bool hasSize = true; ///< false where a tensor map says what moves

    bool operator==(const BulkCopySite&) const = default;
};

struct Program;

/// A kernel compiled for one GPU and one launch. Cheap to copy, and safe to run from several threads.
struct Kernel {
    std::string name;
    std::vector<std::string> kernelNames; ///< every kernel of the source
    Dim3 grid;
    Dim3 block;
    bool launchInvented = false;
    std::vector<Parameter> parameters;
    /// Names a value of the options that matches no parameter. On a command line that is a slip; in an editor it is
    /// left over from earlier text.
    std::string unusedValue;
    std::vector<ArrayInfo> arrays;
    std::vector<AccessSite> sites;

    std::string sourceFile; ///< for PTX with line information: the file that the kernel was written in
    std::vector<AddressMove> moves; ///< of a relayout
    std::uint64_t sharedBytes = 0; ///< statically declared
    std::uint64_t dynamicSharedBytes = 0;
    std::vector<Diagnostic> warnings;
    std::shared_ptr<const Architecture> gpu;
    std::shared_ptr<const Program> program;

    int warpsPerBlock() const { return static_cast<int>((block.volume() + gpu->warpSize - 1) / gpu->warpSize); }
};

/// What every front end starts from: a kernel that has only its GPU and its launch. The launch defaults to one warp.
/// Throws InputError if the GPU cannot run it.
Kernel kernelWithLaunch(const Architecture& gpu, std::optional<Dim3> grid, std::optional<Dim3> block);
/// For a finished kernel: warns if a part of its launch matters and was not given.
void noteInventedLaunch(Kernel& kernel, bool hasGrid, bool hasBlock, const Place& place);
/// The same for contents that no array has, and for atomics that one lane does for others.
void noteArraysAndAtomics(Kernel& kernel, const KernelOptions& options);

} // namespace coalescope
