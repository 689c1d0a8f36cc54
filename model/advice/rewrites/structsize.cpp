#include "model/advice/rewrites/structs.h"
#include "model/advice/rewrites/structshape.h"
#include "model/advice/subject/uses.h"

#include <fmt/format.h>

namespace coalescope::advice {
namespace {

void addPaddingField(const Code& code, Edits& edits, StructNode definition, int bytes, int wordBytes)
{
    const Node& last = *definition.members().back();
    std::size_t brace = code.tokenAt(definition.span().begin);
    while (!code.token(brace).is("{"))
        ++brace;
    brace = code.closerOf(brace);
    // A copy of the struct moves the padding too, and words take fewer instructions than bytes.
    const bool words = bytes % 4 == 0 && wordBytes >= 4;
    const std::string field
        = fmt::format("{} {}[{}];", words ? "int" : "char", code.freshName("padding"), words ? bytes / 4 : bytes);
    const std::uint32_t end = code.token(brace).span.begin;
    if (code.token(brace).startsLine)
        edits.insert(end - static_cast<std::uint32_t>(code.indentAt(end).size()),
                     code.indentAt(last.span.begin) + field + '\n');
    else
        edits.insert(code.token(brace - 1).span.end, ' ' + field);
}

/// A cast sees the bytes of the struct, whose number is about to change.
void requireNoCasts(const Code& code, const std::string& type)
{
    walk(code.body(), [&](const Node& node) {
        const auto cast = as<CastNode>(node);
        if (cast && cast->type().is(Syntax::PointerType) && DerivedTypeNode(cast->type()).inner().text == type)
            code.refuse(node.span, fmt::format("other memory is read as {} here", type));
    });
}

std::string resizingTitle(const std::string& type, int bytes, int padding, int alignment)
{
    if (!alignment)
        return fmt::format("Pad {} to {} B", type, bytes);
    if (!padding)
        return fmt::format("Align {} to {} B", type, alignment);
    return fmt::format("Pad {} to {} B, aligned to {} B", type, bytes, alignment);
}

/// Keeps the bytes of `fields`, in elements that change from one size to another.
Move resized(const ArrayInfo& array, std::int64_t from, std::int64_t to)
{
    return {smallestField(array), [from, to, fields = fieldOfEachByte(array)](std::int64_t offset) {
                const std::int64_t byte = (offset % from + from) % from;
                if (byte >= std::ssize(fields) || fields[byte] < 0)
                    return Move::dropped;
                return (offset - byte) / from * to + byte;
            }};
}

/// Host code may ask for the new size. A kernel that computes with the old one would give other results.
void requireNoSizeOf(const Code& code, const std::string& type, const std::string& array)
{
    const auto namesIt = [&](const Node& node) { return node.text == type || node.text == array; };
    walk(code.root(), [&](const Node& node) {
        if (!node.is(Syntax::SizeOf) || !hasPart(node, namesIt))
            return;
        const Node* item = code.itemAround(node.span.begin);
        if (!item || !item->is(Syntax::Function) || item->has(GlobalSpace) || item->has(DeviceSpace))
            code.refuse(node.span, fmt::format("{} would change with the size of {}", code.text(node.span), type));
    });
}

} // namespace

std::vector<int> fieldOfEachByte(const ArrayInfo& array)
{
    std::vector<int> fields;
    for (int i = 0; i < std::ssize(array.fields); ++i) {
        fields.resize(static_cast<std::size_t>(array.fields[i].offset), -1);
        fields.insert(fields.end(), static_cast<std::size_t>(array.fields[i].bytes), i);
    }
    constexpr std::size_t widestAlignment = 4096;
    fields.resize(std::min(static_cast<std::size_t>(array.elementBytes), fields.size() + widestAlignment), -1);
    return fields;
}

int smallestField(const ArrayInfo& array)
{
    int grain = grainOf(array);
    for (const ArrayField& field : array.fields)
        grain = std::min(grain, (field.bytes | field.offset) & -(field.bytes | field.offset));
    return grain;
}

Change resizeStruct(const Subject& subject, int array, int padding, int alignment)
{
    constexpr int most = 1024;
    if (padding < 0 || padding > most || alignment < 0 || alignment > most || (alignment & (alignment - 1)))
        throw InputError(
            fmt::format("padding must be 0 to {0} bytes, and an alignment a power of two up to {0}", most));
    const Code& code = subject.code();
    const ArrayInfo& info = subject.array(array);
    usesOf(subject, array);
    const StructShape shape = shapeOf(code, elementTypeOf(VariableNode(*subject.declarationOf(array))));
    if (!shape.definition)
        throw InputError(fmt::format("{} is built in, so it cannot be padded or aligned", shape.type));
    requireNoCasts(code, shape.type);
    requireNoSizeOf(code, shape.type, info.name);

    const StructNode definition(*shape.definition);
    Edits edits(code);
    if (padding)
        addPaddingField(code, edits, definition, padding, grainOf(info));
    if (alignment && definition.alignment())
        edits.replace(definition.alignment()->span, std::to_string(alignment));
    else if (alignment)
        edits.insert(code.token(code.tokenAt(definition.span().begin)).span.end,
                     fmt::format(" __align__({})", alignment));
    const Subject after = subject.with(edits.result());
    const int bytes = after.array(after.arrayNamed(info.name)).elementBytes;

    Change change{resizingTitle(shape.type, bytes, padding, alignment), {after.input()}};
    Moves moves;
    Moves afterMoves;
    bool hostSeesIt = false;
    for (int other = 0; other < std::ssize(subject.kernel().arrays); ++other) {
        const ArrayInfo& sibling = subject.array(other);
        if (sibling.elementType != info.elementType)
            continue;
        if (usesOf(subject, other).throughPointers)
            subject.requireSeen(subject.footprint({}), other);
        moves[sibling.name] = resized(sibling, info.elementBytes, bytes);
        afterMoves[sibling.name] = resized(sibling, bytes, bytes);
        hostSeesIt |= sibling.space != Space::Shared || sibling.extents.empty();
        change.rewrite.memoryBytes += elementsOf(sibling) * (bytes - info.elementBytes);
    }
    subject.confirm(after, moves, afterMoves, std::nullopt);
    change.rewrite.moves = subject.outsideOfBlock(moves);
    if (hostSeesIt) {
        change.rewrite.memoryBytes = bytes - info.elementBytes;
        change.memoryUnit = "element";
        change.rewrite.notes.push_back(
            fmt::format("The host must use this definition of {} too, which has {} B, for its arrays and sizes.",
                        shape.type, bytes));
    }
    return change;
}

} // namespace coalescope::advice
