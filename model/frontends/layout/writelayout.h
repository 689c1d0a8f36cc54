#pragma once

#include "model/frontends/layout/tilelayout.h"
#include "model/memory/elementtype.h"

#include <span>
#include <string>

namespace coalescope {

/// As CuTe prints it, with swizzles on elements: "Sw<2,3,3> o (64,64):(64,1)". `readLayout` reads it back.
std::string printedLayout(const TileLayout& layout);
/// What its swizzles act on, in a sentence. Empty if it has none.
std::string swizzleUnitText(const TileLayout& layout, int elementBytes);

/// A layout as code for a kernel, or else why the notation cannot express it.
struct WrittenLayout {
    std::string code;
    std::string refusal;
};

struct LayoutNotation {
    const char* id;
    const char* title;
    WrittenLayout (*write)(const TileLayout& layout, const ElementType& element);
};

/// CUDA, CuTe, Triton and TMA.
std::span<const LayoutNotation> layoutNotations();

} // namespace coalescope
