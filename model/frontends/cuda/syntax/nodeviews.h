// Each kind of node with its parts by name. A part that is returned as a pointer may be missing in the source.
// The positions here are those that the parser gives to `make`.

#pragma once

#include "model/frontends/cuda/syntax/nodeview.h"
#include "model/text/words.h"

#include <string_view>

namespace coalescope::cuda {

// Expressions

/// `outer::name<arguments>`.
struct NameNode : NodeView<Syntax::Name> {
    using NodeView::NodeView;
    std::string_view name() const { return text(); }
    Nodes templateArguments() const { return partsFrom(0); }
};

/// `-x`, `++x` or `x++`.
struct UnaryNode : NodeView<Syntax::Unary, Syntax::Postfix> {
    using NodeView::NodeView;
    std::string_view op() const { return text(); }
    bool isPostfix() const { return node().is(Syntax::Postfix); }
    const Node& operand() const { return part(0); }
};

struct BinaryNode : NodeView<Syntax::Binary> {
    using NodeView::NodeView;
    std::string_view op() const { return text(); }
    const Node& left() const { return part(0); }
    const Node& right() const { return part(1); }
};

struct AssignNode : NodeView<Syntax::Assign> {
    using NodeView::NodeView;
    /// The `+` of `+=`; empty for a plain assignment.
    std::string_view op() const { return text(); }
    bool isPlain() const { return op().empty(); }
    const Node& target() const { return part(0); }
    const Node& value() const { return part(1); }
};

/// `condition ? then : else`.
struct ConditionalNode : NodeView<Syntax::Conditional> {
    using NodeView::NodeView;
    const Node& condition() const { return part(0); }
    const Node& thenArm() const { return part(1); }
    const Node& elseArm() const { return part(2); }
    const Node& armFor(bool holds) const { return holds ? thenArm() : elseArm(); }
};

struct SubscriptNode : NodeView<Syntax::Subscript> {
    using NodeView::NodeView;
    const Node& array() const { return part(0); }
    const Node& index() const { return part(1); }
};

/// `object.name` or `object->name`.
struct MemberNode : NodeView<Syntax::Member> {
    using NodeView::NodeView;
    bool isArrow() const { return text() == "->"; }
    const Node& object() const { return part(0); }
    NameNode member() const { return NameNode(part(1)); }
};

/// Also `Type{…}`, and a member in a constructor's list.
struct CallNode : NodeView<Syntax::Call> {
    using NodeView::NodeView;
    const Node& callee() const { return part(0); }
    /// The `f` of both `f(x)` and `object.f(x)`.
    const Node& calledName() const
    {
        return callee().is(Syntax::Member) ? MemberNode(callee()).member().node() : callee();
    }
    const Node& argumentList() const { return part(1); }
    Nodes arguments() const { return itemsOf(1); }
};

struct CastNode : NodeView<Syntax::Cast> {
    using NodeView::NodeView;
    const Node& type() const { return part(0); }
    const Node& operand() const { return part(1); }
};

/// `sizeof` or `alignof`.
struct SizeOfNode : NodeView<Syntax::SizeOf> {
    using NodeView::NodeView;
    bool asksAlignment() const { return !text().starts_with("sizeof"); }
    bool countsPack() const { return text() == "sizeof..."; }
    /// A type or an expression.
    const Node& operand() const { return part(0); }
};

struct ListNode : NodeView<Syntax::List> {
    using NodeView::NodeView;
    Nodes items() const { return partsFrom(0); }
};

/// `.field = value`.
struct DesignatedNode : NodeView<Syntax::Designated> {
    using NodeView::NodeView;
    std::string_view field() const { return text(); }
    const Node& value() const { return part(0); }
};

/// `(pattern + ...)`, `(... + pattern)`, or `(first + ... + last)` where one side is the pattern.
struct FoldNode : NodeView<Syntax::Fold> {
    using NodeView::NodeView;
    std::string_view op() const { return text(); }
    const Node* beforeDots() const { return optionalPart(0); }
    const Node* afterDots() const { return optionalPart(1); }
};

/// `kernel<<<grid, block>>>(arguments)`.
struct LaunchNode : NodeView<Syntax::Launch> {
    using NodeView::NodeView;
    const Node& kernel() const { return part(0); }
    const Node* grid() const { return size(0); }
    const Node* block() const { return size(1); }
    const Node* sharedBytes() const { return size(2); }
    Nodes arguments() const { return itemsOf(2); }

private:
    const Node* size(std::size_t index) const { return index < itemsOf(1).size() ? itemsOf(1)[index] : nullptr; }
};

// Types

struct DeclTypeNode : NodeView<Syntax::DeclType> {
    using NodeView::NodeView;
    const Node& expression() const { return part(0); }
};

/// A pointer, a reference or an array.
struct DerivedTypeNode : NodeView<Syntax::PointerType, Syntax::ReferenceType, Syntax::ArrayType> {
    using NodeView::NodeView;
    const Node& inner() const { return part(0); }
    /// Only an array can have one.
    const Node* extent() const { return optionalPart(1); }
};

/// `__attribute__((vector_size(16))) float`, or `ext_vector_type(4)`.
struct VectorTypeNode : NodeView<Syntax::VectorType> {
    using NodeView::NodeView;
    const Node& element() const { return part(0); }
    const Node& size() const { return part(1); }
    bool countsBytes() const { return holdsText(text(), "vector_size"); }
};

// Declarations

/// Also a parameter, a lambda's capture and an enumerator.
struct VariableNode : NodeView<Syntax::Variable> {
    using NodeView::NodeView;
    std::string_view name() const { return text(); }
    /// False for a capture and an enumerator.
    bool hasType() const { return optionalPart(0) != nullptr; }
    const Node& type() const { return part(0); }
    bool isReference() const { return hasType() && type().is(Syntax::ReferenceType); }
    const Node* initializer() const { return optionalPart(1); }
    const Node* alignment() const { return optionalPart(2); }
};

/// `typedef` or `using`.
struct AliasNode : NodeView<Syntax::Alias> {
    using NodeView::NodeView;
    std::string_view name() const { return text(); }
    const Node& type() const { return part(0); }
    const Node* alignment() const { return optionalPart(2); }
};

/// `typename T = float` or `int N = 4`.
struct TemplateParameterNode : NodeView<Syntax::Alias, Syntax::Variable> {
    using NodeView::NodeView;
    std::string_view name() const { return text(); }
    bool isType() const { return node().is(Syntax::Alias); }
    /// The type of a value, or the default of a type.
    const Node* writtenType() const { return optionalPart(0); }
    const Node* defaultArgument() const { return optionalPart(isType() ? 0 : 1); }
};

using TemplateParameters = NodeList<TemplateParameterNode>;

/// Also a class or a union.
struct StructNode : NodeView<Syntax::Struct> {
    using NodeView::NodeView;
    std::string_view name() const { return text(); }
    Nodes members() const { return itemsOf(0); }
    const Node* base() const { return optionalPart(1); }
    const Node* alignment() const { return optionalPart(2); }
    /// Its name with the arguments that it is specialised for.
    const Node* specialisation() const { return optionalPart(3); }
};

struct EnumNode : NodeView<Syntax::Enum> {
    using NodeView::NodeView;
    const Node* underlyingType() const { return optionalPart(0); }
    NodeList<VariableNode> enumerators() const { return NodeList<VariableNode>(partsFrom(1)); }
};

struct FunctionNode : NodeView<Syntax::Function> {
    using NodeView::NodeView;
    std::string_view name() const { return text(); }
    /// A constructor has none.
    const Node* returnType() const { return optionalPart(0); }
    const Node& parameterList() const { return part(1); }
    NodeList<VariableNode> parameters() const { return NodeList<VariableNode>(itemsOf(1)); }
    const Node* body() const { return optionalPart(2); }
    const Node& memberInitializerList() const { return part(3); }
    NodeList<CallNode> memberInitializers() const { return NodeList<CallNode>(itemsOf(3)); }
    /// Its name with the arguments that it is specialised for.
    const Node* specialisation() const { return optionalPart(4); }
};

struct LambdaNode : NodeView<Syntax::Lambda> {
    using NodeView::NodeView;
    FunctionNode function() const { return FunctionNode(part(0)); }
    NodeList<VariableNode> captures() const { return NodeList<VariableNode>(partsFrom(1)); }
};

// Statements

/// Statements in a row, in braces or not. The root of a file is one too.
struct BlockNode : NodeView<Syntax::Block, Syntax::Group> {
    using NodeView::NodeView;
    Nodes statements() const { return partsFrom(0); }
};

struct IfNode : NodeView<Syntax::If> {
    using NodeView::NodeView;
    const Node* initializer() const { return optionalPart(0); }
    const Node& condition() const { return part(1); }
    const Node& thenArm() const { return part(2); }
    const Node* elseArm() const { return optionalPart(3); }
};

/// `for`, `while` or `do`.
struct LoopNode : NodeView<Syntax::For, Syntax::DoWhile> {
    using NodeView::NodeView;
    bool testsFirst() const { return node().is(Syntax::For); }
    const Node* initializer() const { return optionalPart(0); }
    const Node* condition() const { return optionalPart(1); }
    const Node* increment() const { return optionalPart(2); }
    const Node& body() const { return part(3); }
};

struct RangeLoopNode : NodeView<Syntax::RangeFor> {
    using NodeView::NodeView;
    VariableNode variable() const { return VariableNode(part(0)); }
    const Node& range() const { return part(1); }
    const Node& body() const { return part(2); }
};

struct SwitchNode : NodeView<Syntax::Switch> {
    using NodeView::NodeView;
    const Node& value() const { return part(0); }
    BlockNode body() const { return BlockNode(part(1)); }
};

struct CaseNode : NodeView<Syntax::Case> {
    using NodeView::NodeView;
    /// `default` has none.
    const Node* value() const { return optionalPart(0); }
};

struct ReturnNode : NodeView<Syntax::Return> {
    using NodeView::NodeView;
    const Node* value() const { return optionalPart(0); }
};

struct ExpressionStatementNode : NodeView<Syntax::Expression> {
    using NodeView::NodeView;
    const Node& expression() const { return part(0); }
};

/// `"=r"(x)`.
struct AsmOperandNode : NodeView<Syntax::AsmOperand> {
    using NodeView::NodeView;
    std::string_view constraint() const { return text(); }
    const Node& expression() const { return part(0); }
};

struct AsmNode : NodeView<Syntax::Asm> {
    using NodeView::NodeView;
    std::string_view code() const { return text(); }
    NodeList<AsmOperandNode> operands() const { return NodeList<AsmOperandNode>(partsFrom(0)); }
};

struct InvalidNode : NodeView<Syntax::Invalid> {
    using NodeView::NodeView;
    /// Why it could not be read.
    std::string_view cause() const { return text(); }
    /// A Name for each word that it may have declared.
    Nodes possibleNames() const { return partsFrom(0); }
};

// Questions that are asked of nodes of any kind

/// Empty unless it is a Name with `<…>`.
inline Nodes templateArgumentsOf(const Node& node)
{
    return node.is(Syntax::Name) ? NameNode(node).templateArguments() : Nodes();
}

/// Empty unless it is declared as a template.
inline TemplateParameters templateParametersOf(const Node& declaration)
{
    if (declaration.isTemplate())
        return TemplateParameters(ListNode(*declaration.templateHead).items());
    return TemplateParameters();
}

/// A function with a body.
inline bool isFunctionDefinition(const Node& node)
{
    return node.is(Syntax::Function) && FunctionNode(node).body();
}

/// Whether the node is of this kind and has one of these operators.
inline bool isOperator(const Node* node, Syntax kind, std::string_view operators)
{
    return node && node->is(kind) && isOneOf(node->text, operators);
}

/// What an assignment, `++` or `--` changes; null for anything else.
const Node* modifiedBy(const Node& node);
/// The `a` of `a[i][j]`.
const Node& withoutSubscripts(const Node& expression);
/// The `a` of `a[i]` or `a.x`; null for anything else.
const Node* containerOf(const Node& expression);
/// The `p` of `p + i + j`.
const Node& firstTermOf(const Node& sum);
const Node& withoutReference(const Node& type);
/// The statement itself, unless it is a block that holds some.
const Node& lastStatementOf(const Node& statement);
/// The expression of a statement that is nothing else; otherwise null.
const Node* expressionOf(const Node& statement);

} // namespace coalescope::cuda
