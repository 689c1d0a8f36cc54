#include "model/program/proof/difference.h"

#include "model/program/proof/termmachine.h"
#include "model/text/dim3text.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope::proof {

using ir::Op;

namespace {

/// One version's side of a difference, with the recipes of its terms.
class Side {
public:
    Side(const Ending& ending, int grain, std::uint64_t budget, const Job& job)
        : m_ending(ending)
    {
        if (!ending.cell || ending.cell->term.kind != Term::Kind::Computed)
            return;
        TermStore store(ending.version, m_terms, grain);
        TermMachine(ending.version, m_terms, store, job).runBlock(ending.cell->writer.block, budget);
    }

    const Recipe* recipeOf(const Term& term) const { return m_terms.recipeOf(term); }

    /// "line 9, thread (1, 0)".
    std::string writer() const
    {
        const Kernel& kernel = m_ending.version.kernel;
        const Cell& cell = *m_ending.cell;
        const auto thread = static_cast<std::uint64_t>(static_cast<int>(cell.writer.warp) * kernel.gpu->warpSize
                                                       + static_cast<int>(cell.writer.lane));
        return fmt::format("line {}, thread {}{}",
                           kernel.program->source->place(kernel.program->steps[cell.step].span).line,
                           positionText(kernel.block, thread),
                           kernel.grid.volume() > 1 ? " of block " + positionText(kernel.grid, cell.writer.block) : "");
    }

private:
    const Ending& m_ending;
    Terms m_terms{true};
};

std::string numberText(const Term& term, ir::Scalar type)
{
    if (type == ir::Scalar::F32)
        return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(term.bits)));
    return type == ir::Scalar::F64 ? fmt::format("{}", std::bit_cast<double>(term.bits)) : std::to_string(term.value());
}

std::string_view signOf(Op op)
{
    static const std::map<Op, std::string_view> signs{
        {Op::Add, "+"},    {Op::Sub, "-"},       {Op::Mul, "*"},   {Op::Div, "/"},
        {Op::Rem, "%"},    {Op::And, "&"},       {Op::Or, "|"},    {Op::Xor, "^"},
        {Op::Shl, "<<"},   {Op::Shr, ">>"},      {Op::Less, "<"},  {Op::LessEqual, "<="},
        {Op::Equal, "=="}, {Op::NotEqual, "!="}, {Op::Min, "min"}, {Op::Max, "max"}};
    const auto found = signs.find(op);
    return found == signs.end() ? "" : found->second;
}

/// A term as an expression, down to `depth` operations.
std::string termText(const Term& term, ir::Scalar type, const Side& side,
                     const std::function<std::string(Location)>& nameOf, int depth)
{
    if (term.isNumber())
        return numberText(term, type);
    if (term.kind == Term::Kind::Input)
        return nameOf(Location::ofKey(term.bits));
    if (term.kind != Term::Kind::Computed)
        return "memory that nothing has written";
    const Recipe* recipe = side.recipeOf(term);
    if (recipe && recipe->op == Op::Apply && recipe->operands[0].is(0) && recipe->operands[1].is(0))
        return std::string(recipe->function);
    if (!recipe || depth == 0)
        return "…";
    const auto operand = [&](std::size_t index) {
        const std::string text = termText(recipe->operands[index], recipe->type, side, nameOf, depth - 1);
        return side.recipeOf(recipe->operands[index]) && depth > 1 ? '(' + text + ')' : text;
    };
    if (recipe->op == Op::Select)
        return fmt::format("{} ? {} : {}", operand(0), operand(1), operand(2));
    if (const std::string_view sign = signOf(recipe->op); !sign.empty() && recipe->operands.size() == 2)
        return fmt::format("{} {} {}", operand(0), sign, operand(1));
    return recipe->op == Op::Apply ? fmt::format("the result of {}", recipe->function) : "a function of " + operand(0);
}

/// The innermost parts in which two terms differ.
struct Fork {
    Term old;
    Term now;
    ir::Scalar type = ir::Scalar::I64;
    int depth = 0;
};

Fork forkOf(Fork fork, const Side& old, const Side& now)
{
    // Sums of integers can come back to an earlier value, so the walk has a limit.
    for (constexpr int deepest = 1'000'000; fork.depth < deepest; ++fork.depth) {
        const Recipe* a = old.recipeOf(fork.old);
        const Recipe* b = now.recipeOf(fork.now);
        if (!a || !b || a->op != b->op || a->type != b->type || a->function != b->function
            || a->operands.size() != b->operands.size())
            break;
        std::vector<Term> others = b->operands;
        const bool mayBeSwapped = others.size() == 2 && (a->op == Op::Add || a->op == Op::Mul);
        if (mayBeSwapped && (a->operands[0] == others[1] || a->operands[1] == others[0]))
            std::swap(others[0], others[1]);
        const auto [first, second] = std::mismatch(a->operands.begin(), a->operands.end(), others.begin());
        if (second == others.end())
            break;
        fork = {*first, *second, a->type, fork.depth};
    }
    return fork;
}

} // namespace

std::string nameOfLocation(const Ending& old, const Ending& now, Location location)
{
    // A moved array is numbered as the new version has it.
    for (const Version* version : {&now.version, &old.version}) {
        for (std::size_t i = 0; i < version->arrays.size(); ++i) {
            const ArrayInfo& array = version->kernel.arrays[i];
            if (version->arrays[i].shared != location.array)
                continue;
            const std::int64_t offset = location.offset
                - (array.space == Space::Global ? static_cast<std::int64_t>(array.start - array.origin) : 0);
            const std::int64_t within = (offset % array.elementBytes + array.elementBytes) % array.elementBytes;
            const auto field = std::find_if(array.fields.rbegin(), array.fields.rend(),
                                            [&](const ArrayField& each) { return each.offset <= within; });
            return fmt::format("{}[{}]{}", array.name, (offset - within) / array.elementBytes,
                               field == array.fields.rend() ? "" : '.' + field->name);
        }
    }
    return "an element";
}

std::string explainDifference(const Ending& old, const Ending& now, Location location, int grain, std::uint64_t budget,
                              const Job& job)
{
    const auto nameOf = [&](Location at) { return nameOfLocation(old, now, at); };
    const Side first(old, grain, budget, job);
    const Side second(now, grain, budget, job);
    const auto typeOf
        = [](const Ending& ending) { return ending.version.kernel.program->steps[ending.cell->step].type; };
    const auto whole = [&](const Ending& ending, const Side& side) {
        if (!ending.cell)
            return std::string("never writes it");
        return fmt::format("takes it from {} ({})", termText(ending.cell->term, typeOf(ending), side, nameOf, 2),
                           side.writer());
    };
    const Fork fork = old.cell && now.cell ? forkOf({old.cell->term, now.cell->term}, first, second) : Fork();
    if (fork.depth == 0)
        return fmt::format("{} differs. The old version {}. The new one {}.", nameOf(location), whole(old, first),
                           whole(now, second));
    return fmt::format("{} differs. Where the old version ({}) computes it from {}, the new one ({}) uses {}.",
                       nameOf(location), first.writer(), termText(fork.old, fork.type, first, nameOf, 2),
                       second.writer(), termText(fork.now, fork.type, second, nameOf, 2));
}

} // namespace coalescope::proof
