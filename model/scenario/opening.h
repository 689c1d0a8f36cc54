#pragma once

#include "model/inputs/trace/bytes/input.h"
#include "model/scenario/scenario.h"

namespace coalescope {

/// Scenarios, figures, sources and address lists are read whole, up to this size.
constexpr std::uint64_t largestDocument = std::uint64_t{64} << 20;

/// A file or folder, or standard input for "-".
Input inputAt(const std::string& path);

/// Makes the tile the input in use. A comparison keeps only its further GPUs.
void openInTile(Scenario& scenario, const TileInput& tile);

struct Opened {
    enum class Kind {
        Scenario,
        Figure,
        Architecture,
        Pattern,
        Tile,
        AddressList,
        Source,
        Trace,
        CachedKernel,
        ListedLayout
    };

    Kind kind = Kind::Scenario;
    Scenario scenario;
    std::vector<Diagnostic> warnings;
};

/// Tells what an input is from its content, and reads it. A scenario or figure stands alone; anything else becomes
/// the input, or the GPU, of a copy of `current`. `choice` names a kernel of Triton's cache or a layout of a .ttgir
/// file. Throws InputError, naming the input; it may be ChoiceNeeded.
Opened openInput(const Input& input, const Scenario& current = {}, const std::string& choice = {});

} // namespace coalescope
