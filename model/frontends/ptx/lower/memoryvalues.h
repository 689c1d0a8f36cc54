#pragma once

#include "model/frontends/ptx/lower/registers.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace coalescope::ptx {

/// The values that loads find. They are followed through shared and local memory, and come from an initializer or from
/// the user's contents where the kernel never stores. Any other is unknown.
class MemoryValues {
public:
    /// One scalar in memory.
    struct Cell {
        Operand pointer;
        Scalar type;
        Space space;
        int array; ///< -1 if it can be any of several
    };

    MemoryValues(const Arrays& arrays, const KernelOptions& options, Registers& registers, Program& program);

    Operand load(const Cell& cell, const Statement& statement);
    void store(const Cell& cell, Operand value, ir::Span span);
    /// These bytes get values that are not known.
    void overwrite(const Cell& first, int bytes, Operand why, ir::Span span);
    /// At the start of a loop.
    void forgetLocals();

private:
    struct Frame {
        Operand address;
        int variable = 0;
    };

    Operand givenValue(const Cell& cell, const ArrayContents& contents, Operand unknown);
    Operand initialValue(const Cell& cell, Operand unknown);
    Operand offsetIn(const Cell& cell);
    Operand lookUp(int array, const std::function<std::vector<std::int64_t>()>& values, Operand position,
                   Operand beyond);
    Operand addressInFrame(const Cell& cell);
    int sharedTargetOf(const Cell& cell) const;

    const Arrays& m_arrays;
    const KernelOptions& m_options;
    Registers& m_registers;
    Program& m_program;
    Builder& m_builder;
    std::vector<ir::Leaf> m_localWords;
    std::optional<Frame> m_frame; ///< all of local memory, as one variable
    std::map<int, int> m_tables; ///< by array
};

} // namespace coalescope::ptx
