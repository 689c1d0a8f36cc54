#pragma once

#include "model/frontends/ptx/flow/registeruses.h"
#include "model/frontends/ptx/lower/arrays.h"
#include "model/frontends/ptx/lower/sourcelines.h"
#include "model/frontends/ptx/semantics/operation.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::ptx {

/// A variable of one scalar, for the whole kernel.
struct ScalarVariable {
    ScalarVariable(Builder& builder, Scalar scalar, Operand initial);

    Operand read(Builder& builder) const { return builder.read(index, address, type, {}); }
    void write(Builder& builder, Operand value) const { builder.write(index, address, type, value); }

    Scalar type;
    Operand address;
    int index;
};

/// A thread of a whole kernel. A register that holds a single value is just that value, and any other is a variable of
/// the flat program.
class Registers final : public Thread {
public:
    Registers(const Body& body, const RegisterUses& uses, const Arrays& arrays, const SourceLines& lines,
              const Kernel& kernel, Program& program, Builder& builder);

    Builder& builder() override { return m_builder; }
    Operand lane() override;
    Operand unknownResult(const Statement& statement) override;
    /// Giving contents to `arrays` would make it known.
    Operand unknown(const std::string& what, const std::vector<int>& arrays = {});
    /// "the result of ex2 (line 4)".
    std::string atLine(std::string_view what, const Statement& statement) const;

    /// The lanes where `guard` is false keep what they had.
    void assign(const Statement& statement, const Results& results, Operand guard);
    /// At the start of a loop that assigns it.
    void forget(int reg);
    /// Whether the code took it that a warp has 32 lanes.
    bool usesLanes() const { return m_special.contains("%laneid"); }

private:
    struct Slot {
        std::optional<ScalarVariable> variable;
        std::optional<Operand> value;
    };

    Held lookUp(const Term& term) override;
    std::optional<Operand> special(std::string_view name);

    const Body& m_body;
    const Arrays& m_arrays;
    const SourceLines& m_lines;
    const Kernel& m_kernel;
    Program& m_program;
    Builder& m_builder;
    std::vector<Slot> m_slots;
    Operand m_unset;
    std::map<std::string_view, Operand> m_special;
    std::map<std::string, int> m_causes;
};

} // namespace coalescope::ptx
