// Types, values and scopes. They share a header because each holds the others: a struct has a scope of members, a scope
// holds values, and a value has a type.

#pragma once

#include "model/frontends/cuda/syntax/nodeviews.h"
#include "model/frontends/ptx/semantics/fragments.h"
#include "model/memory/request.h"
#include "model/program/ir/builder.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace coalescope::cuda {

struct Type;
struct Scope;
using ScopePointer = std::shared_ptr<Scope>;

struct Field {
    std::string_view name; ///< empty for a base or an unnamed union, whose own fields are visible
    const Type* type = nullptr;
    std::int64_t offset = 0;
    const Node* declaration = nullptr; ///< null for a base, and for the members of a built-in vector

    bool isReference() const { return declaration && VariableNode(*declaration).isReference(); }
    /// The `= 1` of `int x = 1;`.
    const Node* defaultValue() const { return declaration ? VariableNode(*declaration).initializer() : nullptr; }
};

/// An expression's result. A struct or array is always an lvalue, if need be of a temporary.
struct Value {
    const Type* type = nullptr; ///< null for a list in braces, which has yet to meet its type
    Operand operand; ///< the scalar, or the address of an lvalue
    bool isLvalue = false;
    bool isVolatile = false;
    int alignment = 1; ///< going by the types, the address is `skew` above a multiple of this
    int skew = 0;
    const Node* source = nullptr;
    int object = 0; ///< as in AccessNote
    const Node* objectSource = nullptr;

    bool isStruct() const;
    bool isArray() const;
};

using Values = std::vector<Value>;

/// What a name stands for. One of the four is set.
struct Symbol {
    Value value;
    const Type* type = nullptr;
    const Node* typeTemplate = nullptr;
    std::shared_ptr<const std::vector<Symbol>> pack;
};

using Symbols = std::vector<Symbol>;

struct Type {
    enum class Kind : std::uint8_t {
        Void,
        Number,
        Pointer,
        Array,
        Struct,
        Closure, ///< a lambda, or a function used as a value
        Group, ///< a cooperative group
        Opaque ///< from a library, such as a wmma fragment
    };

    static constexpr std::int64_t wholeBlock = 0;
    static constexpr std::int64_t wholeGrid = -1;

    Kind kind = Kind::Void;
    std::string name;
    std::int64_t bytes = 1;
    int alignment = 1;
    Scalar scalar = Scalar::U64;
    bool isSmallFloat = false; ///< such as half: its bits are copied, and never computed
    bool isVector = false; ///< a built-in Struct
    bool isUnion = false;
    bool hasVirtuals = false; ///< it starts with a pointer to its virtual functions, which is no field
    bool pointsToVolatile = false;
    int depth = 0; ///< of the structs and arrays inside it
    const Type* element = nullptr; ///< of a Pointer or an Array
    std::int64_t count = 0; ///< of an Array, -1 if not declared; of a Group or a compiler's vector
    const Type* parent = nullptr; ///< the Group that a tile was cut from, if that is known
    std::int64_t dataBytes = 0; ///< of a Struct, without the padding at its end
    std::vector<Field> fields;
    const Node* declaration = nullptr; ///< of a Struct or a Closure
    ScopePointer scope; ///< the members of a struct or enum, or what a closure sees
    Symbols arguments; ///< of a template
    int promisedAlignment = 0; ///< of a `cuda::aligned_size_t`
    std::optional<ptx::Fragment> fragment;
    bool isMovedGenerically = false; ///< for such a fragment, nvcc does not tell the assembler the memory space
    mutable std::optional<std::vector<Leaf>> knownLeaves;

    bool isVoid() const { return kind == Kind::Void; }
    bool isNumber() const { return kind == Kind::Number; }
    bool isPointer() const { return kind == Kind::Pointer; }
    bool isArray() const { return kind == Kind::Array; }
    bool isStruct() const { return kind == Kind::Struct; }
    bool isClosure() const { return kind == Kind::Closure; }
    bool isGroup() const { return kind == Kind::Group; }
    bool isOpaque() const { return kind == Kind::Opaque; }
    /// As `ext_vector_type` declares it. A number converts to one by filling every element.
    bool isCompilerVector() const { return isStruct() && isVector && count > 0; }
    bool isScalar() const { return isNumber() || isPointer(); }
    bool isInteger() const { return isNumber() && !isFloat(scalar) && !isSmallFloat; }

    /// How far a pointer to it moves in one step.
    std::int64_t stride() const { return std::max<std::int64_t>(bytes, 1); }
    /// The struct that it derives from; null if none.
    const Type* base() const
    {
        return !fields.empty() && !isVector && !fields[0].declaration ? fields[0].type : nullptr;
    }
    /// Its scalars in order; those of the largest member of a union. Empty if there are too many to follow.
    const std::vector<Leaf>& leaves() const;
    std::optional<Field> field(std::string_view wanted) const;
    /// The scalars that `leaves` has, with names such as ".atom[1].x".
    std::vector<std::pair<std::string, Field>> namedLeaves(std::size_t most) const;
};

struct Scope {
    ScopePointer parent;
    std::vector<std::pair<std::string_view, Symbol>> names;
    const Type* owner = nullptr; ///< the struct whose members these are

    /// In this scope alone. The latest of a name hides the others.
    const Symbol* find(std::string_view name) const;
};

inline ScopePointer scopeInside(ScopePointer parent)
{
    return std::make_shared<Scope>(Scope{std::move(parent)});
}

inline bool Value::isStruct() const
{
    return type && type->isStruct();
}

inline bool Value::isArray() const
{
    return type && type->isArray();
}

} // namespace coalescope::cuda
