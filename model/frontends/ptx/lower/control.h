#pragma once

#include "model/frontends/ptx/lower/registers.h"

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

namespace coalescope::ptx {

/// Writes the blocks of a FlowGraph as constructs. A forward branch leaves a Block that ends at its target, and a
/// backward one leaves a Block that ends where its loop repeats.
class Control {
public:
    struct Hooks {
        std::function<void(const Statement&)> lowerStatement;
        std::function<void()> beginLoop;
    };

    Control(const Body& body, const FlowGraph& flow, Registers& registers, SourceLines& lines, Hooks hooks);
    /// Throws InputError.
    void run();

private:
    /// Where a branch goes, in the innermost sequence that holds both of its ends.
    struct Route {
        int sequence = 0;
        int from = 0;
        int to = 0; ///< one past the last node for a loop's header
    };

    struct Plan {
        std::map<int, int> starts; ///< of the Block that ends before each node
        std::map<int, int> depths; ///< of those Blocks, once they are open
        int loopDepth = -1;
        std::set<int> sideEntries; ///< blocks of a loop, besides its header, that are entered from outside
        std::optional<ScalarVariable> trips; ///< only if `lateExits` has the loop
    };

    Route routeOf(int sequence, int position, int target) const;
    void plan(int sequence, int position, int target);
    void findLateExits(int loop);
    void writeSequence(int sequence);
    void writeLoop(int loop);
    void writeBlock(int index);
    void writeBranches(const BasicBlock& block);
    /// The lanes where `staying` is false go to `target`. Without it, all go.
    void branch(const Route& route, int target, std::optional<Operand> staying = {}, ir::Span span = {});
    std::span<const Statement> statementsOf(const BasicBlock& block) const;

    const Body& m_body;
    const FlowGraph& m_flow;
    Registers& m_registers;
    SourceLines& m_lines;
    Builder& m_builder;
    Hooks m_hooks;
    std::vector<Plan> m_plans; ///< by sequence
    std::optional<ScalarVariable> m_entering; ///< the side entry that a lane is on its way to, or -1
    std::set<int> m_sideEntries; ///< of all loops
    std::map<int, int> m_lateExits; ///< the loop that each such block is an exit of
};

} // namespace coalescope::ptx
