#pragma once

#include "model/program/ir/program.h"

namespace coalescope::ir {

/// What a compiler can prove about each register: that it is a constant plus multiples of other registers, and that
/// its low bits are zero. Like a compiler, it takes it that index arithmetic does not overflow, except that an
/// unsigned number may go below 0.
class LinearForms {
public:
    /// Sorted; each register with its factor. A negated register is one that a later subscript has used again.
    using Terms = std::vector<std::pair<Register, std::int64_t>>;

    struct Form {
        Terms terms;
        std::int64_t offset = 0;
    };

    explicit LinearForms(const Program& program);

    const Form& formOf(Register reg) const { return m_forms[reg]; }
    /// A power of two, up to 256, that divides the sum of these terms.
    int alignmentOf(const Terms& terms) const;

private:
    void findZeroBits(const Program& program);
    int zeroBitsOf(const ProgramStep& step) const;
    Form operandOf(const ProgramStep& step, Register reg) const;
    std::optional<Form> combined(const ProgramStep& step) const;

    std::vector<Form> m_forms;
    std::vector<int> m_zeroBits;
    std::vector<bool> m_isUnsigned; ///< it is a coordinate, or was computed in unsigned 32 bits
};

} // namespace coalescope::ir
