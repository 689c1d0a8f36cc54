#pragma once

#include "model/frontends/cuda/host/hostlaunch.h"
#include "model/frontends/cuda/lower/lowering.h"

#include <string>

namespace coalescope::cuda {

/// Binds the parameters of a function that nothing in the pass calls: the kernel, or the host function that launches
/// it. Each number becomes a parameter that the user can set, and each pointer an array.
class EntryArguments {
public:
    explicit EntryArguments(Lowering& parts);

    /// `launch` has the values that the source itself gives.
    void bind(FunctionNode function, const HostLaunch& launch);
    /// A fragment declares its arguments as variables without a value.
    void bindOfFragment(VariableNode declaration);

private:
    void bindTemplate(FunctionNode function, const HostLaunch& launch);
    std::optional<Symbol> givenFunctionOrTemplate(TemplateParameterNode parameter);
    Symbol templateArgument(TemplateParameterNode parameter, const Symbol& known);
    Value argument(VariableNode declaration, const Type* type, const Value* passed);
    Operand pointer(const std::string& name, const Type* type, VariableNode declaration, const Value* passed);
    Operand number(const std::string& name, const Type* type, VariableNode declaration, const Value* passed);

    Unit& m_unit;
    Globals& m_globals;
    TypeTable& m_types;
    Parameters& m_parameters;
    const Mode& m_mode;
    Builder& m_builder;
    Reporter& m_reporter;
    Scopes& m_scopes;
    CallStack& m_callStack;
    ParameterValues& m_parameterValues;
    TypeResolver& m_typeResolver;
    Templates& m_templates;
    Unknowns& m_unknowns;
    Arrays& m_arrays;
    Places& m_places;
    Dataflow& m_dataflow;
    Expressions& m_expressions;
};

} // namespace coalescope::cuda
