#pragma once

#include "model/program/ir/program.h"

#include <cstdint>
#include <deque>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

namespace coalescope::ir {

/// A set of things that a pointer may point into: arrays by their index, and variables by `~index`. 0 is the empty set.
using Origins = int;

/// For one member of such a set. Members are sorted, so variables come before arrays.
constexpr bool isArrayOrigin(int member)
{
    return member >= 0;
}

constexpr int variableOfOrigin(int member)
{
    return ~member;
}

/// A scalar while the program is being built.
struct Operand {
    Register reg = 0; ///< 0: it is the constant `value`
    Origins origins = 0;
    std::int64_t value = 0;
    Taint taint = 0;

    bool isConstant() const { return reg == 0; }
    bool is(std::int64_t constant) const { return reg == 0 && value == constant; }
};

constexpr Operand constant(std::int64_t value, Taint taint = 0)
{
    return {0, 0, value, taint};
}

/// Writes a program. It folds constants, shares repeated computations and follows the values of variables through
/// the control flow, so that the lowering can ask what a compiler would know.
class Builder {
public:
    /// A point to return to.
    struct Mark {
        std::size_t steps = 0;
        std::size_t changes = 0;
        std::size_t shared = 0;
        int variables = 0;
        std::uint64_t growth = 0;
        std::vector<std::uint8_t> exits;
    };

    explicit Builder(Program& program);
    /// Puts the steps into the program.
    void finish();
    std::size_t size() const { return m_steps.size() + m_cells.size() / 4; }

    // builder.cpp: values
    Operand compute(Op op, Scalar type, Operand a, Operand b = {}, Span span = {});
    Operand convert(Operand value, Scalar from, Scalar to);
    Operand index(Operand base, Operand count, std::int64_t scale);
    Operand select(Operand condition, Operand a, Operand b);
    Operand unknown(int cause, Operand a = {}, Operand b = {});
    /// The element at `position` of random contents. Throws InputError, naming the array.
    Operand random(Operand position, const ArrayContents& contents, const std::string& array);
    /// Whether a generic pointer is one into this space.
    Operand pointsInto(Operand pointer, Space space);
    /// The warning is given only if a lane comes here with the condition true.
    void doubt(Operand condition, Span span, const Diagnostic& warning);
    /// `bytes` is nothing where a tensor map says what moves.
    void bulkCopy(const std::string& label, std::optional<Operand> bytes, Span span);
    /// A Given or Special, which is computed before everything else.
    Operand atStart(Op op, std::int64_t number, Taint taint = 0);
    void changeAtStart(Operand given, std::int64_t number);
    /// Appends a step as it is. `hasResult` gives it a new register.
    Operand emit(ProgramStep step, Operand a = {}, Operand b = {}, Operand c = {}, bool hasResult = false);

    Origins originsOf(int id);
    Origins joined(Origins a, Origins b);
    const std::vector<int>& members(Origins origins) const { return m_origins[origins]; }

    // buildercontrol.cpp: constructs
    int depth() const { return static_cast<int>(m_constructs.size()); }
    /// Whether some lanes of the innermost loop, or of the kernel, may not come here.
    bool isUnderCondition() const;
    bool reachable() const { return m_reachable; }
    /// Returns the construct's depth.
    int open(Op op, Operand condition = {}, Span span = {});
    void otherwise();
    void close();
    void exit(int target);
    void keep(int target, Operand condition, Span span);
    /// Whether all lanes that entered the construct at this depth are still here, or have left for one around it.
    bool areTogether(int target) const;
    /// Whether some lanes, and not all, may have left the construct at this depth.
    bool someLeft(int target) const;
    Mark mark() const;
    void rollBack(const Mark& mark);
    /// The variables older than `mark` that were written since, and whether one came to point somewhere new.
    std::vector<int> writtenSince(const Mark& mark, bool& grew) const;
    /// Whether some of them were written, and those hold nothing but floats.
    bool wroteOnlyFloats(const Mark& mark) const;

    // buildervariables.cpp: per-thread variables
    /// Returns its address. Without leaves, it is not followed. `key` names the declaration.
    Operand declare(const std::vector<Leaf>& leaves, std::int64_t bytes, const void* key, int declaredDepth);
    /// The same for a variable that holds `values` from the start of the kernel.
    Operand declareAtStart(const std::vector<Leaf>& leaves, std::int64_t bytes, const std::vector<Operand>& values);
    /// `fallback` is the result where the address is not in this variable.
    Operand read(int variable, Operand address, Scalar type, Operand fallback);
    void write(int variable, Operand address, Scalar type, Operand value);
    void fill(int variable, Operand value);
    /// Its value is no longer known while building.
    void forget(int variable);
    const void* keyOf(int variable) const { return m_variables[variable].key; }
    /// The variable that was last declared with this key; -1 if none.
    int latest(const void* key) const;

private:
    struct Cell {
        int variable = -1;
        bool isKnown = false;
        Operand known;
        Origins origins = 0;
        std::uint64_t grownAt = 0;
    };

    struct Change {
        Register reg;
        bool isWrite;
        bool wasKnown;
        Operand known;
    };

    struct Variable {
        const std::vector<Leaf>* leaves;
        std::int64_t bytes;
        Register first;
        int depth;
        const void* key;
        int indexed = -1;
    };

    enum Exits : std::uint8_t { AllLeft = 1, SomeLeft = 2 };

    struct Construct {
        Op op;
        std::size_t changes;
        std::size_t shared;
        std::vector<Register> written;
        std::uint8_t exits = 0;
        bool isBranch = false; ///< an If whose condition is not always true
    };

    struct Key {
        Op op;
        Scalar type;
        Register a, b, c;
        std::int64_t number;

        bool operator==(const Key&) const = default;
        std::size_t operator()(const Key& key) const;
    };

    Register newRegister();
    Register registerOf(const Operand& operand);
    Operand shared(ProgramStep step, Operand a, Operand b = {}, Operand c = {});
    void undo(std::size_t changes, std::size_t shared, std::vector<Register>* written);
    void setKnown(Register reg, const Operand* value, bool isWrite);
    Operand readCell(Register reg);
    void writeCell(Register reg, Operand value);
    void notePointee(Register reg, Origins origins);
    int indexed(int variable);
    std::int64_t startOf(int variable) const;
    Operand lost();

    Program& m_program;
    std::vector<ProgramStep> m_start;
    std::vector<ProgramStep> m_steps;
    std::vector<Cell> m_cells; ///< one for each register
    std::vector<Change> m_changes;
    std::vector<Variable> m_variables;
    std::vector<Construct> m_constructs;
    std::unordered_map<std::int64_t, Register> m_constants;
    std::unordered_map<Key, Register, Key> m_computed;
    std::vector<Key> m_computedOrder;
    std::unordered_map<const void*, int> m_latest;
    std::deque<std::vector<int>> m_origins{1};
    std::map<std::vector<int>, Origins> m_originIds;
    std::uint64_t m_growth = 0;
    bool m_reachable = true;
};

} // namespace coalescope::ir
