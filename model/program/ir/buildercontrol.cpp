// The Builder's branches and loops. What is known of each variable is kept as a log of changes, so that the end of a
// construct, or a roll-back, can undo all that was learnt inside it.

#include "model/program/ir/builder.h"

#include <cassert>

namespace coalescope::ir {

int Builder::open(Op op, Operand condition, Span span)
{
    assert(opensConstruct(op));
    emit({.op = op, .depth = static_cast<std::int16_t>(depth()), .span = span}, condition);
    m_constructs.push_back({op, m_changes.size(), m_computedOrder.size(), {}, 0, op == Op::If && !condition.is(1)});
    return depth() - 1;
}

bool Builder::isUnderCondition() const
{
    const auto loop = std::ranges::find(m_constructs.rbegin(), m_constructs.rend(), Op::Loop, &Construct::op);
    return std::any_of(m_constructs.rbegin(), loop,
                       [](const Construct& each) { return each.isBranch || (each.exits & SomeLeft); });
}

void Builder::otherwise()
{
    Construct& construct = m_constructs.back();
    assert(construct.op == Op::If);
    undo(construct.changes, construct.shared, &construct.written);
    emit({.op = Op::Else, .depth = static_cast<std::int16_t>(depth() - 1)});
    m_reachable = true;
}

void Builder::close()
{
    assert(!m_constructs.empty());
    Construct construct = std::move(m_constructs.back());
    m_constructs.pop_back();
    const auto level = static_cast<std::int16_t>(depth());
    if (construct.op == Op::Loop && m_reachable)
        emit({.op = Op::Repeat, .depth = level});
    emit({.op = Op::End, .depth = level});
    m_reachable = m_reachable || construct.exits || construct.op != Op::Block;
    if (construct.op == Op::Block && !(construct.exits & SomeLeft))
        return;
    // Lanes meet here that took different ways, so what was learnt inside no longer holds.
    undo(construct.changes, construct.shared, &construct.written);
    std::sort(construct.written.begin(), construct.written.end());
    construct.written.erase(std::unique(construct.written.begin(), construct.written.end()), construct.written.end());
    for (Register reg : construct.written)
        setKnown(reg, nullptr, true);
}

bool Builder::areTogether(int target) const
{
    return std::all_of(m_constructs.begin() + target, m_constructs.end(),
                       [](auto& construct) { return construct.op == Op::Block && !(construct.exits & SomeLeft); });
}

void Builder::exit(int target)
{
    assert(target >= 0 && target < depth());
    const bool together = areTogether(target);
    if (!together)
        emit({.op = Op::Exit, .depth = static_cast<std::int16_t>(target)});
    m_constructs[target].exits |= together ? AllLeft : SomeLeft;
    m_reachable = false;
}

void Builder::keep(int target, Operand condition, Span span)
{
    if (condition.is(1))
        return;
    emit({.op = Op::Keep, .depth = static_cast<std::int16_t>(target), .span = span}, condition);
    m_constructs[target].exits |= SomeLeft;
}

bool Builder::someLeft(int target) const
{
    return (m_constructs[target].exits & SomeLeft) != 0;
}

Builder::Mark Builder::mark() const
{
    Mark mark{m_steps.size(), m_changes.size(), m_computedOrder.size(), static_cast<int>(m_variables.size()), m_growth};
    for (const Construct& construct : m_constructs)
        mark.exits.push_back(construct.exits);
    return mark;
}

void Builder::rollBack(const Mark& mark)
{
    m_steps.resize(mark.steps);
    undo(mark.changes, mark.shared, nullptr);
    m_constructs.resize(mark.exits.size());
    for (std::size_t i = 0; i < mark.exits.size(); ++i)
        m_constructs[i].exits = mark.exits[i];
    m_reachable = true;
}

void Builder::undo(std::size_t changes, std::size_t shared, std::vector<Register>* written)
{
    for (; m_changes.size() > changes; m_changes.pop_back()) {
        const Change& change = m_changes.back();
        Cell& cell = m_cells[change.reg];
        cell.isKnown = change.wasKnown;
        cell.known = change.known;
        if (written && change.isWrite && m_variables[cell.variable].depth <= depth())
            written->push_back(change.reg);
    }
    for (; m_computedOrder.size() > shared; m_computedOrder.pop_back())
        m_computed.erase(m_computedOrder.back());
}

std::vector<int> Builder::writtenSince(const Mark& mark, bool& grew) const
{
    std::vector<int> variables;
    for (std::size_t i = mark.changes; i < m_changes.size(); ++i) {
        const Cell& cell = m_cells[m_changes[i].reg];
        // A name that a fragment never declared is older than any loop.
        if (!m_changes[i].isWrite || (cell.variable >= mark.variables && m_variables[cell.variable].depth > 0))
            continue;
        grew |= cell.grownAt > mark.growth;
        if (variables.empty() || variables.back() != cell.variable)
            variables.push_back(cell.variable);
    }
    return variables;
}

bool Builder::wroteOnlyFloats(const Mark& mark) const
{
    bool grew = false;
    const std::vector<int> written = writtenSince(mark, grew);
    return !written.empty() && std::all_of(written.begin(), written.end(), [&](int variable) {
        const std::vector<Leaf>& leaves = *m_variables[variable].leaves;
        return std::all_of(leaves.begin(), leaves.end(), [](const Leaf& leaf) { return isFloat(leaf.type); });
    });
}

} // namespace coalescope::ir
