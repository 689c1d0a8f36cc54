#pragma once

#include "model/frontends/cuda/sema/semafwd.h"

#include <optional>
#include <vector>

namespace coalescope::cuda {

/// A function with its template parameters bound.
struct Callee {
    FunctionNode function;
    ScopePointer scope;
    const Node* defaults = nullptr; ///< the declaration that has its default arguments
    int score = 0;
    int specificity = 0; ///< decides between equal scores
};

/// Chooses among functions of one name, and among a struct's conversions. It is simpler than the rules of C++: each
/// argument gets a score, and the highest sum wins. A tie that could matter is reported as a guess.
class Overloads {
public:
    explicit Overloads(Semantics& parts);

    /// `around` is the scope that the functions see, and `given` what the call has in `<…>`.
    std::optional<Callee> choose(const std::vector<const Node*>& functions, const ScopePointer& around,
                                 const Symbols& given, const Values& arguments);
    /// The conversion that best gives `to`, which is null for an operand of arithmetic. Nothing if there is none, or if
    /// a constructor of `to` is the better way.
    std::optional<Callee> chooseConversion(const Value& object, const Type* to, bool isExplicit);

    /// Whether two pieces of code are the same but for words such as `const`.
    bool readAlike(const Node& a, const Node& b) const;

private:
    /// How well an argument suits a parameter.
    enum Fit : int { NoFit, UnusualConversion, Conversion, SameKindOfNumber, Promotion, ExactFit };

    Fit fit(const Type& wanted, const Value& argument) const;
    const Node* declarationWithDefaults(FunctionNode function, const std::vector<const Node*>& functions,
                                        std::size_t arguments) const;
    bool deduceParameters(FunctionNode function, const Symbols& given, const Values& arguments,
                          const ScopePointer& scope);
    std::optional<Callee> candidate(FunctionNode function, const std::vector<const Node*>& functions,
                                    const ScopePointer& around, const Symbols& given, const Values& arguments);
    bool isDisabled(FunctionNode function);
    bool doAlike(FunctionNode a, FunctionNode b) const;
    std::optional<Callee> bestOf(const std::vector<Callee>& candidates);
    Callee specialised(const Callee& general, const std::vector<const Node*>& functions, const ScopePointer& around);

    TypeTable& m_types;
    const Mode& m_mode;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    ParameterValues& m_parameterValues;
    Globals& m_globals;
    TypeResolver& m_typeResolver;
    Templates& m_templates;
};

} // namespace coalescope::cuda
