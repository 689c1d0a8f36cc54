// The syntax tree. Every node has the same type, so that one `walk` serves all. Only the parser knows which child is
// which: everyone else reads a node through its view in nodeviews.h.

#pragma once

#include "model/frontends/cuda/syntax/token.h"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

enum class Syntax : std::uint8_t {
    // Expressions
    Number,
    Character,
    String,
    Name, ///< of a value or a type
    Unary,
    Postfix,
    Binary,
    Assign,
    Conditional,
    Subscript,
    Call,
    Member,
    Cast,
    SizeOf,
    List, ///< in round or curly brackets
    Designated,
    Lambda,
    Fold,
    Launch,

    // Types, besides Name, Struct and Enum
    DeclType,
    PointerType,
    ReferenceType,
    ArrayType,
    VectorType, ///< as GCC and Clang declare one

    // Statements
    Block,
    Group, ///< statements that open no scope
    If,
    For, ///< `while` too
    DoWhile,
    RangeFor,
    Switch,
    Case,
    Break,
    Continue,
    Return,
    Expression,
    Asm,
    AsmOperand,

    Invalid, ///< a statement or declaration that could not be read

    // Declarations
    Variable,
    Alias, ///< also a template's type parameter
    Struct,
    Enum,
    Function,
};

enum Flag : std::uint32_t {
    FromMacro = 1 << 0, ///< its first or last token came out of a macro's body
    InMacroArgument = 1 << 1,
    Templated = 1 << 2, ///< a Name with `<…>`
    Rooted = 1 << 3, ///< a Name after a leading `::`
    Const = 1 << 4,
    Constexpr = 1 << 5,
    Volatile = 1 << 6, ///< on a PointerType, it is the pointee that is volatile
    Restrict = 1 << 7,
    Static = 1 << 8,
    Extern = 1 << 9, ///< also a struct template that is declared and not defined
    Typedef = 1 << 10,
    GlobalSpace = 1 << 11, ///< `__global__`
    DeviceSpace = 1 << 12,
    SharedSpace = 1 << 13,
    ConstantSpace = 1 << 14,
    Union = 1 << 15,
    Packed = 1 << 16,
    ByReference = 1 << 17, ///< a capture, or a Lambda's default
    BitField = 1 << 18,
    Scoped = 1 << 19, ///< `enum class`
    Explicit = 1 << 20,
    Virtual = 1 << 21,
    Pack = 1 << 22, ///< a template parameter that takes the remaining arguments

    InDeviceMemory = SharedSpace | ConstantSpace | DeviceSpace,
};

/// The Name of every pointer to a function. A variable of this type takes on that of the function it is given.
constexpr std::string_view functionPointerName = "a function pointer";

struct Node {
    Syntax kind = Syntax::Invalid;
    std::uint16_t unroll = 0;
    std::uint32_t flags = 0;
    Span span;
    std::string_view text; ///< a name, a literal or an operator
    Taint taint = 0;
    std::vector<const Node*> children; ///< a part that the source leaves out is null
    const Node* qualifier = nullptr; ///< the Name before `::`
    const Node* templateHead = nullptr; ///< the List after `template`
    std::string_view nameSpace; ///< those around it, as in "outer::inner::"

    bool has(std::uint32_t any) const { return (flags & any) != 0; }
    bool is(Syntax other) const { return kind == other; }
    bool isStatement() const { return kind >= Syntax::Block && kind < Syntax::Invalid; }
    bool isDeclaration() const { return kind >= Syntax::Variable; }
    bool isTypeDeclaration() const { return is(Syntax::Alias) || is(Syntax::Struct) || is(Syntax::Enum); }
    bool isLoop() const { return is(Syntax::For) || is(Syntax::DoWhile) || is(Syntax::RangeFor); }
    bool isTemplate() const { return templateHead != nullptr; }
};

using Nodes = std::span<const Node* const>;

/// Calls `visit` for each node directly below this one.
template <typename Visit>
void forEachPart(const Node& node, Visit visit)
{
    for (const Node* child : node.children) {
        if (child)
            visit(*child);
    }
}

/// Calls `visit` for a node and all below it, in the order of the source. It does not recurse, so any depth is safe.
template <typename Visit>
void walk(const Node& root, Visit visit)
{
    for (std::vector<const Node*> pending{&root}; !pending.empty();) {
        const Node* node = pending.back();
        pending.pop_back();
        if (!node)
            continue;
        visit(*node);
        pending.insert(pending.end(), node->children.rbegin(), node->children.rend());
    }
}

/// Whether `test` holds for a node or any below it.
template <typename Test>
bool hasPart(const Node& root, Test test)
{
    bool found = false;
    walk(root, [&](const Node& part) { found = found || test(part); });
    return found;
}

} // namespace coalescope::cuda
