#pragma once

// wmma does not say which lane moves what. These are the instructions that the assembler chose for an H100;
// tests/data/h100/async has their counters.

#include "model/frontends/ptx/semantics/thread.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace coalescope::ptx {

/// A matrix that a warp loads or stores together.
struct Fragment {
    enum class Use : std::uint8_t { Left, Right, Accumulator };

    Use use = Use::Left;
    int m = 16;
    int n = 16;
    int k = 16;
    int elementBytes = 2;
    bool isRowMajor = true;

    /// The elements that lie side by side in memory. It is also the default distance between rows.
    int across() const;
    /// Whether the GPU has it.
    bool isKnown() const;
};

/// Nothing for a shape or a type that is not known.
std::optional<Fragment> fragmentOf(const Statement& statement);

/// One instruction of those that move a fragment.
struct FragmentPart {
    Operand offset; ///< in bytes, from the start of the matrix
    int width = 4;
    int matrices = 0;
};

/// `pitch` is in elements. The assembler uses ldmatrix only where it knows that the address `isShared`.
std::vector<FragmentPart> partsOf(const Fragment& fragment, Builder& builder, Operand lane, Operand pitch,
                                  bool isShared);

/// Empty if this GPU is known to move fragments so.
std::string doubtAboutFragments(const Architecture& gpu);

} // namespace coalescope::ptx
