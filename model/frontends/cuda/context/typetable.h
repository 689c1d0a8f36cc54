#pragma once

#include "model/frontends/cuda/context/type.h"

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace coalescope::cuda {

/// Owns the types of one compilation. Equal types are one object, so types are compared by address.
class TypeTable {
public:
    /// A struct or enum by its declaration, the scope around it and its template arguments.
    using DeclaredTypes = std::map<std::tuple<const Node*, const Scope*, std::string>, const Type*>;

    /// HIP aligns a vector of four 8-byte numbers to all its 32 bytes.
    explicit TypeTable(bool isHip);

    const Type* none() const { return m_void; }
    const Type* of(Scalar scalar) const { return m_scalars[static_cast<std::size_t>(scalar)]; }
    Value number(Scalar scalar, Operand operand) const { return {of(scalar), operand}; }
    /// The result of C's usual arithmetic conversions.
    const Type* common(const Type* a, const Type* b) const;
    const Type* promoted(const Type* type) const { return common(type, type); }

    /// Null if there is no such scalar or vector type.
    const Type* builtIn(std::string_view name);
    const Type* pointerTo(const Type* element, bool isVolatile = false);
    const Type* arrayOf(const Type* element, std::int64_t count);
    /// As `ext_vector_type` declares it. Throws InputError.
    const Type* vectorOf(const Type* element, std::int64_t count);
    const Type* group(std::int64_t threads, const Type* parent = nullptr);
    const Type* opaque(std::string_view name);
    const Type* alignedSize(int alignment);
    const Type* fragment(const ptx::Fragment& fragment, bool isMovedGenerically);
    /// A type that equals no other.
    Type* add(Type type) { return &m_all.emplace_back(std::move(type)); }

    DeclaredTypes& declared() { return m_declared; }

private:
    const Type* makeBuiltIn(std::string_view name);

    bool m_isHip;
    std::deque<Type> m_all;
    const Type* m_void;
    std::vector<const Type*> m_scalars;
    std::map<std::string, const Type*, std::less<>> m_named;
    std::map<std::tuple<Type::Kind, const Type*, std::int64_t>, const Type*> m_derived;
    DeclaredTypes m_declared;
    std::set<std::string> m_fieldNames; ///< of long vectors
};

} // namespace coalescope::cuda
