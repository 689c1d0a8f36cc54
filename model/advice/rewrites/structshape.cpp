#include "model/advice/rewrites/structshape.h"

#include "model/memory/elementtype.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::advice {
namespace {

constexpr std::int64_t mostScalars = 1024;

class ShapeReader {
public:
    explicit ShapeReader(const Code& code)
        : m_code(code)
    {
    }

    StructShape read(const Node& type)
    {
        if (type.is(Syntax::Struct))
            return readStruct(StructNode(type));
        constexpr int mostTypes = 256;
        if (!type.is(Syntax::Name) || type.has(Templated) || ++m_types > mostTypes)
            m_code.refuse(type.span, "only plain structs of numbers can be laid out anew");
        const Node* definition = m_code.definitionOf(Syntax::Struct, type.text);
        const Node* alias = m_code.definitionOf(Syntax::Alias, type.text);
        const auto builtIn = findElementType(type.text == "char" ? "signed char" : type.text);
        StructShape shape;
        if (definition) {
            shape = readStruct(StructNode(*definition));
        } else if (alias) {
            shape = read(AliasNode(*alias).type());
        } else if (builtIn && builtIn->components > 1 && builtIn->components <= 4) {
            for (char letter : std::string_view("xyzw").substr(0, static_cast<std::size_t>(builtIn->components)))
                shape.members.push_back({std::string(1, letter), {componentOf(builtIn->name)}});
        } else if (!builtIn && !m_code.definitionOf(Syntax::Enum, type.text)) {
            m_code.refuse(type.span, fmt::format("the type {} is not defined at file scope", type.text));
        }
        shape.type = m_code.text(type.span);
        return shape;
    }

private:
    StructShape readStruct(StructNode definition)
    {
        const auto refuse = [&](const Node& at, std::string_view what) {
            m_code.refuse(at.span, fmt::format("a struct with {} cannot be laid out anew", what));
        };
        if (definition.has(Union) || definition.base() || definition.node().isTemplate())
            refuse(definition, "a union, a base or template parameters");
        if (definition.has(FromMacro))
            refuse(definition, "a macro as its definition");
        for (std::size_t at = m_code.tokenAt(definition.span().begin); at < m_code.tokenAt(definition.span().end);
             ++at) {
            if (isOneOf(m_code.token(at).text, "class private protected virtual volatile"))
                refuse(definition, "private, virtual or volatile members");
        }
        StructShape shape{std::string(definition.name()), {}, &definition.node()};
        bool constructs = false;
        bool constructsBlank = false;
        for (const Node* item : definition.members()) {
            if (item->is(Syntax::Function)) {
                constructs |= item->text == definition.name();
                constructsBlank |= item->text == definition.name() && FunctionNode(*item).parameters().empty();
                if (item->text == "operator=" || item->text == "~")
                    refuse(*item, "its own assignment or destructor");
            } else if (!item->is(Syntax::Variable) || item->text.empty()
                       || (item->has(BitField | Const) && !item->has(Static))) {
                refuse(*item, "nested definitions, bit fields or constant members");
            } else if (!item->has(Static)) {
                shape.members.push_back(readMember(VariableNode(*item)));
            }
        }
        if (constructs && !constructsBlank)
            refuse(definition, "no default constructor");
        if (shape.members.empty())
            refuse(definition, "no fields");
        return shape;
    }

    StructShape::Member readMember(VariableNode variable)
    {
        StructShape::Member member{std::string(variable.name())};
        const Node* type = &variable.type();
        for (; type->is(Syntax::ArrayType); type = &DerivedTypeNode(*type).inner()) {
            const Node* extent = DerivedTypeNode(*type).extent();
            const auto count = extent ? m_code.valueOf(*extent) : std::nullopt;
            if (count.value_or(0) < 1)
                m_code.refuse(type->span, "the size of this field is not known");
            member.extents.push_back(m_code.text(extent->span));
            member.count = std::min(member.count * std::min(*count, mostScalars), mostScalars);
        }
        member.shape = read(*type);
        return member;
    }

    const Code& m_code;
    int m_types = 0;
};

class ArraysWriter {
public:
    ArraysWriter(const Code& code, Edits& edits, std::uint32_t offset)
        : m_code(code)
        , m_edits(edits)
        , m_offset(offset)
    {
    }

