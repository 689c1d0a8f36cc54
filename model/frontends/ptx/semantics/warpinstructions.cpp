// Shuffles and votes.

#include "model/frontends/ptx/semantics/lanegroups.h"
#include "model/frontends/ptx/semantics/operation.h"

#include <array>
#include <span>

namespace coalescope::ptx {

namespace {

Results shuffleLanes(const Computation& c)
{
    const auto op = [&](Op which, Operand a, Operand b) { return c.op(which, Scalar::I32, a, b); };
    const Operand lane = c.thread.lane();
    const Operand amount = op(Op::And, c.in(2, Scalar::I32), constant(31));
    // The third operand holds the bits of a lane's number that name its group, and a bound within the group.
    const Operand groupBits = op(Op::And, op(Op::Shr, c.in(3, Scalar::I32), constant(8)), constant(31));
    const Operand ownBits = op(Op::Xor, groupBits, constant(31));
    const Operand first = op(Op::And, lane, groupBits);
    const Operand bound = op(Op::Or, first, op(Op::And, c.in(3, Scalar::I32), ownBits));

    Operand from = op(Op::Or, first, op(Op::And, amount, ownBits));
    if (c.has("up"))
        from = op(Op::Sub, lane, amount);
    else if (c.has("down bfly"))
        from = op(c.has("down") ? Op::Add : Op::Xor, lane, amount);
    const Operand isInside = c.has("up") ? op(Op::LessEqual, bound, from) : op(Op::LessEqual, from, bound);
    const Operand value = c.thread.builder().emit({.op = Op::Shuffle}, c.in(1), c.select(isInside, from, lane),
                                                  c.thread.unknownResult(c.statement), true);
    return {{value, c.type}, {isInside, Scalar::Bool}};
}

Operand votesFor(const Computation& c, Operand predicate)
{
    return ballotOf(c.thread.builder(), predicate, c.thread.unknownResult(c.statement));
}

Results voteAmongLanes(const Computation& c)
{
    const auto among = [&](Operand predicate) {
        const Operand votes = votesFor(c, predicate);
        return c.has("sync") ? c.op(Op::And, Scalar::U64, votes, c.in(2, Scalar::U32)) : votes;
    };
    const Operand ayes = among(c.in(1, Scalar::Bool));
    if (c.has("ballot"))
        return {{ayes, Scalar::U64}};
    if (c.has("any"))
        return {{c.op(Op::NotEqual, Scalar::U64, ayes, constant(0)), Scalar::Bool}};
    const Operand all = c.op(Op::Equal, Scalar::U64, ayes, among(constant(1)));
    return {{c.has("all") ? all : c.op(Op::Or, Scalar::Bool, all, c.op(Op::Equal, Scalar::U64, ayes, constant(0))),
             Scalar::Bool}};
}

Results activeLanes(const Computation& c)
{
    return {{votesFor(c, constant(1)), Scalar::U64}};
}

Results electLane(const Computation& c)
{
    const Operand leader
        = lowestLaneOf(c.thread.builder(), c.op(Op::And, Scalar::U64, votesFor(c, constant(1)), c.in(1, Scalar::U32)));
    return {{leader, Scalar::I32}, {c.op(Op::Equal, Scalar::I32, leader, c.thread.lane()), Scalar::Bool}};
}

} // namespace

std::span<const InstructionRow> warpInstructions()
{
    static constexpr std::array table{
        InstructionRow{"shfl", shuffleLanes},
        InstructionRow{"vote", voteAmongLanes},
        InstructionRow{"activemask", activeLanes},
        InstructionRow{"elect", electLane},
    };
    return table;
}

} // namespace coalescope::ptx
