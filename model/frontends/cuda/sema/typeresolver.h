#pragma once

#include "model/frontends/cuda/sema/semafwd.h"

#include <string_view>

namespace coalescope::cuda {

/// Turns the syntax of a type into a Type. Everything here throws InputError.
class TypeResolver {
public:
    explicit TypeResolver(Semantics& parts);

    /// Null if the node is an expression or an undeclared name.
    const Type* tryType(const Node& node);
    /// An undeclared name is taken to be a type from a header.
    const Type* typeOf(const Node& node);
    /// The type that a declaration, with or without `auto`, gives this value.
    const Type* deducedType(const Node& written, const Value& initial);
    /// A template's type parameter, or a type that some header defines: the user can set it. `known` may be null.
    const Type* parameterType(std::string_view name, const Type* known, const Node& where);

    /// What an alias, a struct or an enum declares.
    const Type* declaredType(const Node& declaration);
    /// Puts the name of a type or a template into the current scope. Other nodes are passed over.
    void declare(const Node& node);

    /// The greater of `natural` and what is `written`, if anything is.
    int alignmentOf(const Node* written, int natural);
    /// Refuses to make a type that holds `part`, if that is nested too deeply.
    void checkDepth(const Type& part, const Node& node) const;

private:
    const Type* namedType(const Node& name);
    const Type* libraryType(const Node& name);
    const Type* fragmentType(Nodes arguments);
    const Type* arrayType(DerivedTypeNode array);
    const Type* vectorType(VectorTypeNode vector);
    const Type* enumType(EnumNode declaration);

    Unit& m_unit;
    TypeTable& m_types;
    Parameters& m_parameters;
    const Mode& m_mode;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    ParameterValues& m_parameterValues;
    CodeEvaluator& m_evaluator;
    Globals& m_globals;
    Names& m_names;
    Structs& m_structs;
    Templates& m_templates;
};

} // namespace coalescope::cuda
