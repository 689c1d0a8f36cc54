#include "model/frontends/cuda/sema/structs.h"

#include "model/frontends/cuda/sema/semantics.h"
#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

namespace coalescope::cuda {

namespace {

/// Equal for equal arguments.
std::string keyOfArguments(const Symbols& arguments)
{
    std::string key;
    for (const Symbol& argument : arguments) {
        const Type* function = argument.value.type && !argument.value.type->isScalar() ? argument.value.type : nullptr;
        key += fmt::format("{},{},{},{};", fmt::ptr(argument.type), fmt::ptr(argument.typeTemplate), fmt::ptr(function),
                           argument.value.operand.value);
    }
    return key;
}

/// "Tile<float, 32>".
std::string nameOfInstance(StructNode declaration, const Symbols& arguments)
{
    constexpr std::size_t longestArgument = 40;
    std::string name = declaration.name().empty() ? "struct" : std::string(declaration.name());
    for (const Symbol& argument : arguments) {
        name += &argument == &arguments.front() ? "<" : ", ";
        name += argument.type ? argument.type->name.substr(0, longestArgument)
                              : std::to_string(argument.value.operand.value);
    }
    return arguments.empty() ? name : name + ">";
}

/// Where the next member goes.
std::int64_t nextOffset(const Type& type, int alignment)
{
    return type.isUnion ? 0 : roundedUp(type.dataBytes, alignment);
}

} // namespace

Structs::Structs(Semantics& parts)
    : m_types(parts.compilation.types)
    , m_budget(parts.budget)
    , m_reporter(parts.reporter)
    , m_scopes(parts.scopes)
    , m_evaluator(parts.evaluator)
    , m_typeResolver(parts.typeResolver)
{
}

const Type* Structs::structType(StructNode declaration, const ScopePointer& around, Symbols arguments)
{
    const Scope* home = arguments.empty() ? around.get() : nullptr;
    const Type*& known = m_types.declared()[{&declaration.node(), home, keyOfArguments(arguments)}];
    if (known)
        return known;

    std::string name = nameOfInstance(declaration, arguments);
    Type* type = m_types.add({.kind = Type::Kind::Struct,
                              .name = std::move(name),
                              .bytes = 0, // until it is complete
                              .isUnion = declaration.has(Union),
                              .declaration = &declaration.node(),
                              .arguments = std::move(arguments)});
    type->scope = std::make_shared<Scope>(Scope{around, {{declaration.name(), {.type = type}}}, type});

    // Its members may point to it, so it is known before it is laid out.
    known = type;
    try {
        layOut(*type);
    } catch (const InputError&) {
        known = nullptr;
        throw;
    }
    return type;
}

void Structs::layOut(Type& type)
{
    const StructNode declaration(*type.declaration);
    const auto inside = m_scopes.switchTo(type.scope);
    const Type* base = declaration.base() ? m_typeResolver.typeOf(*declaration.base()) : nullptr;
    const Nodes members = declaration.members();

    if (base && base->hasVirtuals) {
        type.hasVirtuals = true;
    } else if (std::any_of(members.begin(), members.end(), [](const Node* member) { return member->has(Virtual); })) {
        type.hasVirtuals = true;
        type.alignment = bytesOf(Scalar::U64);
        type.dataBytes = bytesOf(Scalar::U64);
    }
    if (base)
        addBase(type, *base, *declaration.base());
    for (const Node* member : members)
        addMember(type, *member);

    type.alignment = m_typeResolver.alignmentOf(declaration.alignment(), type.alignment);
    type.bytes = roundedUp(std::max<std::int64_t>(type.dataBytes, 1), type.alignment);
    // A member's initializer may have asked for them too early.
    type.knownLeaves.reset();
}

void Structs::addBase(Type& type, const Type& base, const Node& written)
{
    checkHeld(type, base, written);
    std::int64_t offset = nextOffset(type, base.alignment);
    std::int64_t bytes = base.bytes;
    if (base.hasVirtuals) {
        // Members move into the padding at the end of such a base.
        bytes = base.dataBytes;
    } else if (base.fields.empty()) {
        offset = 0;
        bytes = 0;
    }
    if (offset)
        m_reporter.warnOfGuess(
            written,
            fmt::format("{} has virtual functions and its base has none, so the base's members may be misplaced",
                        type.name));
    addField(type, {{}, &base, offset}, bytes, base.alignment, written);
    if (base.scope)
        m_scopes.bindAllOf(*base.scope);
}

void Structs::addMember(Type& type, const Node& member)
{
    if (member.has(BitField))
        m_reporter.fail(member, "bit-fields are not supported");
    if (const auto unread = as<InvalidNode>(member))
        return m_reporter.warnOfGuess(member,
                                      fmt::format("a member of {} is left out: {}", type.name, unread->cause()));
    const auto variable = as<VariableNode>(member);
    if (!variable)
        return m_typeResolver.declare(member);

    if (variable->has(Static)) {
        if (!variable->initializer() || member.isTemplate())
            return;
        if (const Value value = m_evaluator.constantVariable(*variable); !value.isLvalue)
            m_scopes.bind(variable->name(), {value});
        return;
    }

    const Type* held = m_typeResolver.typeOf(variable->type());
    if (variable->isReference())
        held = m_types.pointerTo(held);
    const int alignment
        = m_typeResolver.alignmentOf(variable->alignment(), type.declaration->has(Packed) ? 1 : held->alignment);
    checkHeld(type, *held, member);
    addField(type, {variable->name(), held, nextOffset(type, alignment), &member}, held->bytes, alignment, member);
}

void Structs::checkHeld(const Type& type, const Type& held, const Node& written)
{
    if (held.isStruct() && held.bytes == 0)
        m_reporter.fail(written, fmt::format("{} holds itself", held.name));
    if (held.isOpaque())
        m_reporter.warnOfGuess(
            written, fmt::format("the size of {} is not known, so {} may be laid out otherwise", held.name, type.name));
}

void Structs::addField(Type& type, const Field& field, std::int64_t bytes, int alignment, const Node& written)
{
    type.fields.push_back(field);
    type.alignment = std::max(type.alignment, alignment);
    m_typeResolver.checkDepth(*field.type, written);
    type.depth = std::max(type.depth, field.type->depth + 1);
    type.dataBytes = std::max(type.dataBytes, field.offset + bytes);
    m_budget.spend(written, field.type->leaves().size() / 8);
    if (type.dataBytes > limits::typeBytes)
        m_reporter.fail(written,
                        fmt::format("this struct is larger than the limit of {}", byteSize(limits::typeBytes)));
}

} // namespace coalescope::cuda
