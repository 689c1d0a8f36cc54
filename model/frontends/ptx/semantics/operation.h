#pragma once

#include "model/frontends/ptx/semantics/thread.h"

#include <span>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

/// A value for one of a statement's results.
struct Result {
    Operand value;
    Scalar type = Scalar::I32;
};

/// Empty if they are not computed.
using Results = std::vector<Result>;

/// One instruction on registers, with shorthands for what most of them do.
struct Computation {
    Thread& thread;
    const Statement& statement;
    Scalar type; ///< the last in its opcode

    bool has(std::string_view words) const { return statement.has(words); }
    int bits() const { return 8 * bytesOf(type); }
    /// From 1, after the result.
    Operand in(std::size_t position) const { return in(position, type); }
    Operand in(std::size_t position, Scalar as) const { return thread.read(statement.operand(position), as); }
    Operand op(Op which, Operand a, Operand b = {}) const { return op(which, type, a, b); }
    Operand op(Op which, Scalar as, Operand a, Operand b = {}) const
    {
        return thread.builder().compute(which, as, a, b);
    }
    Operand select(Operand condition, Operand a, Operand b) const { return thread.builder().select(condition, a, b); }
    Operand as(Scalar to, Operand value) const { return op(Op::Reinterpret, to, value); }
    Results give(Operand value) const { return {{value, type}}; }
};

/// Each is a row in a table at the end of one of the files named …instructions.cpp.
struct InstructionRow {
    std::string_view names;
    Results (*compute)(const Computation& c);
};

std::span<const InstructionRow> numberInstructions();
std::span<const InstructionRow> bitInstructions();
std::span<const InstructionRow> warpInstructions();

/// The results of an instruction that touches no memory: one for each of `statement.results()`, and unknown where they
/// are not computed. The caller applies the guard. Throws InputError.
Results computeResults(Thread& thread, const Statement& statement);
/// Whether its results depend on which lanes run it.
bool isCollective(const Statement& statement);

} // namespace coalescope::ptx
