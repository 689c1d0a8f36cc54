#pragma once

#include "model/frontends/cuda/sema/semafwd.h"

#include <optional>

namespace coalescope::cuda {

/// Template arguments: given, deduced and by default. An instance is never copied out of its template. It is the
/// template's own syntax, read in a scope that binds the parameters.
class Templates {
public:
    explicit Templates(Semantics& parts);

    Symbol argument(const Node& node);
    /// Those in the `<…>` of a name.
    Symbols argumentsOf(const Node& name);

    void bindGiven(TemplateParameters parameters, const Symbols& arguments, Scope& scope);
    /// False if a parameter is left without a value.
    bool bindDefaults(TemplateParameters parameters, const ScopePointer& scope);
    /// Binds the `parameters` that `pattern` names and `scope` lacks. False if `actual` cannot have that form.
    bool deduce(const Node& pattern, const Symbol& actual, TemplateParameters parameters, Scope& scope);

    /// Whether a struct or function that is specialised for the arguments of `specialisation` is the one for
    /// `arguments`. Binds its own parameters in `scope`.
    bool matches(const Node& declaration, const Node& specialisation, const Symbols& arguments,
                 const ScopePointer& scope);
    /// The type that `name` means, where `declaration` is a struct or alias template.
    const Type* instantiate(const Node& declaration, const Node& name);

    /// False for an `enable_if` whose condition is false, and nothing where that cannot be worked out.
    std::optional<bool> isEnabled(const Node& type);
    /// The parts of the patterns, less the template parameters among them. A special case of them always has more.
    int specificity(Nodes patterns, TemplateParameters parameters) const;

private:
    Symbols completed(TemplateParameters parameters, const Symbols& given, const ScopePointer& scope);
    const Type* bestInstance(StructNode primary, ScopePointer scope, Symbols arguments, const Node& name);

    TypeTable& m_types;
    Parameters& m_parameters;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    ParameterValues& m_parameterValues;
    CodeEvaluator& m_evaluator;
    Globals& m_globals;
    Names& m_names;
    TypeResolver& m_typeResolver;
    Structs& m_structs;
};

} // namespace coalescope::cuda
