#pragma once

#include "model/frontends/cuda/lower/lowerfwd.h"

#include <string_view>
#include <unordered_map>
#include <vector>

namespace coalescope::cuda {

/// The value of a name in an expression. A fragment uses names that nothing declares: each becomes a variable, a
/// parameter or an array, going by how it is used and what it is called.
class Identifiers {
public:
    explicit Identifiers(Lowering& parts);

    Value valueOf(const Node& name);
    bool isUndeclared(const Node& node);

    /// For an undeclared name that is read. It starts as a parameter.
    Value freeParameter(const Node& name);
    /// For one that is first assigned a value of this type.
    Value freeVariable(const Node& name, const Type* type);
    /// For one that is used with `rank` subscripts.
    void assumeArray(const Node& name, int rank);

private:
    Value variableTemplate(VariableNode declaration, const Node& name);
    std::optional<Value> givenExpression(const Node& name);
    const Value* knownFreeName(const Node& name) const;
    Value remember(const Node& name, const Type* type, const std::vector<Operand>& initial);
    const Type* guessedElement(const Node& name);

    Unit& m_unit;
    TypeTable& m_types;
    Parameters& m_parameters;
    const Mode& m_mode;
    Builder& m_builder;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    ParameterValues& m_parameterValues;
    Globals& m_globals;
    Names& m_names;
    Templates& m_templates;
    Unknowns& m_unknowns;
    Arrays& m_arrays;
    Library& m_library;
    Expressions& m_expressions;
    Constants& m_constants;
    Variables& m_variables;

    std::unordered_map<std::string_view, Value> m_freeNames;
};

} // namespace coalescope::cuda
