#include "model/frontends/cuda/lower/inliner.h"

#include "model/frontends/cuda/lower/lowering.h"
#include "model/program/ir/limits.h"

#include <fmt/format.h>

namespace coalescope::cuda {

Inliner::Inliner(Lowering& parts)
    : m_unit(*parts.compilation.unit)
    , m_types(parts.compilation.types)
    , m_builder(parts.builder)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_callStack(parts.callStack)
    , m_typeResolver(parts.typeResolver)
    , m_unknowns(parts.unknowns)
    , m_accesses(parts.accesses)
    , m_places(parts.places)
    , m_expressions(parts.expressions)
    , m_conversions(parts.conversions)
    , m_initializers(parts.initializers)
    , m_statements(parts.statements)
{
}

Value Inliner::inlineCall(const Callee& callee, const Value* object, const Values& arguments, const Node& node)
{
    const FunctionNode function = callee.function;
    const Nesting nesting(m_depth);
    if (m_depth > limits::callDepth)
        m_unit.exceed(node.span,
                      fmt::format("calls are nested deeper than the limit of {}: recursion must end at a constant",
                                  limits::callDepth));
    if (function.has(GlobalSpace))
        m_reporter.fail(node, fmt::format("{} is a kernel, which cannot be called", function.name()));

    const auto inside = m_scopes.enterInside(callee.scope);
    if (object) {
        Value self = m_accesses.asOneObject(*object);
        self.type = m_types.pointerTo(object->type, object->isVolatile);
        self.isLvalue = false;
        m_scopes.bind("this", {self});
    }
    bindParameters(callee, arguments, inside.saved(), node);

    ActiveCall call{&function.node(), m_callStack.pathOf(node)};
    call.returnsReference = function.returnType() && function.returnType()->is(Syntax::ReferenceType);
    call.returnType = declaredReturnType(function);
    call.depth = m_builder.open(Op::Block);
    const auto active = m_callStack.enter(call);
    if (!function.returnType() && object)
        m_initializers.initializeMembers(function, *object);
    m_statements.lower(*function.body());
    const bool returnedTogether = !m_builder.someLeft(call.depth);
    m_builder.close();
    return resultOf(call, returnedTogether, node);
}

void Inliner::bindParameters(const Callee& callee, const Values& arguments, const ScopePointer& caller,
                             const Node& node)
{
    const NodeList<VariableNode> parameters = callee.function.parameters();
    if (arguments.size() < parameters.size() && !callee.defaults)
        m_reporter.fail(callee.function, "a conversion takes no arguments");

    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const bool isGiven = i < arguments.size();
        Value value = isGiven ? arguments[i]
                              : m_expressions.lower(*FunctionNode(*callee.defaults).parameters()[i].initializer());
        if (!value.source)
            value.source = &node;
        if (isGiven && !value.type) {
            // The type is the callee's, while the items of the list are expressions of the caller.
            const Type* type = m_typeResolver.typeOf(parameters[i].type());
            const auto outside = m_scopes.switchTo(caller);
            value = m_conversions.convert(value, type, *value.source);
            value.source = arguments[i].source;
        }
        m_scopes.bind(parameters[i].name(), {passed(parameters[i], value)});
    }
}

Value Inliner::passed(VariableNode parameter, const Value& argument)
{
    const Type* type = m_typeResolver.deducedType(parameter.type(), argument);
    if (parameter.isReference() && argument.isLvalue) {
        if (argument.type->base() == type)
            return m_accesses.asOneObject(m_places.part(argument, type, 0));
        if (argument.type == type || type->isOpaque())
            return m_accesses.asOneObject(argument);
    }
    if (type->isArray())
        type = m_types.pointerTo(type->element, parameter.has(Volatile));
    return m_places.copyOf(m_conversions.convert(argument, type, *argument.source), parameter);
}

/// Null for `auto`, which the first `return` decides.
const Type* Inliner::declaredReturnType(FunctionNode function)
{
    const Node* stem = function.returnType();
    if (!stem)
        return m_types.none();
    while (stem->is(Syntax::ReferenceType) || stem->is(Syntax::PointerType))
        stem = &DerivedTypeNode(*stem).inner();
    return stem->text == "auto" ? nullptr : m_typeResolver.typeOf(*function.returnType());
}

void Inliner::lowerReturn(ReturnNode statement)
{
    ActiveCall& call = m_callStack.current();
    Value value = statement.value() ? m_expressions.lower(*statement.value()) : Value{m_types.none()};
    if (!call.returnType)
        call.returnType = m_typeResolver.deducedType(*FunctionNode(*call.function).returnType(), value);
    if (!call.returnsReference)
        value = m_conversions.convert(value, call.returnType, statement);
    else if (!value.isLvalue)
        m_reporter.fail(statement, "a reference to this cannot be returned");

    if (m_builder.areTogether(call.depth)) {
        call.result = value;
    } else if (!call.returnType->isVoid()) {
        // Lanes return at different places, so they gather their results in a variable.
        const Type* type = call.returnsReference ? m_types.pointerTo(call.returnType) : call.returnType;
        if (!call.slot.type)
            call.slot = m_places.temporary(type, *call.function, call.depth);
        m_places.store(call.slot, call.returnsReference ? Value{type, value.operand} : value);
    }
    m_builder.exit(call.depth);
}

Value Inliner::resultOf(ActiveCall& call, bool returnedTogether, const Node& node)
{
    if (returnedTogether && call.result.type) {
        // An element that an accessor picks out is an access of its own.
        if (!call.result.isStruct())
            call.result.object = 0;
        return call.result;
    }
    if (call.slot.type) {
        const Value gathered = m_places.load(call.slot);
        return call.returnsReference ? m_places.dereference(gathered, node) : gathered;
    }
    if (!call.returnType || call.returnType->isVoid())
        return {m_types.none()};
    return m_places.unknownValue(call.returnType, node,
                                 m_unknowns.because(node, "{}, which returns no value", call.function->text));
}

} // namespace coalescope::cuda
