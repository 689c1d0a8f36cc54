#pragma once

#include "model/frontends/cuda/context/type.h"
#include "model/frontends/cuda/storage/storagefwd.h"
#include "model/program/ir/builder.h"

#include <optional>
#include <string>
#include <string_view>

namespace coalescope::cuda {

/// For a proof, the program must compute what the kernel stores, and not only where. This adds the steps for that. For
/// any other use it adds nothing, and each function that gives a value gives nothing.
class Dataflow {
public:
    explicit Dataflow(Storage& parts);

    bool isKept() const;

    /// `otherwise` is the value where the address is that of a per-thread variable.
    std::optional<Operand> read(Operand address, Scalar type, Operand otherwise, Span span);
    void write(Operand address, Scalar type, Operand value, Span span);
    /// An atomic that combines its operand with memory.
    void update(Op op, Operand address, Scalar type, Operand value, Span span);

    /// The result of a function that is not computed, and that depends on nothing but these rvalues.
    std::optional<Value> resultOf(std::string_view function, const Values& arguments, const Type* type,
                                  const Node& node);
    Operand apply(std::string_view function, Scalar type, Operand a, Operand b = {});
    /// An argument of the kernel that stands for any value.
    std::optional<Operand> symbolFor(const std::string& name, Scalar type);

private:
    Compilation& m_compilation;
    const Mode& m_mode;
    Program& m_program;
    Builder& m_builder;
    Places& m_places;
};

} // namespace coalescope::cuda
