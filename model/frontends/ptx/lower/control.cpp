#include "model/frontends/ptx/lower/control.h"

#include "model/frontends/ptx/semantics/effect.h"
#include "model/frontends/ptx/semantics/lanegroups.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace coalescope::ptx {

namespace {

/// Blocks that overlap must nest, so the one that ends later begins earlier.
void nest(std::map<int, int>& starts)
{
    std::vector<std::pair<int, int>> outermost;
    for (auto& [end, start] : starts) {
        for (; !outermost.empty() && outermost.back().second > start; outermost.pop_back())
            start = std::min(start, outermost.back().first);
        outermost.emplace_back(start, end);
    }
}

} // namespace

Control::Control(const Body& body, const FlowGraph& flow, Registers& registers, SourceLines& lines, Hooks hooks)
    : m_body(body)
    , m_flow(flow)
    , m_registers(registers)
    , m_lines(lines)
    , m_builder(registers.builder())
    , m_hooks(std::move(hooks))
    , m_plans(flow.sequences().size())
{
}

void Control::run()
{
    for (const int index : m_flow.order()) {
        const BasicBlock& block = m_flow.block(index);
        for (const int target : block.successors)
            plan(block.sequence, block.position, target);
    }
    for (int sequence = 0; sequence < std::ssize(m_plans); ++sequence) {
        nest(m_plans[sequence].starts);
        if (sequence > 0)
            findLateExits(sequence);
    }
    writeSequence(0);
}

std::span<const Statement> Control::statementsOf(const BasicBlock& block) const
{
    return std::span(m_body.statements)
        .subspan(static_cast<std::size_t>(block.begin), static_cast<std::size_t>(block.end - block.begin));
}

Control::Route Control::routeOf(int sequence, int position, int target) const
{
    const std::vector<Sequence>& sequences = m_flow.sequences();
    Route route{sequence, position, m_flow.block(target).position};
    for (; !m_flow.contains(route.sequence, target); route.sequence = sequences[route.sequence].parent)
        route.from = sequences[route.sequence].position;
    for (int inner = m_flow.block(target).sequence; inner != route.sequence; inner = sequences[inner].parent)
        route.to = sequences[inner].position;
    if (route.to == 0)
        route.to = static_cast<int>(sequences[route.sequence].nodes.size());
    return route;
}

void Control::plan(int sequence, int position, int target)
{
    const Route route = routeOf(sequence, position, target);
    int& start = m_plans[route.sequence].starts.try_emplace(route.to, route.from).first->second;
    start = std::min(start, route.from);

    // A lane that jumps into the middle of a loop goes to its header, which sends it on.
    const int loop = route.to < std::ssize(m_flow.sequences()[route.sequence].nodes)
        ? m_flow.sequences()[route.sequence].nodes[route.to].loop
        : -1;
    if (loop < 0 || m_flow.sequences()[loop].nodes.front().block == target)
        return;
    if (!m_entering)
        m_entering.emplace(m_builder, Scalar::I32, constant(-1));
    m_sideEntries.insert(target);
    if (m_plans[loop].sideEntries.insert(target).second)
        plan(loop, 0, target);
}

/// Where a loop has several ways out that meet again, an H100 was seen to run the code on one of them each time that
/// lanes leave, and not once for all of them.
void Control::findLateExits(int loop)
{
    constexpr std::size_t mostVisited = 256;
    const Sequence& sequence = m_flow.sequences()[loop];
    std::map<int, std::set<int>> reachedFrom;
    for (int rank = sequence.firstRank; rank < sequence.endRank; ++rank) {
        for (const int target : m_flow.block(m_flow.order()[rank]).successors) {
            if (!m_flow.contains(loop, target) && reachedFrom.size() < mostVisited / 8)
                reachedFrom[target] = {target};
        }
    }
    for (auto& [exit, reached] : reachedFrom) {
        for (std::vector pending{exit}; !pending.empty() && reached.size() < mostVisited;) {
            const BasicBlock& block = m_flow.block(pending.back());
            pending.pop_back();
            for (const int next : block.successors) {
                if (m_flow.block(next).rank > block.rank && reached.insert(next).second)
                    pending.push_back(next);
            }
        }
    }
    const auto accessesMemory = [&](int block) {
        return std::ranges::any_of(statementsOf(m_flow.block(block)),
                                   [](const Statement& statement) { return effectOf(statement) == Effect::Access; });
    };
    for (const auto& [exit, reached] : reachedFrom) {
        for (const auto& [other, reachedByOther] : reachedFrom) {
            const auto isCommonTail
                = [&](int block) { return reachedFrom.at(other).contains(block) && accessesMemory(block); };
            if (!reachedByOther.contains(exit) && accessesMemory(exit) && std::ranges::any_of(reached, isCommonTail))
                m_lateExits[exit] = loop;
        }
        if (m_lateExits.contains(exit) && !m_plans[loop].trips)
            m_plans[loop].trips.emplace(m_builder, Scalar::I64, constant(0));
    }
}

