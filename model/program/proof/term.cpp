#include "model/program/proof/term.h"

#include "model/support/hash.h"

#include <algorithm>
#include <utility>

namespace coalescope::proof {

using ir::Op;
using ir::Scalar;

namespace {

using Kind = Term::Kind;

bool isWhole(const Term& term)
{
    return term.kind == Kind::Computed && term.bytes == term.wholeBytes;
}

/// The lowest bit of a condition's hash says whether it is negated.
bool isCondition(const Term& term)
{
    return term.kind == Kind::Computed && term.wholeBytes == 0;
}

bool commutes(Op op)
{
    return op == Op::Mul || (op >= Op::And && op <= Op::Xor) || op == Op::Min || op == Op::Max || op == Op::Equal
        || op == Op::NotEqual;
}

Term computedTerm(std::uint64_t hash, std::uint32_t loose, int bytes, bool isSigned)
{
    Term term{hash, loose, Kind::Computed};
    term.bytes = term.wholeBytes = static_cast<std::uint8_t>(bytes) & 15;
    term.isSigned = isSigned;
    return term;
}

Term conditionOf(Term term)
{
    term.bits &= ~std::uint64_t{1};
    term.looseHash &= ~1U;
    term.bytes = 1;
    term.wholeBytes = 0;
    term.isSigned = false;
    return term;
}

/// Whether `next` goes on where `first` ends.
bool continues(const Term& first, const Term& next, int distance)
{
    if (first.kind != next.kind)
        return false;
    if (first.kind == Kind::Input)
        return next.bits == first.bits + static_cast<std::uint64_t>(distance);
    return first.kind != Kind::Computed || (next.bits == first.bits && next.offset == first.offset + distance);
}

} // namespace

std::uint64_t Term::identity() const
{
    if (isNumber())
        return bits * goldenRatio;
    return isWhole(*this) ? bits : hashOfAll(bits, kind, bytes, offset);
}

std::uint32_t Term::looseIdentity() const
{
    if (kind != Kind::Computed)
        return static_cast<std::uint32_t>(identity());
    return isWhole(*this) ? looseHash : static_cast<std::uint32_t>(hashOfAll(looseHash, bytes, offset));
}

const Recipe* Terms::recipeOf(const Term& term) const
{
    const auto found = term.kind == Kind::Computed ? m_recipes.find(term.bits) : m_recipes.end();
    return found == m_recipes.end() ? nullptr : &found->second;
}

Term Terms::made(Term term, const Recipe& recipe, bool mustKeep)
{
    constexpr std::size_t mostExplained = 1'000'000;
    if (mustKeep || (m_keepsRecipes && m_recipes.size() < mostExplained))
        m_recipes.try_emplace(term.bits, recipe);
    return term;
}

Term Terms::hashed(const Recipe& recipe, std::uint64_t name, int bytes, bool mustKeep)
{
    std::uint64_t hash = hashOfAll(recipe.op, recipe.type, name);
    std::uint64_t loose = hash;
    for (const Term& operand : recipe.operands) {
        if (operand.isUnknown())
            return operand;
        hash = hashOfAll(hash, operand.identity(), operand.bytes < bytes && operand.isSigned);
        loose = hashOfAll(loose, operand.looseIdentity());
    }
    const Term term = computedTerm(hash, static_cast<std::uint32_t>(loose), bytes, isSigned(recipe.type));
    return made(term, recipe, mustKeep);
}

Term Terms::sum(Scalar type, const Term& a, const Term& b, bool inAnyOrder)
{
    // The sign of a zero is passed over.
    if (a.is(0) || b.is(0))
        return a.is(0) ? b : a;
    const std::uint64_t first = a.identity();
    const std::uint64_t second = b.identity();
    const std::uint64_t hash
        = inAnyOrder ? first + second : hashOfAll(Op::Add, type, std::min(first, second), std::max(first, second));
    const Term term = computedTerm(hash, a.looseIdentity() + b.looseIdentity(), ir::bytesOf(type), isSigned(type));
    return m_keepsRecipes ? made(term, {Op::Add, type, {}, {a, b}}) : term;
}

Term Terms::compute(Op op, Scalar type, const Term& a, const Term& b)
{
    if (a.isNumber() && b.isNumber())
        return Term::number(evaluate(op, type, a.value(), b.value()));
    if (a.isUnknown() || b.isUnknown())
        return a.isUnknown() ? a : b;
    if (op == Op::Reinterpret)
        return as(type, a);
    if (type == Scalar::Bool && op == Op::Xor && b.is(1))
        return negated(a);
    if (const std::optional<Term> moved = rearranged(op, type, a, b))
        return *moved;

    const bool isShift = op == Op::Shl || op == Op::Shr;
    const Term x = op == Op::Convert ? as(static_cast<Scalar>(b.bits), a) : as(type, a);
    const Term y = op == Op::Convert || isShift ? b : as(type, b);
    if (op == Op::Add)
        return sum(type, x, y, !isFloat(type));
    const std::int64_t one = isFloat(type) ? floatBits(type, 1) : 1;
    if (op == Op::Mul && (x.is(one) || y.is(one)))
        return x.is(one) ? y : x;

    const auto hashOf = [&](std::uint64_t first, std::uint64_t second) {
        const bool swaps = commutes(op) && first > second;
        return hashOfAll(op == Op::NotEqual ? Op::Equal : op, type, swaps ? second : first, swaps ? first : second);
    };
    Term term = computedTerm(hashOf(x.identity(), y.identity()),
                             static_cast<std::uint32_t>(hashOf(x.looseIdentity(), y.looseIdentity())),
                             ir::bytesOf(type), isSigned(type));
    if (isComparison(op))
        term = op == Op::NotEqual ? negated(conditionOf(term)) : conditionOf(term);
    return m_keepsRecipes ? made(term, {op, type, {}, {x, y}}) : term;
}

Term Terms::update(Op op, Scalar type, const Term& old, const Term& operand)
{
    if (old.isUnknown() || operand.isUnknown() || (old.isNumber() && operand.isNumber()))
        return compute(op, type, old, operand);
    return sum(type, old, op == Op::Add ? as(type, operand) : hashed({op, type, {}, {operand}}, 0, ir::bytesOf(type)),
               true);
}

Term Terms::apply(std::string_view function, Scalar type, const Term& a, const Term& b)
{
    return hashed({Op::Apply, type, function, {a, b}}, std::hash<std::string_view>()(function), ir::bytesOf(type));
}

Term Terms::truthOf(const Term& value)
{
    if (value.isNumber())
        return Term::number(value.bits != 0);
    return isCondition(value) || value.isUnknown() ? value
                                                   : compute(Op::NotEqual, ir::unsignedOfBytes(value.bytes), value, {});
}

Term Terms::negated(const Term& condition)
{
    Term truth = truthOf(condition);
    if (!truth.isUnknown()) {
        truth.bits ^= 1;
        truth.looseHash ^= truth.isNumber() ? 0U : 1U;
    }
    return truth;
}

Term Terms::both(const Term& a, const Term& b)
{
    if (a.is(0) || b.is(0))
        return {};
    if (a.isNumber() || b.isNumber())
        return a.isNumber() ? b : a;
    if (a.isUnknown() || b.isUnknown())
        return a.isUnknown() ? a : b;
    if (a.bits >> 1 == b.bits >> 1)
        return a.bits == b.bits ? a : Term();
    return conditionOf(compute(Op::And, Scalar::Bool, a, b));
}

Term Terms::assuming(const Term& condition, const Term& value) const
{
    const Recipe* recipe = isWhole(value) && !condition.isNumber() ? recipeOf(value) : nullptr;
    if (!recipe || recipe->op != Op::Select || recipe->operands[0].bits >> 1 != condition.bits >> 1)
        return value;
    return recipe->operands[condition.bits & 1 ? 2 : 1];
}

Term Terms::select(const Term& condition, const Term& a, const Term& b)
{
    const Term truth = truthOf(condition);
    if (truth.isNumber())
        return truth.bits ? a : b;
    if (truth.isUnknown())
        return a == b ? a : truth;
    if (truth.bits & 1)
        return select(negated(truth), b, a);
    const Term then = assuming(truth, a);
    const Term otherwise = assuming(negated(truth), b);
    if (then == otherwise)
        return then;
    // `x && y`, as the front ends write it.
    if (otherwise.is(0) && (isCondition(then) || then.is(1)))
        return both(truth, then);
    if (then.is(1) && isCondition(otherwise))
        return either(truth, otherwise);
    const auto sizeOf = [](const Term& arm) { return arm.isNumber() || arm.isUnknown() ? 0 : int{arm.bytes}; };
    const int bytes = std::max(sizeOf(then), sizeOf(otherwise));
    if (then.isUnknown() || otherwise.isUnknown())
        return then.isUnknown() ? then : otherwise;
    const Term term = computedTerm(
        hashOfAll(Op::Select, truth.bits, then.identity(), otherwise.identity()),
        static_cast<std::uint32_t>(hashOfAll(truth.looseHash, then.looseIdentity(), otherwise.looseIdentity())),
        bytes ? bytes : 8, then.isSigned || otherwise.isSigned);
    return made(term, {Op::Select, Scalar::I64, {}, {truth, then, otherwise}}, true);
}

Term Terms::as(Scalar type, const Term& value)
{
    if (value.isNumber())
        return Term::number(wrap(type, value.value()));
    if (value.isUnknown() || (isCondition(value) && type == Scalar::Bool))
        return value;
    const int bytes = ir::bytesOf(type);
    Term sized = value;
    if (value.bytes > bytes)
        sized = piece(value, 0, bytes);
    else if (value.bytes < bytes && value.isSigned)
        sized = hashed({Op::Convert, ir::unsignedOfBytes(bytes), {}, {value, {}}}, 0, bytes);
    // A narrow value without a sign is the same with zeros above it.
    sized.isSigned = isSigned(type) && sized.bytes == bytes;
    return sized;
}

Term Terms::piece(const Term& value, int offset, int bytes)
{
    if (value.isNumber())
        return Term::number(
            static_cast<std::int64_t>(value.bits >> 8 * offset & ~std::uint64_t{0} >> (64 - 8 * bytes)));
    if (value.isUnknown())
        return value;
    if (offset >= value.bytes)
        return {};
    Term part = value;
    part.isSigned = false;
    bytes = std::min(bytes, value.bytes - offset);
    if (bytes == value.bytes)
        return part;
    if (const Recipe* recipe = isWhole(value) ? recipeOf(value) : nullptr; recipe && recipe->op == Op::Reinterpret)
        return joined(
            std::span(recipe->operands).subspan(static_cast<std::size_t>(offset), static_cast<std::size_t>(bytes)), 1);
    else if (recipe && recipe->op == Op::Select)
        return select(recipe->operands[0], piece(recipe->operands[1], offset, bytes),
                      piece(recipe->operands[2], offset, bytes));
    part.bytes = static_cast<std::uint8_t>(bytes) & 15;
    if (value.kind == Kind::Input)
        part.bits += static_cast<std::uint64_t>(offset);
    else if (value.kind == Kind::Computed)
        part.offset = static_cast<std::uint8_t>(value.offset + offset) & 7;
    return part;
}

Term Terms::joined(std::span<const Term> pieces, int bytesEach)
{
    while (pieces.size() > 1 && pieces.back().is(0))
        pieces = pieces.first(pieces.size() - 1);
    if (pieces.size() == 1)
        return pieces.front();
    const auto count = static_cast<int>(pieces.size());
    Term whole = pieces.front();
    bool isOneRun = true;
    for (int i = 0; i < count; ++i) {
        const Term& next = pieces[static_cast<std::size_t>(i)];
        if (next.isUnknown())
            return next;
        isOneRun &= continues(pieces.front(), next, i * bytesEach) && (next.isNumber() || next.bytes == bytesEach);
        whole.bits |= whole.isNumber() ? next.bits << 8 * i * bytesEach : 0;
    }
    if (isOneRun) {
        whole.bytes = static_cast<std::uint8_t>(whole.isNumber() ? 8 : count * bytesEach) & 15;
        return whole;
    }
    // A Reinterpret's operands are its bytes.
    Recipe packed{Op::Reinterpret};
    for (int byte = 0; byte < count * bytesEach; ++byte)
        packed.operands.push_back(piece(pieces[static_cast<std::size_t>(byte / bytesEach)], byte % bytesEach, 1));
    Term term = hashed(packed, 0, count * bytesEach, true);
    term.isSigned = false;
    return term;
}

Terms::Bytes Terms::bytesOf(const Term& value, int count)
{
    const Term sized = as(ir::unsignedOfBytes(count), value);
    Bytes bytes;
    for (int i = 0; i < count; ++i)
        bytes.at(static_cast<std::size_t>(i)) = piece(sized, i, 1);
    return bytes;
}

/// Shifts and masks of whole bytes only move data, as when halves are packed into a register.
std::optional<Term> Terms::rearranged(Op op, Scalar type, const Term& a, const Term& b)
{
    const int count = ir::bytesOf(type);
    const bool shifts
        = (op == Op::Shl || (op == Op::Shr && !isSigned(type))) && b.isNumber() && b.bits % 8 == 0 && b.bits < 64;
    if (type == Scalar::Bool || isFloat(type) || (!shifts && op != Op::And && op != Op::Or))
        return std::nullopt;
    const Bytes first = bytesOf(a, count);
    const Bytes second = bytesOf(b, count);
    Bytes result;
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
        const std::int64_t neutral = op == Op::And ? 0xFF : 0;
        const std::size_t from = op == Op::Shl ? i - b.bits / 8 : i + b.bits / 8;
        if (shifts)
            result.at(i) = from < first.size() ? first.at(from) : Term();
        else if (first.at(i).is(neutral) || second.at(i).is(neutral))
            result.at(i) = first.at(i).is(neutral) ? second.at(i) : first.at(i);
        else if (op != Op::And || (!first.at(i).is(0) && !second.at(i).is(0)))
            return std::nullopt;
    }
    return as(type, joined(std::span(result).first(static_cast<std::size_t>(count)), 1));
}

} // namespace coalescope::proof
