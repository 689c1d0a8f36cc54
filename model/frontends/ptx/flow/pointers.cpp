#include "model/frontends/ptx/flow/pointers.h"

#include "model/text/words.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>

namespace coalescope::ptx {

namespace {

constexpr std::size_t mostRoots = 64;

void forEachVariable(const Term& term, const std::function<void(int)>& visit)
{
    if (term.is(Term::Kind::Variable))
        visit(term.index());
    for (const Term& part : term.parts)
        forEachVariable(part, visit);
}

/// The operands that an address can pass through on its way to the result.
std::span<const Term> carriersOf(const Statement& statement)
{
    const std::span<const Term> inputs = statement.inputs();
    if (inputs.empty())
        return {};
    if (isOneOf(statement.name(), "mov cvt cvta add and or xor selp min max lop3 bfi"))
        return inputs;
    if (isOneOf(statement.name(), "sub shfl"))
        return inputs.first(1);
    return statement.name() == "mad" ? inputs.last(1) : std::span<const Term>();
}

} // namespace

Pointers::Pointers(const Module& module, const Body& body, std::set<Root> declared)
    : m_module(module)
    , m_roots(body.registers.size() + 1)
    , m_flowsTo(m_roots.size())
{
    for (const Statement& statement : body.statements)
        connect(statement);
    for (const std::set<Root>& roots : m_roots)
        std::ranges::copy_if(roots, std::inserter(m_pointers, m_pointers.end()),
                             [&](const Root& root) { return declared.contains(root); });
    spread();
    choosePointers(body);
}

void Pointers::connect(const Statement& statement)
{
    const std::vector<DataType> types = statement.types();
    const bool isWide = !types.empty() && types.back().bytes == 8 && types.back().isInteger();
    if (auto argument = loadedArgument(statement)) {
        for (const Term& result : isWide ? statement.results() : std::span<const Term>()) {
            result.forEachRegister([&](int reg) { m_roots[reg].insert(*argument); });
            argument->offset = ir::addScaled(argument->offset, 8);
        }
        return;
    }
    for (const Term& operand : statement.operands) {
        forEachVariable(operand, [&](int variable) {
            if (m_module.variables[variable].space != Variable::Space::Parameter)
                m_pointers.insert({variable});
        });
    }
    const auto memory = static_cast<int>(m_roots.size()) - 1;
    const bool passesMemory = isWide && !statement.has("global const param");
    if (statement.name() == "st" && passesMemory)
        addFlow(statement.operand(1), memory);
    for (const Term& result : statement.results()) {
        if (!result.is(Term::Kind::Register))
            continue;
        if (statement.name() == "ld" && passesMemory)
            m_flowsTo[memory].push_back(result.index());
        for (const Term& carrier : carriersOf(statement))
            addFlow(carrier, result.index());
    }
}

void Pointers::addFlow(const Term& from, int to)
{
    from.forEachRegister([&](int reg) { m_flowsTo[reg].push_back(to); });
    forEachVariable(from, [&](int variable) {
        if (m_pointers.contains({variable}))
            m_roots[to].insert({variable});
    });
}

void Pointers::spread()
{
    std::vector<int> pending(m_roots.size());
    std::iota(pending.rbegin(), pending.rend(), 0);
    while (!pending.empty()) {
        const int from = pending.back();
        pending.pop_back();
        for (const int to : m_flowsTo[from]) {
            const std::size_t before = m_roots[to].size();
            if (before < mostRoots && to != from)
                m_roots[to].insert(m_roots[from].begin(), m_roots[from].end());
            if (m_roots[to].size() > before)
                pending.push_back(to);
        }
    }
}

std::set<Root> Pointers::rootsOf(const Term& term) const
{
    std::set<Root> roots;
    term.forEachRegister([&](int reg) { roots.insert(m_roots[reg].begin(), m_roots[reg].end()); });
    forEachVariable(term, [&](int variable) { roots.insert({variable}); });
    return roots;
}

/// An argument that is alone in an address is a pointer. One that only ever stands beside a pointer is an offset.
void Pointers::choosePointers(const Body& body)
{
    std::vector<const Term*> addresses;
    for (const Statement& statement : body.statements) {
        if (statement.name() == "cvta" && statement.has("global"))
            addresses.push_back(&statement.operand(1));
        for (const Term& operand : statement.operands) {
            if (operand.is(Term::Kind::Address)
                && !(statement.has("shared local const param") && statement.name() != "cp"))
                addresses.push_back(&operand);
        }
    }
    for (const bool mayGuess : {false, true}) {
        for (const Term* address : addresses) {
            const std::set<Root> roots = rootsOf(*address);
            if (roots.empty() || !targetsOf(*address).empty() || (roots.size() > 1 && !mayGuess))
                continue;
            m_pointers.insert(*roots.begin());
            if (mayGuess)
                m_guessed = *roots.begin();
        }
    }
}

std::vector<Root> Pointers::targetsOf(const Term& address) const
{
    std::vector<Root> targets;
    std::ranges::copy_if(rootsOf(address), std::back_inserter(targets),
                         [&](const Root& root) { return m_pointers.contains(root); });
    return targets;
}

} // namespace coalescope::ptx
