#include "model/frontends/cuda/syntax/nodeviews.h"

namespace coalescope::cuda {

const Node* modifiedBy(const Node& node)
{
    if (const auto assignment = as<AssignNode>(node))
        return &assignment->target();
    const auto unary = as<UnaryNode>(node);
    return unary && isOneOf(unary->op(), "++ --") ? &unary->operand() : nullptr;
}

const Node& withoutSubscripts(const Node& expression)
{
    const Node* node = &expression;
    while (const auto subscript = as<SubscriptNode>(node))
        node = &subscript->array();
    return *node;
}

const Node* containerOf(const Node& expression)
{
    if (const auto subscript = as<SubscriptNode>(expression))
        return &subscript->array();
    if (const auto member = as<MemberNode>(expression))
        return &member->object();
    return nullptr;
}

const Node& firstTermOf(const Node& sum)
{
    const Node* term = &sum;
    while (isOperator(term, Syntax::Binary, "+"))
        term = &BinaryNode(*term).left();
    return *term;
}

const Node& withoutReference(const Node& type)
{
    return type.is(Syntax::ReferenceType) ? DerivedTypeNode(type).inner() : type;
}

const Node& lastStatementOf(const Node& statement)
{
    const Node* last = &statement;
    while (BlockNode::fits(*last) && !BlockNode(*last).statements().empty())
        last = BlockNode(*last).statements().back();
    return *last;
}

const Node* expressionOf(const Node& statement)
{
    if (statement.is(Syntax::Expression))
        return &ExpressionStatementNode(statement).expression();
    return nullptr;
}

} // namespace coalescope::cuda
