#pragma once

#include "model/program/ir/source.h"
#include "model/program/proof/term.h"

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace coalescope::proof {

/// A byte of an array, in a numbering that both versions share.
struct Location {
    int array = 0;
    std::int64_t offset = 0; ///< from its allocation

    std::uint64_t key() const;
    static Location ofKey(std::uint64_t key);
};

/// The thread that touches a cell, and when.
struct Toucher {
    static constexpr std::uint32_t nobody = UINT32_MAX;

    std::uint32_t block = nobody;
    std::uint32_t phase : 20 = 0; ///< barriers passed
    std::uint32_t warp : 12 = 0;
    std::uint32_t meetings : 24 = 0; ///< how often lanes of its warp had met
    std::uint32_t lane : 8 = 0;

    /// Whether nothing orders the two.
    bool races(const Toucher& later) const
    {
        return block != nobody && (block != later.block || (phase == later.phase && warp != later.warp));
    }
};

struct Cell {
    Term term;
    Toucher writer;
    Toucher reader; ///< one of those that no later reader is sure to follow
    std::int32_t step = 0; ///< that wrote it
    ir::Op update = ir::Op::Nothing; ///< that of the atomic that last wrote it
    bool hasOtherReaders = false; ///< in other warps of that block and phase
    bool hasOtherBlocks = false;
    bool hasOtherLanes = false; ///< of that warp, since its lanes last met

    bool isWritten() const { return writer.block != Toucher::nobody; }
};

/// The cells that were touched, by key. Each has `grain` bytes: the narrowest access of either version.
class TermMemory {
public:
    explicit TermMemory(int grain)
        : m_grain(grain)
    {
    }

    Cell& operator[](std::uint64_t key);
    /// Null if it was never written.
    const Cell* written(std::uint64_t key) const;
    /// In ascending order.
    std::vector<std::uint64_t> writtenKeys() const;
    std::size_t cells() const { return m_pages.size() * pageCells; }
    void clear() { m_pages.clear(); }

private:
    static constexpr std::size_t pageCells = 32;

    int m_grain;
    std::unordered_map<std::uint64_t, std::array<Cell, pageCells>> m_pages;
};

} // namespace coalescope::proof
