#include "model/frontends/cuda/lower/calls.h"

#include "model/frontends/cuda/lower/lowering.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

Calls::Calls(Lowering& parts)
    : m_types(parts.compilation.types)
    , m_mode(parts.mode)
    , m_builder(parts.builder)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_globals(parts.globals)
    , m_effects(parts.effects)
    , m_names(parts.names)
    , m_typeResolver(parts.typeResolver)
    , m_templates(parts.templates)
    , m_overloads(parts.overloads)
    , m_unknowns(parts.unknowns)
    , m_arrays(parts.arrays)
    , m_accesses(parts.accesses)
    , m_places(parts.places)
    , m_dataflow(parts.dataflow)
    , m_host(parts.host)
    , m_library(*parts.library)
    , m_expressions(parts.expressions)
    , m_initializers(parts.initializers)
    , m_inliner(parts.inliner)
{
}

Value Calls::call(CallNode node)
{
    const Node& callee = node.callee();
    if (const auto member = as<MemberNode>(callee))
        return callMember(node, *member);
    if (const Type* type = m_typeResolver.tryType(callee))
        return m_initializers.construct(type, m_expressions.lowerAll(node.arguments()), node);

    const Values arguments = m_expressions.lowerAll(node.arguments());
    if (!callee.is(Syntax::Name) || m_names.lookUp(callee))
        return callObject(node, arguments);
    return callFunction(node, arguments);
}

Value Calls::callMember(CallNode node, MemberNode callee)
{
    const Value object = m_expressions.objectOf(callee);
    const std::string_view name = callee.member().name();
    Values arguments = m_expressions.lowerAll(node.arguments());

    if (const auto field = object.type->field(name)) {
        if (const auto result = callMethod(m_places.field(object, *field, callee), "operator()", {}, arguments, node))
            return *result;
    } else if (object.isStruct() && !object.type->isVector) {
        if (const auto result = callMethod(object, name, m_templates.argumentsOf(callee.member()), arguments, node))
            return *result;
        m_reporter.fail(callee.member(),
                        fmt::format("{} has no member function {} for these arguments", object.type->name, name));
    }

    arguments.insert(arguments.begin(), object);
    if (const auto result = m_library.callMethod(node, arguments))
        return *result;
    return unknownCall(name, arguments, node);
}

/// A lambda, a functor or a pointer to a function.
Value Calls::callObject(CallNode node, const Values& arguments)
{
    const Value object = m_expressions.lower(node.callee());
    if (object.type) {
        if (const auto result = callMethod(object, "operator()", {}, arguments, node))
            return *result;
        if (object.type->isOpaque())
            return unknownCall(object.type->name, arguments, node);
    }
    m_reporter.fail(node.callee(),
                    fmt::format("{} cannot be called with these arguments", m_reporter.label(node.callee())));
}

/// The struct whose member function a name without an object means; null if none.
const Type* Calls::ownerOf(const Node& function)
{
    if (function.qualifier)
        return m_typeResolver.tryType(*function.qualifier);
    for (const Scope* scope = m_scopes.current().get(); scope; scope = scope->parent.get()) {
        for (const Type* type = scope->owner; type; type = type->base()) {
            if (!m_globals.methods(*type, function.text).empty())
                return scope->owner;
        }
    }
    return nullptr;
}

Value Calls::callFunction(CallNode node, const Values& arguments)
{
    const Node& name = node.callee();
    if (const Type* owner = ownerOf(name)) {
        const Symbol* self = m_scopes.local("this");
        const Value object = self ? m_places.dereference(self->value, name) : Value{owner};
        if (const auto result = callMethod(object, name.text, m_templates.argumentsOf(name), arguments, node))
            return *result;
    }

    const std::vector<const Node*> functions = m_globals.functionsFor(name, arguments);
    if (!functions.empty()) {
        if (const auto chosen = m_overloads.choose(functions, nullptr, m_templates.argumentsOf(name), arguments))
            return m_inliner.inlineCall(*chosen, nullptr, arguments, node);
    }
    // No function of the library takes a list in braces.
    if (std::all_of(arguments.begin(), arguments.end(), [](const Value& value) { return value.type; })) {
        if (const auto result = m_library.callFunction(node, arguments))
            return *result;
    }

    for (const Node* function : functions) {
        if (const auto unread = as<InvalidNode>(function))
            m_reporter.failAsUnread(*unread);
        if (isFunctionDefinition(*function))
            m_reporter.fail(name, fmt::format("no function {} takes these arguments", name.text));
    }
    return unknownCall(name.text, arguments, node);
}

std::optional<Value> Calls::callMethod(const Value& object, std::string_view name, const Symbols& given,
                                       const Values& arguments, const Node& node)
{
    const Type& type = *object.type;
    std::vector<const Node*> functions = m_globals.methods(type, name);
    // An operator that is marked static is a friend, and takes the object as an argument.
    if (name.starts_with("operator") && type.isStruct())
        std::erase_if(functions, [](const Node* function) { return function->has(Static); });
    if (const auto callee = m_overloads.choose(functions, type.scope, given, arguments)) {
        doubtVirtualCall(object, name, node);
        return m_inliner.inlineCall(*callee, type.isStruct() && object.isLvalue ? &object : nullptr, arguments, node);
    }

    // Assignment is not inherited.
    if (!type.base() || name == "operator=")
        return std::nullopt;
    return callMethod(m_places.part(object, type.base(), 0), name, given, arguments, node);
}

