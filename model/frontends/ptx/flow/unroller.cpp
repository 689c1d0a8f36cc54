#include "model/frontends/ptx/flow/unroller.h"

#include "model/program/ir/scalar.h"
#include "model/text/words.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>

namespace coalescope::ptx {

namespace {

/// ptxas 13.0 unrolled every loop of up to this many statements in all, and left some of 520.
constexpr std::int64_t mostUnrolled = 300;

/// The statements of a loop without inner branches. The last is the branch back.
using Trip = std::span<const Statement>;

bool assignsTo(const Statement& statement, int reg)
{
    return std::ranges::any_of(statement.results(),
                               [&](const Term& term) { return term.is(Term::Kind::Register) && term.index() == reg; });
}

/// How far each register moves from one trip to the next.
class Strides {
public:
    explicit Strides(Trip trip)
        : m_trip(trip)
    {
    }

    const Statement* onlyDefinitionOf(const Term& reg) const
    {
        const auto assigns = [&](const Statement& statement) { return assignsTo(statement, reg.index()); };
        const auto found = std::ranges::find_if(m_trip, assigns);
        return std::ranges::count_if(m_trip, assigns) == 1 && !found->guard ? &*found : nullptr;
    }

    std::optional<std::int64_t> of(const Term& term, int depth = 0) const
    {
        constexpr int deepest = 6;
        if (!term.parts.empty())
            return of(term.parts.front(), depth);
        if (!term.is(Term::Kind::Register)
            || std::ranges::none_of(m_trip, [&](const Statement& each) { return assignsTo(each, term.index()); }))
            return 0;
        const Statement* definition = onlyDefinitionOf(term);
        if (!definition || depth == deepest || definition->operands.size() != 3)
            return std::nullopt;
        const Term& left = definition->operand(1);
        const Term& right = definition->operand(2);
        const bool isByNumber = right.is(Term::Kind::Number);
        if (definition->name() == "add" && isByNumber && left.is(Term::Kind::Register) && left.index() == term.index())
            return right.value;
        const auto a = of(left, depth + 1);
        const auto b = of(right, depth + 1);
        if (a && b && definition->name() == "add")
            return ir::addScaled(*a, *b);
        if (a && isByNumber && definition->name() == "shl")
            return ir::addScaled(0, *a, std::int64_t{1} << (right.value & 31));
        return std::nullopt;
    }

private:
    Trip m_trip;
};

const Statement* narrowWalkIn(Trip trip)
{
    const auto walks = [strides = Strides(trip)](const Statement& statement) {
        if (!isOneOf(statement.name(), "ld st") || !statement.has("shared") || statement.has("volatile")
            || statement.operands.size() < 2)
            return false;
        const std::int64_t stride = strides.of(statement.operand(statement.name() == "ld")).value_or(0);
        return stride != 0 && stride > -16 && stride < 16;
    };
    const auto found = std::ranges::find_if(trip, walks);
    return found == trip.end() ? nullptr : &*found;
}

/// For a loop that counts from one number to another. `before` leads straight to it.
std::optional<std::int64_t> tripsOf(Trip trip, Trip before)
{
    const Strides strides(trip);
    const Term& condition = *trip.back().guard;
    const Statement* test = strides.onlyDefinitionOf(condition);
    if (!test || test->name() != "setp" || test->operands.size() != 3 || !test->operand(2).is(Term::Kind::Number)
        || !test->operand(1).is(Term::Kind::Register) || !test->has(condition.isNegated ? "eq ge" : "ne lt"))
        return std::nullopt;
    const Term& counter = test->operand(1);
    const Statement* step = strides.onlyDefinitionOf(counter);
    const auto start = std::find_if(before.rbegin(), before.rend(),
                                    [&](const Statement& each) { return assignsTo(each, counter.index()); });
    if (!step || step > test || step->name() != "add" || step->operands.size() != 3
        || step->operand(1).text != counter.text || !step->operand(2).is(Term::Kind::Number) || start == before.rend()
        || start->name() != "mov" || start->guard || !start->operand(1).is(Term::Kind::Number))
        return std::nullopt;
    const std::int64_t first = start->operand(1).value;
    const std::int64_t bound = test->operand(2).value;
    const std::int64_t stride = step->operand(2).value;
    const auto isSmall = [](std::int64_t number) { return number > -(1 << 30) && number < 1 << 30; };
    const bool isOrdered = test->has("lt ge");
    if (!isSmall(first) || !isSmall(bound) || stride == 0 || (bound - first) % stride != 0
        || (isOrdered && (first < 0 || stride < 0)))
        return std::nullopt;
    return (bound - first) / stride;
}

} // namespace

UnrolledBody unrollNarrowWalks(Body body)
{
    constexpr int longestTrip = 2000;
    const std::set<int> labelled(body.labels.begin(), body.labels.end());
    std::map<int, int> entries;
    for (const Statement& statement : body.statements) {
        if (statement.name() == "bra" && statement.operand(0).is(Term::Kind::Label))
            ++entries[body.labels[statement.operand(0).index()]];
    }
    const auto endsBlock = [](const Statement& statement) { return isOneOf(statement.name(), "bra brx nounroll"); };
    const Trip all = body.statements;
    UnrolledBody unrolled;
    std::vector<Statement> statements;
    std::vector<int> movedTo;
    for (int at = 0; at < std::ssize(all); ++at) {
        const Statement& statement = all[at];
        movedTo.push_back(static_cast<int>(statements.size()));
        statements.push_back(statement);
        if (statement.name() != "bra" || !statement.guard || !statement.operand(0).is(Term::Kind::Label))
            continue;
        const int head = body.labels[statement.operand(0).index()];
        if (head > at || at - head > longestTrip || *std::prev(labelled.upper_bound(at)) != head)
            continue;
        const Trip trip = all.subspan(head, at + 1 - head);
        const Trip work = trip.first(trip.size() - 1);
        const Statement* walk = std::ranges::any_of(work, endsBlock) ? nullptr : narrowWalkIn(trip);
        if (!walk)
            continue;
        const int from = head == *labelled.begin() ? 0 : *std::prev(labelled.find(head));
        const std::int64_t trips = tripsOf(trip, all.subspan(from, head - from)).value_or(0);
        if (trips < 1 || trips * std::ssize(trip) > mostUnrolled || entries[head] > 1 || !body.branchTargets.empty()
            || statements.size() > limits::statements) {
            unrolled.stillWalking.push_back(*walk);
            continue;
        }
        statements.pop_back();
        for (std::int64_t made = 1; made < trips; ++made)
            statements.insert(statements.end(), work.begin(), work.end());
    }
    movedTo.push_back(static_cast<int>(statements.size()));
    for (int& label : body.labels)
        label = label < 0 ? label : movedTo[label];
    body.statements = std::move(statements);
    unrolled.body = std::move(body);
    return unrolled;
}

} // namespace coalescope::ptx