    std::string define(const StructShape& shape)
    {
        if (const auto found = m_names.find(shape.type); found != m_names.end())
            return found->second;
        // Names that neither a field nor a macro has.
        const auto own = [&](std::string name) {
            while (shape.member(name) || m_code.isMacro(name) || name == shape.type)
                name += '_';
            return name;
        };
        const std::string count = own("Count");
        const std::string index = own("i");
        const std::string value = own("value");
        std::string fields;
        std::string reads;
        std::string writes;
        for (const StructShape::Member& member : shape.members) {
            if (member.name == "get" || member.name == "set")
                throw InputError("a struct with a field named get or set cannot be laid out anew");
            std::string extents;
            std::string loops;
            std::string path = member.name;
            for (std::size_t i = 0; i < member.extents.size(); ++i) {
                const std::string counter = own(i ? fmt::format("k{}", i + 1) : "k");
                extents += fmt::format("[{}]", member.extents[i]);
                loops += fmt::format("for (int {0} = 0; {0} < {1}; ++{0}) ", counter, member.extents[i]);
                path += fmt::format("[{}]", counter);
            }
            const bool scalar = member.shape.isScalar();
            fields += scalar ? fmt::format("  {} {}{}[{}];\n", member.shape.type, member.name, extents, count)
                             : fmt::format("  {}<{}> {}{};\n", define(member.shape), count, member.name, extents);
            reads += scalar ? fmt::format("    {0}{1}.{2} = {2}[{3}];\n", loops, value, path, index)
                            : fmt::format("    {0}{1}.{2} = {2}.get({3});\n", loops, value, path, index);
            writes += scalar ? fmt::format("    {0}{2}[{3}] = {1}.{2};\n", loops, value, path, index)
                             : fmt::format("    {0}{2}.set({3}, {1}.{2});\n", loops, value, path, index);
        }
        const auto definition = [&](const std::string& name) {
            return fmt::format(
                "template <size_t {0}>\nstruct {1} {{\n{2}"
                "  __host__ __device__ {3} get(size_t {4}) const {{\n    {3} {5};\n{6}    return {5};\n  }}\n"
                "  __host__ __device__ void set(size_t {4}, {3} {5}) {{\n{7}  }}\n}};",
                count, name, fields, shape.type, index, value, reads, writes);
        };
        const std::size_t start = shape.type.find_last_of(": ") + 1;
        std::string name = capitalized(shape.type.substr(shape.type.find_first_not_of('_', start))) + "Arrays";
        std::string above = m_code.text({0, m_offset});
        std::erase(above, '\r');
        if (above.find(definition(name)) == std::string::npos) {
            name = m_code.freshName(name);
            m_edits.define(m_offset, definition(name));
        }
        return m_names[shape.type] = name;
    }

private:
    const Code& m_code;
    Edits& m_edits;
    std::uint32_t m_offset;
    std::map<std::string, std::string> m_names;
};

} // namespace

const StructShape::Member* StructShape::member(std::string_view name) const
{
    const auto found = std::find_if(members.begin(), members.end(), [&](const Member& m) { return m.name == name; });
    return found == members.end() ? nullptr : &*found;
}

std::int64_t StructShape::scalars() const
{
    std::int64_t sum = isScalar();
    for (const Member& part : members)
        sum = std::min(sum + part.count * part.shape.scalars(), mostScalars);
    return sum;
}

StructShape shapeOf(const Code& code, const Node& type)
{
    return ShapeReader(code).read(type);
}

const Node& elementTypeOf(VariableNode variable)
{
    const Node* type = &variable.type();
    if (type->is(Syntax::PointerType))
        return DerivedTypeNode(*type).inner();
    while (type->is(Syntax::ArrayType))
        type = &DerivedTypeNode(*type).inner();
    return *type;
}

std::string componentOf(const std::string& vector)
{
    std::string stem = vector.substr(0, vector.ends_with("162") ? vector.size() - 1 : vector.find_first_of("2348"));
    if (stem.ends_with("longlong"))
        stem.insert(stem.size() - 4, " ");
    if (stem == "char")
        return "signed char";
    return stem.starts_with('u') ? "unsigned " + stem.substr(1) : stem;
}

std::string defineArraysOf(const StructShape& shape, const Code& code, Edits& edits, std::uint32_t offset)
{
    return ArraysWriter(code, edits, offset).define(shape);
}

} // namespace coalescope::advice
