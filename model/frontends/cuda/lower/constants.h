#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"

#include <cstdint>

namespace coalescope::cuda {

/// Values that must be known while lowering: sizes, template arguments and the like. There is no second evaluator for
/// them. They are lowered as any code is, and the Builder folds them.
class Constants {
public:
    explicit Constants(Lowering& parts);

    /// Whether the code that is being lowered must give a constant. Then `blockDim.x` is one, and long loops unroll.
    bool areWanted() const { return m_wanted; }
    [[nodiscard]] Override<bool> want() { return {m_wanted, true}; }

    /// Throws InputError unless it is one.
    std::int64_t integer(const Node& node);
    /// An integer constant becomes a parameter if it is written as a number, or if the user set it.
    Value adjustable(VariableNode declaration, Value value);
    /// A variable at file scope that has an initializer. Whichever branch first names it, it holds its value from the
    /// start.
    Value global(VariableNode declaration, const Node& name);

private:
    Unit& m_unit;
    Parameters& m_parameters;
    const Mode& m_mode;
    Builder& m_builder;
    Reporter& m_reporter;
    Scopes& m_scopes;
    ParameterValues& m_parameterValues;
    Places& m_places;
    Expressions& m_expressions;
    Variables& m_variables;

    bool m_wanted = false;
};

} // namespace coalescope::cuda
