#include "model/frontends/ptx/flow/flowgraph.h"

#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace coalescope::ptx {

namespace {

constexpr int unassigned = -1;

} // namespace

FlowGraph::FlowGraph(const Body& body)
    : m_sequences(1)
{
    cutIntoBlocks(body);
    m_partOf.resize(m_blocks.size());
    arrange(0, reachableBlocks(), -1, 0);
    findDominators();
}

void FlowGraph::cutIntoBlocks(const Body& body)
{
    const auto count = static_cast<int>(body.statements.size());
    std::set<int> starts{0, count};
    const auto labelsOf = [&](const Statement& statement) {
        if (!isOneOf(statement.name(), "bra brx"))
            return std::vector<int>();
        const int label = statement.operands.back().index();
        if (statement.name() == "brx" && !body.branchTargets.contains(label))
            statement.fail("brx needs a list of .branchtargets");
        return statement.name() == "bra" ? std::vector{label} : body.branchTargets.at(label);
    };
    std::map<int, int> branchesBack; // by the statement that they go to
    for (int index = 0; index < count; ++index) {
        for (const int label : labelsOf(body.statements[index])) {
            starts.insert({index + 1, body.labels[label]});
            branchesBack[body.labels[label]] += body.labels[label] <= index;
        }
    }

    // An empty block at the start keeps the entry out of any loop, and one at the end is where all lanes finish.
    std::map<int, int> blockAt;
    m_blocks.push_back({.successors = {1}});
    for (auto start = starts.begin(); start != starts.end(); ++start) {
        blockAt[*start] = static_cast<int>(m_blocks.size());
        // Lanes that branch back run on before those that have yet to reach a later branch to the same place. So each
        // such branch closes a loop of its own, which gets an empty block as its header.
        int& loops = branchesBack[*start] = std::min(branchesBack[*start], limits::nesting / 8);
        for (int outer = 1; outer < loops; ++outer)
            m_blocks.push_back({*start, *start, {static_cast<int>(m_blocks.size()) + 1}});
        m_blocks.push_back({*start, *start == count ? count : *std::next(start)});
    }
    for (BasicBlock& block : m_blocks) {
        if (block.begin == block.end)
            continue;
        const Statement& last = body.statements[block.end - 1];
        for (const int label : labelsOf(last)) {
            const int target = body.labels[label];
            int& loops = branchesBack[target];
            block.successors.push_back(blockAt[target] + (target < block.end && loops > 0 ? --loops : 0));
        }
        if (block.successors.empty() || last.guard)
            block.successors.push_back(blockAt[block.end]);
    }
}

std::vector<int> FlowGraph::reachableBlocks()
{
    std::vector<int> reached{0};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const int successor : m_blocks[reached[next]].successors) {
            if (m_blocks[successor].predecessors.empty())
                reached.push_back(successor);
            m_blocks[successor].predecessors.push_back(reached[next]);
        }
    }
    return reached;
}

std::vector<std::vector<int>> FlowGraph::partsOf(const std::vector<int>& blocks, int header)
{
    // Kosaraju's two walks: forwards for the order of finishing, and then backwards from the last to finish.
    const std::set<int> members(blocks.begin(), blocks.end());
    const auto isEdgeTo = [&](int block) { return block != header && members.contains(block); };
    std::set<int> seen;
    std::vector<int> finished;
    for (const int root : blocks) {
        std::vector<std::pair<int, std::size_t>> path(seen.insert(root).second, {root, 0});
        while (!path.empty()) {
            const std::vector<int>& successors = m_blocks[path.back().first].successors;
            if (path.back().second == successors.size()) {
                finished.push_back(path.back().first);
                path.pop_back();
            } else if (const int next = successors[path.back().second++]; isEdgeTo(next) && seen.insert(next).second) {
                path.emplace_back(next, 0);
            }
        }
        m_partOf[root] = unassigned;
    }
    std::vector<std::vector<int>> parts;
    std::vector<int> waitingFor;
    for (auto root = finished.rbegin(); root != finished.rend(); ++root) {
        if (m_partOf[*root] != unassigned)
            continue;
        const auto index = m_partOf[*root] = static_cast<int>(parts.size());
        std::vector<int>& part = parts.emplace_back(1, *root);
        int& edgesIn = waitingFor.emplace_back();
        for (std::size_t next = 0; next < part.size() && *root != header; ++next) {
            for (const int before : m_blocks[part[next]].predecessors) {
                if (members.contains(before) && m_partOf[before] == unassigned)
                    m_partOf[part.emplace_back(before)] = index;
                edgesIn += members.contains(before) && m_partOf[before] != index;
            }
        }
        std::ranges::sort(part);
    }

    // Of the parts that may come next, the one that is first in the text does.
    std::set<int> ready{std::max(header, 0)};
    std::vector<std::vector<int>> ordered;
    while (!ready.empty()) {
        const int index = m_partOf[ready.extract(ready.begin()).value()];
        for (const int block : ordered.emplace_back(parts[index])) {
            for (const int next : m_blocks[block].successors) {
                if (isEdgeTo(next) && m_partOf[next] != index && --waitingFor[m_partOf[next]] == 0)
                    ready.insert(parts[m_partOf[next]].front());
            }
        }
    }
    return ordered;
}

