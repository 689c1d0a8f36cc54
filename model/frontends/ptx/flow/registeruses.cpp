#include "model/frontends/ptx/flow/registeruses.h"

#include "model/frontends/ptx/semantics/effect.h"
#include "model/text/words.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <utility>

namespace coalescope::ptx {

namespace {

void forEachInput(const Statement& statement, const std::function<void(int)>& visit)
{
    // These add to their first operand.
    for (const Term& input : statement.name() == "wgmma" ? std::span(statement.operands) : statement.inputs())
        input.forEachRegister(visit);
    if (statement.guard)
        statement.guard->forEachRegister(visit);
}

} // namespace

bool mustBeKept(const Statement& load)
{
    return load.has("volatile relaxed acquire release mmio");
}

RegisterUses::RegisterUses(const Body& body, const FlowGraph& flow)
    : m_body(body)
    , m_flow(flow)
    , m_registers(body.registers.size())
{
    std::vector<const Statement*> kept;
    int time = 0;
    for (const int block : flow.order()) {
        m_timeOfRank.push_back(time);
        for (int index = flow.block(block).begin; index < flow.block(block).end; ++index) {
            const Statement& statement = body.statements[index];
            const Mention mention{&statement, block, time++};
            forEachInput(statement, [&](int reg) { m_registers[reg].reads.push_back(mention); });
            for (const Term& result : statement.results())
                result.forEachRegister([&](int reg) { m_registers[reg].writes.push_back(mention); });
            const bool isPlainLoad = isOneOf(statement.name(), "ld ldu") && !mustBeKept(statement);
            if (effectOf(statement) != Effect::None && !isPlainLoad)
                kept.push_back(&statement);
        }
    }
    m_timeOfRank.push_back(time);
    markNeeded(std::move(kept));
}

void RegisterUses::markNeeded(std::vector<const Statement*> pending)
{
    while (!pending.empty()) {
        const Statement& statement = *pending.back();
        pending.pop_back();
        forEachInput(statement, [&](int reg) {
            if (std::exchange(m_registers[reg].isNeeded, true))
                return;
            for (const Mention& write : m_registers[reg].writes)
                pending.push_back(write.statement);
        });
    }
}

bool RegisterUses::isSingleValue(int reg) const
{
    const Mentions& mentions = m_registers[reg];
    if (mentions.writes.size() != 1 || mentions.writes.front().statement->guard)
        return mentions.writes.empty();
    const Mention& write = mentions.writes.front();
    return std::ranges::all_of(mentions.reads, [&](const Mention& read) {
        return read.time > write.time && m_flow.dominates(write.block, read.block)
            && m_flow.contains(m_flow.block(write.block).sequence, read.block);
    });
}

bool RegisterUses::isNeeded(const Term& result) const
{
    return result.is(Term::Kind::Register) && m_registers[result.index()].isNeeded;
}

const Term* RegisterUses::commonGuardOf(const Term& result) const
{
    if (!isNeeded(result))
        return nullptr;
    const std::vector<Mention>& reads = m_registers[result.index()].reads;
    const std::optional<Term>& guard = reads.front().statement->guard;
    const auto hasIt = [&](const Mention& read) {
        const std::optional<Term>& own = read.statement->guard;
        return own && own->value == guard->value && own->isNegated == guard->isNegated;
    };
    return guard && std::ranges::all_of(reads, hasIt) ? &*guard : nullptr;
}

int RegisterUses::pressure() const
{
    std::vector<int> changes(static_cast<std::size_t>(m_timeOfRank.back()) + 1);
    for (std::size_t reg = 0; reg < m_registers.size(); ++reg) {
        const Mentions& mentions = m_registers[reg];
        if (!mentions.isNeeded || mentions.writes.empty() || m_body.registers[reg] == ir::Scalar::Bool)
            continue;
        // What is read in a loop and written before it lives through all of that loop.
        int end = mentions.reads.back().time;
        for (int loop = m_flow.block(mentions.reads.back().block).sequence;
             !m_flow.contains(loop, mentions.writes.front().block); loop = m_flow.sequences()[loop].parent)
            end = m_timeOfRank[m_flow.sequences()[loop].endRank];
        const int size = m_body.registers[reg] == ir::Scalar::I64 ? 2 : 1;
        changes[std::min(mentions.writes.front().time, end)] += size;
        changes[end] -= size;
    }
    std::partial_sum(changes.begin(), changes.end(), changes.begin());
    return *std::ranges::max_element(changes);
}

} // namespace coalescope::ptx
