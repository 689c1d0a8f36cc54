#pragma once

#include "model/frontends/ptx/flow/flowgraph.h"

#include <vector>

namespace coalescope::ptx {

/// Who writes and reads each register.
class RegisterUses {
public:
    RegisterUses(const Body& body, const FlowGraph& flow);

    /// Whether it stands for one value, which every use sees in the trip that computed it. Any other register is a
    /// variable.
    bool isSingleValue(int reg) const;
    /// Whether it can reach a store, a branch or anything else that the assembler must keep.
    bool isNeeded(const Term& result) const;
    /// The guard that all its uses have; null if they have none in common.
    const Term* commonGuardOf(const Term& result) const;
    /// The most 32-bit registers that hold a needed value at once, in the order of the text.
    int pressure() const;

private:
    struct Mention {
        const Statement* statement;
        int block;
        int time; ///< its number in the order in which the blocks run
    };

    struct Mentions {
        std::vector<Mention> writes;
        std::vector<Mention> reads;
        bool isNeeded = false;
    };

    void markNeeded(std::vector<const Statement*> pending);

    const Body& m_body;
    const FlowGraph& m_flow;
    std::vector<Mentions> m_registers;
    std::vector<int> m_timeOfRank;
};

/// A volatile one, or one that orders others.
bool mustBeKept(const Statement& load);

} // namespace coalescope::ptx
