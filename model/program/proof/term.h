#pragma once

// A proof runs a kernel on symbols in place of data. Indices and loop counters are plain numbers, as the launch is
// known, and all that comes out of an array is a term. A computed term is only a hash of how it was made, so a long
// sum takes no memory, and two versions agree on an element if their hashes do. Start at equivalence.h.

#include "model/program/ir/scalar.h"

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace coalescope::proof {

/// What one lane holds in a register, or one cell of memory.
struct Term {
    enum class Kind : std::uint8_t {
        Number,
        Input, ///< bytes of an array as they were at the start; `bits` is their Location
        Computed,
        Unset, ///< shared memory that nothing has written
        Unknown ///< not followed; `bits` is the cause
    };

    std::uint64_t bits = 0;
    std::uint32_t looseHash = 0; ///< of a Computed term, if the order of sums did not matter
    Kind kind = Kind::Number;
    std::uint8_t bytes : 4 = 8; ///< beyond them it is extended, as a register is
    bool isSigned : 1 = false;
    std::uint8_t wholeBytes : 4 = 8; ///< a Computed term may be only `bytes` of these, from `offset` on
    std::uint8_t offset : 3 = 0;

    static Term number(std::int64_t value) { return {static_cast<std::uint64_t>(value)}; }
    static Term unknown(int cause) { return {static_cast<std::uint64_t>(cause), 0, Kind::Unknown}; }

    bool isNumber() const { return kind == Kind::Number; }
    bool isUnknown() const { return kind == Kind::Unknown; }
    bool is(std::int64_t value) const { return isNumber() && bits == static_cast<std::uint64_t>(value); }
    std::int64_t value() const { return static_cast<std::int64_t>(bits); }

    /// Equal for equal terms. That of a sum of integers is the sum of those of its parts.
    std::uint64_t identity() const;
    /// The same for any sum.
    std::uint32_t looseIdentity() const;

    bool operator==(const Term& other) const { return kind == other.kind && identity() == other.identity(); }
};

/// How a Computed term was made.
struct Recipe {
    ir::Op op = ir::Op::Nothing;
    ir::Scalar type = ir::Scalar::I64;
    std::string_view function; ///< of an Apply
    std::vector<Term> operands;
};

/// Makes terms. It sees through copies, casts, packing and unpacking, and through the arms of a branch.
class Terms {
public:
    /// With `keepsRecipes` it remembers all that it makes, up to a limit, so that a difference can be explained.
    explicit Terms(bool keepsRecipes)
        : m_keepsRecipes(keepsRecipes)
    {
    }

    Term compute(ir::Op op, ir::Scalar type, const Term& a, const Term& b);
    /// An atomic's update, whose order among its kind is the hardware's choice.
    Term update(ir::Op op, ir::Scalar type, const Term& old, const Term& operand);
    Term apply(std::string_view function, ir::Scalar type, const Term& a, const Term& b);
    Term select(const Term& condition, const Term& a, const Term& b);
    /// What the value is where the condition holds.
    Term assuming(const Term& condition, const Term& value) const;
    Term both(const Term& a, const Term& b);
    Term either(const Term& a, const Term& b) { return negated(both(negated(a), negated(b))); }
    Term negated(const Term& condition);
    /// Whether a value is other than 0.
    Term truthOf(const Term& value);

    /// The same bits as a value of this type.
    Term as(ir::Scalar type, const Term& value);
    /// Some bytes of a value, which has at least so many.
    Term piece(const Term& value, int offset, int bytes);
    /// Pieces of `bytesEach`, the lowest first, as one value.
    Term joined(std::span<const Term> pieces, int bytesEach);

    /// Null unless it was kept.
    const Recipe* recipeOf(const Term& term) const;
    std::size_t recipes() const { return m_recipes.size(); }

private:
    using Bytes = std::array<Term, 8>;

    Term made(Term term, const Recipe& recipe, bool mustKeep = false);
    Term hashed(const Recipe& recipe, std::uint64_t name, int bytes, bool mustKeep = false);
    Term sum(ir::Scalar type, const Term& a, const Term& b, bool inAnyOrder);
    Bytes bytesOf(const Term& value, int count);
    std::optional<Term> rearranged(ir::Op op, ir::Scalar type, const Term& a, const Term& b);

    bool m_keepsRecipes;
    std::unordered_map<std::uint64_t, Recipe> m_recipes;
};

} // namespace coalescope::proof
