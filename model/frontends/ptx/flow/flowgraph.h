#pragma once

// PTX has labels and branches, and the flat program has constructs that nest. This finds the loops, and puts the blocks
// in an order in which every other branch goes forward. Where the text is in such an order already it is kept, so lanes
// meet again where a GPU that runs the lowest instruction first would let them.

#include "model/frontends/ptx/syntax/module.h"

#include <utility>
#include <vector>

namespace coalescope::ptx {

struct BasicBlock {
    int begin = 0; ///< its statements; a branch can only be the last
    int end = 0;
    std::vector<int> successors = {}; ///< the last is where the lanes go that take no branch
    std::vector<int> predecessors = {};
    int sequence = -1; ///< -1 if no lane can reach it
    int position = 0; ///< in that sequence
    int rank = 0; ///< among all blocks, in the order in which they run
};

/// The whole kernel, or the body of a loop. A loop starts with its header.
struct Sequence {
    /// A block or an inner loop.
    struct Node {
        int block = -1;
        int loop = -1;
    };

    int parent = -1;
    int position = 0; ///< in the parent
    int firstRank = 0; ///< its blocks are those of a range of ranks
    int endRank = 0;
    std::vector<Node> nodes = {};
};

class FlowGraph {
public:
    /// Throws InputError.
    explicit FlowGraph(const Body& body);

    const BasicBlock& block(int index) const { return m_blocks[index]; }
    /// The first is the whole kernel.
    const std::vector<Sequence>& sequences() const { return m_sequences; }
    /// The blocks that can be reached, by rank.
    const std::vector<int>& order() const { return m_order; }
    bool contains(int sequence, int block) const;
    /// Whether every way to `later` leads through `earlier`.
    bool dominates(int earlier, int later) const;

private:
    void cutIntoBlocks(const Body& body);
    std::vector<int> reachableBlocks();
    /// The strongly connected parts of these blocks, without the edges into `header`, in the order in which they run.
    std::vector<std::vector<int>> partsOf(const std::vector<int>& blocks, int header);
    void arrange(int sequence, const std::vector<int>& blocks, int header, int depth);
    void findDominators();

    std::vector<BasicBlock> m_blocks;
    std::vector<Sequence> m_sequences;
    std::vector<int> m_order;
    std::vector<int> m_partOf; ///< by block, while `partsOf` runs
    std::vector<std::pair<int, int>> m_dominated; ///< by rank: its range in a walk of the dominator tree
};

} // namespace coalescope::ptx
