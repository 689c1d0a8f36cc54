#pragma once

#include "model/frontends/cuda/sema/semafwd.h"

#include <cstdint>

namespace coalescope::cuda {

/// Lays out structs and unions as nvcc does.
class Structs {
public:
    explicit Structs(Semantics& parts);

    /// `around` binds the parameters of a template, whose `arguments` tell its instances apart. Throws InputError.
    const Type* structType(StructNode declaration, const ScopePointer& around, Symbols arguments);

private:
    void layOut(Type& type);
    void addBase(Type& type, const Type& base, const Node& written);
    void addMember(Type& type, const Node& member);
    void checkHeld(const Type& type, const Type& held, const Node& written);
    void addField(Type& type, const Field& field, std::int64_t bytes, int alignment, const Node& written);

    TypeTable& m_types;
    Budget& m_budget;
    Reporter& m_reporter;
    Scopes& m_scopes;
    CodeEvaluator& m_evaluator;
    TypeResolver& m_typeResolver;
};

} // namespace coalescope::cuda