void Control::writeSequence(int sequence)
{
    Plan& plan = m_plans[sequence];
    const std::vector<Sequence::Node>& nodes = m_flow.sequences()[sequence].nodes;
    std::multimap<int, int> endsByStart;
    for (auto block = plan.starts.rbegin(); block != plan.starts.rend(); ++block)
        endsByStart.emplace(block->second, block->first);

    for (int position = 0; position < std::ssize(nodes); ++position) {
        // Code that no lane reaches is left out, and so are the Blocks that only it would leave.
        const auto [first, last] = endsByStart.equal_range(position);
        const bool isReached = m_builder.reachable();
        for (auto block = first; block != last; ++block)
            plan.depths[block->second] = m_builder.open(Op::Block);
        if (m_builder.depth() > limits::branchDepth)
            throw LimitError(fmt::format("more branches overlap than the limit of {}", grouped(limits::branchDepth)));
        for (const int entry : position == 0 ? plan.sideEntries : std::set<int>())
            branch(routeOf(sequence, 0, entry), -1,
                   m_builder.compute(Op::NotEqual, Scalar::I32, m_entering->read(m_builder), constant(entry)), {});
        if (isReached && nodes[position].loop >= 0)
            writeLoop(nodes[position].loop);
        else if (isReached)
            writeBlock(nodes[position].block);
        if (plan.depths.contains(position + 1))
            m_builder.close();
    }
}

void Control::writeLoop(int loop)
{
    const Sequence& sequence = m_flow.sequences()[loop];
    Plan& plan = m_plans[loop];
    if (plan.trips)
        plan.trips->write(m_builder, constant(0));
    plan.loopDepth = m_builder.open(
        Op::Loop, {}, m_lines.spanOf(m_body.statements[m_flow.block(sequence.nodes.front().block).begin]));
    for (int rank = sequence.firstRank; rank < sequence.endRank; ++rank) {
        for (const Statement& statement : statementsOf(m_flow.block(m_flow.order()[rank]))) {
            for (const Term& result : statement.results())
                result.forEachRegister([&](int reg) { m_registers.forget(reg); });
        }
    }
    if (m_entering)
        m_builder.forget(m_entering->index);
    if (plan.trips) {
        m_builder.forget(plan.trips->index);
        plan.trips->write(m_builder, m_builder.compute(Op::Add, Scalar::I64, plan.trips->read(m_builder), constant(1)));
    }
    m_hooks.beginLoop();
    writeSequence(loop);
    m_builder.close();
}

void Control::writeBlock(int index)
{
    const BasicBlock& block = m_flow.block(index);
    if (m_sideEntries.contains(index))
        m_entering->write(m_builder, constant(-1));
    if (const auto loop = m_lateExits.find(index); loop != m_lateExits.end()) {
        const Operand isUneven
            = differsInGroup(m_builder, m_plans[loop->second].trips->read(m_builder), m_registers.lane(), maxLanes);
        m_builder.doubt(isUneven, m_lines.spanOf(statementsOf(block).front()),
                        {Diagnostic::Kind::Optimised,
                         "lanes leave the loop for this code at different trips. They are counted as running it "
                         "together, and the GPU may run it each time"});
    }
    for (const Statement& statement : statementsOf(block)) {
        if (!isOneOf(statement.name(), "bra brx"))
            m_hooks.lowerStatement(statement);
    }
    if (!block.successors.empty())
        writeBranches(block);
}

void Control::writeBranches(const BasicBlock& block)
{
    const auto route = [&](int target) { return routeOf(block.sequence, block.position, target); };
    const auto logicalNot = [&](Operand value) { return m_builder.compute(Op::Xor, Scalar::Bool, value, constant(1)); };
    int last = block.successors.back();
    if (block.successors.size() > 1) {
        const Statement& statement = statementsOf(block).back();
        const ir::Span span = m_lines.spanOf(statement);
        const Operand guard = m_registers.guardOf(statement);
        const int taken = block.successors.front();
        const bool goesOnIfTaken = route(taken).sequence == block.sequence && route(taken).to == block.position + 1;
        if (statement.name() == "bra" && goesOnIfTaken) {
            branch(route(last), last, guard, span);
            last = taken;
        } else if (statement.name() == "bra") {
            branch(route(taken), taken, logicalNot(guard), span);
        }
        for (int entry = 0; statement.name() == "brx" && entry + 1 < std::ssize(block.successors); ++entry) {
            const Operand isChosen = m_builder.compute(
                Op::Equal, Scalar::I32, m_registers.read(statement.operand(0), Scalar::I32), constant(entry));
            branch(route(block.successors[entry]), block.successors[entry],
                   logicalNot(m_builder.compute(Op::And, Scalar::Bool, guard, isChosen)), span);
        }
    }
    branch(route(last), last);
}

void Control::branch(const Route& route, int target, std::optional<Operand> staying, ir::Span span)
{
    const std::vector<Sequence::Node>& nodes = m_flow.sequences()[route.sequence].nodes;
    const int entered = route.to < std::ssize(nodes) ? nodes[route.to].loop : -1;
    if (entered >= 0 && m_plans[entered].sideEntries.contains(target))
        m_entering->write(
            m_builder, m_builder.select(staying.value_or(constant(0)), m_entering->read(m_builder), constant(target)));

    const bool goesToNext = route.to == route.from + 1;
    const int left = nodes[route.from].loop;
    const int depth = goesToNext && left >= 0 ? m_plans[left].loopDepth : m_plans[route.sequence].depths.at(route.to);
    if (!m_builder.reachable())
        return;
    if (staying && !staying->is(0))
        m_builder.keep(depth, *staying, span);
    else if (staying || !goesToNext || left >= 0)
        m_builder.exit(depth);
}

} // namespace coalescope::ptx