void FlowGraph::arrange(int sequence, const std::vector<int>& blocks, int header, int depth)
{
    if (depth > limits::nesting)
        throw LimitError(fmt::format("loops are nested deeper than the limit of {}", limits::nesting));
    m_sequences[sequence].firstRank = static_cast<int>(m_order.size());
    for (const std::vector<int>& part : partsOf(blocks, header)) {
        const auto position = static_cast<int>(m_sequences[sequence].nodes.size());
        BasicBlock& first = m_blocks[part.front()];
        if (part.size() == 1 && (part.front() == header || !std::ranges::count(first.successors, part.front()))) {
            first.sequence = sequence;
            first.position = position;
            first.rank = static_cast<int>(m_order.size());
            m_order.push_back(part.front());
            m_sequences[sequence].nodes.push_back({.block = part.front()});
            continue;
        }
        // All that leads into the loop from outside has been placed by now.
        const auto isEntry = [&](int block) {
            return std::ranges::any_of(m_blocks[block].predecessors,
                                       [&](int before) { return m_blocks[before].sequence >= 0; });
        };
        const auto loop = static_cast<int>(m_sequences.size());
        m_sequences[sequence].nodes.push_back({.loop = loop});
        m_sequences.push_back({sequence, position});
        arrange(loop, part, *std::ranges::find_if(part, isEntry), depth + 1);
    }
    m_sequences[sequence].endRank = static_cast<int>(m_order.size());
}

/// By the method of Cooper, Harvey and Kennedy, on ranks.
void FlowGraph::findDominators()
{
    const auto count = static_cast<int>(m_order.size());
    std::vector<int> nearest(m_order.size(), unassigned);
    nearest[0] = 0;
    for (bool changed = true; std::exchange(changed, false);) {
        for (int rank = 1; rank < count; ++rank) {
            int common = unassigned;
            for (const int before : m_blocks[m_order[rank]].predecessors) {
                int other = m_blocks[before].rank;
                if (nearest[other] == unassigned)
                    continue;
                for (common = common == unassigned ? other : common; common != other;) {
                    int& later = common > other ? common : other;
                    later = nearest[later];
                }
            }
            changed |= std::exchange(nearest[rank], common) != common;
        }
    }
    std::vector<int> sizes(m_order.size(), 1);
    for (int rank = count - 1; rank > 0; --rank)
        sizes[nearest[rank]] += sizes[rank];
    m_dominated.assign(m_order.size(), {0, 1});
    // Each range grows to its full size as the ranges of its children are cut from it.
    for (int rank = 1; rank < count; ++rank) {
        int& free = m_dominated[nearest[rank]].second;
        m_dominated[rank] = {free, free + 1};
        free += sizes[rank];
    }
}

bool FlowGraph::contains(int sequence, int block) const
{
    return m_blocks[block].rank >= m_sequences[sequence].firstRank
        && m_blocks[block].rank < m_sequences[sequence].endRank;
}

bool FlowGraph::dominates(int earlier, int later) const
{
    const auto [begin, end] = m_dominated[m_blocks[earlier].rank];
    const int number = m_dominated[m_blocks[later].rank].first;
    return number >= begin && number < end;
}

} // namespace coalescope::ptx