/// The function of the object's own type is right only for a variable that can be of no other type.
void Calls::doubtVirtualCall(const Value& object, std::string_view name, const Node& node)
{
    bool isVirtual = false;
    for (const Type* type = object.type; type && type->hasVirtuals; type = type->base()) {
        const Nodes members = StructNode(*type->declaration).members();
        for (const Node* member : members)
            isVirtual |= member->has(Virtual) && member->text == name;
        m_budget.charge(members.size() / 16);
    }
    if (!isVirtual)
        return;

    bool mayBeDerived = m_places.isInMemory(object);
    for (const auto& [key, type] : m_types.declared())
        mayBeDerived |= type && type->base() == object.type;
    m_budget.charge(m_types.declared().size() / 4);
    if (mayBeDerived)
        m_reporter.guess(node,
                         fmt::format("{} is virtual: that of {} is taken, and the loads that find it are not counted",
                                     name, object.type->name),
                         Diagnostic::Kind::NotCounted);
}

/// A closure is a scope. It holds copies of what is captured by value, and finds the rest in the scope around it.
Value Calls::lambda(LambdaNode node)
{
    const ScopePointer captured = scopeInside(m_scopes.current());
    const auto captureCopy = [&](const Node& name, const Value& value) {
        captured->names.emplace_back(name.text,
                                     Symbol{value.isArray() ? value : m_places.copyOf(m_places.load(value), name)});
    };

    std::map<std::string_view, bool> isByReference;
    for (const VariableNode capture : node.captures()) {
        isByReference[capture.name()] = capture.has(ByReference);
        if (!capture.initializer())
            continue;
        const Value value = m_expressions.lower(*capture.initializer());
        if (capture.has(ByReference))
            captured->names.emplace_back(capture.name(), Symbol{value});
        else
            captureCopy(capture, value);
    }

    walk(*node.function().body(), [&](const Node& name) {
        m_budget.spend(name);
        if (!name.is(Syntax::Name) || captured->find(name.text))
            return;
        const bool refers = isByReference.try_emplace(name.text, node.has(ByReference)).first->second;
        const Symbol* symbol = refers ? nullptr : m_scopes.local(name.text);
        if (symbol && symbol->value.isLvalue && !m_places.isInMemory(symbol->value))
            captureCopy(name, symbol->value);
    });
    return {m_types.add(
        {.kind = Type::Kind::Closure, .name = "lambda", .declaration = &node.function().node(), .scope = captured})};
}

Value Calls::unknownCall(std::string_view name, const Values& arguments, const Node& node)
{
    const auto call = as<CallNode>(node);
    if (m_mode == Mode::Pattern)
        m_reporter.fail(call ? call->callee() : node, fmt::format("{} is not a function that can be used here", name));
    if (m_host && isOneOf(name, "raw_pointer_cast device_pointer_cast get") && arguments.size() == 1
        && m_host->isAdvanced(arguments.front()))
        return m_places.load(arguments.front());

    const bool onlyReads = isOneOf(name, "printf assert __builtin_assume __builtin_prefetch");
    const int cause = m_unknowns.cause(node, "the result of {}", name);
    Operand why = m_builder.unknown(cause);
    bool reachesMemory = false;
    Values numbers;
    for (const Value& value : arguments) {
        if (!value.type || value.type->isVoid())
            continue;
        // A library takes its objects by reference.
        const bool isObject = value.isLvalue && !value.type->isScalar() && !value.type->isVector && !value.isArray();
        const Value argument = isObject ? Value{m_types.pointerTo(value.type), value.operand} : m_places.load(value);
        if (!argument.type->isPointer()) {
            why = m_builder.unknown(cause, m_places.sampleOf(argument), why);
            numbers.push_back(argument);
        } else if (!onlyReads && !argument.operand.is(0)) {
            reachesMemory |= m_places.isInMemory(argument);
            giveAway(argument, why, name);
        }
    }
    if (m_host && call)
        forgetArguments(*call, arguments);

    const bool staysInRegisters
        = isOneOf(name, "fill_fragment mma_sync plus less greater real imag max min lowest infinity epsilon quiet_NaN")
        || (name.starts_with("__") && !holdsText(name, "shfl"));
    if (reachesMemory || !(onlyReads || staysInRegisters))
        m_reporter.warn(Diagnostic::Kind::NotCounted, node,
                        fmt::format("{} is not modelled, so {} memory accesses are not counted", name,
                                    reachesMemory ? "its" : "any"),
                        name);
    const Type* result = m_types.opaque(fmt::format("the result of {}", name));
    // Such as `__float2half`. One that ends in `_sync` asks the other lanes too.
    const bool isPure
        = name.starts_with("__") && !name.ends_with("_sync") && !numbers.empty() && numbers.size() == arguments.size();
    if (const auto kept = isPure ? m_dataflow.resultOf(name, numbers, result, node) : std::nullopt)
        return *kept;
    why.origins = 0;
    return {result, why};
}

/// An unknown function may write through a pointer that it is given.
void Calls::giveAway(const Value& pointer, Operand why, std::string_view function)
{
    m_places.clobber(pointer.operand, why);
    if (holdsText(function, "load"))
        return;
    for (int origin : m_builder.members(pointer.operand.origins)) {
        if (isArrayOrigin(origin) && !m_arrays[origin].firstStore)
            m_arrays[origin].firstStore = m_accesses.count();
    }
}

/// In host code it may also take a variable by reference.
void Calls::forgetArguments(CallNode node, const Values& arguments)
{
    const Nodes written = node.arguments();
    if (arguments.size() < written.size())
        return;
    // The object of a member function comes before the arguments.
    const std::size_t first = arguments.size() - written.size();
    for (std::size_t i = 0; i < written.size(); ++i) {
        const Value& argument = arguments[first + i];
        if (argument.isLvalue && argument.source == written[i] && m_effects.mayChangeArgument(node, i))
            m_host->forget(argument);
    }
}

} // namespace coalescope::cuda
