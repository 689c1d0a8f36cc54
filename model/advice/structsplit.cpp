#include "model/advice/shape.h"
#include "model/advice/structs.h"
#include "model/advice/uses.h"
#include "model/support/wording.h"

#include <fmt/format.h>

#include <set>

namespace coalescope::advice {
namespace {

/// Arrays whose length is a multiple of this need no padding between them, whatever their types.
constexpr int evenCount = 8;
/// Each field of a global array starts on a sector, and a field of 4 bytes on a line.
constexpr int globalCount = 32;

/// How many elements of a pointer argument the launch needs room for.
std::int64_t elementsNeeded(const Subject& subject, int array)
{
    const Kernel& kernel = subject.kernel();
    const ArrayInfo& info = subject.array(array);
    std::int64_t reach = subject.sample().reach[array];
    std::vector<Warning> warnings;
    // Indices mostly grow with the block, so a scan that cannot cover the launch does best to start at its end.
    std::int64_t budget = 100'000;
    for (std::uint64_t block = kernel.grid.volume(); block-- > 0 && budget > 0;) {
        const auto note = [&](const IssuedRequest& issued) {
            for (int lane : Lanes(issued.array == array ? issued.request.mask : 0))
                reach = std::max(reach, static_cast<std::int64_t>(issued.request.addresses[lane] - info.start) + 1);
            return --budget > 0;
        };
        for (Warning& warning : runBlock(kernel, block, note, subject.job())) {
            if (warnings.empty() && warning.inexact && warning.cause.find(info.name) != std::string::npos)
                warnings.push_back(std::move(warning));
        }
        budget -= kernel.warpsPerBlock();
    }
    const std::int64_t seen = roundedUp(reach, info.elementBytes) / info.elementBytes;
    if (budget > 0 && warnings.empty())
        return seen;
    if (!warnings.empty())
        throw InputError(fmt::format("the length of {} is not known: {}", info.name, warnings[0].cause),
                         warnings[0].place);
    // The scan was partial. An argument that bounds the index, or the blocks that finished, must vouch for the rest.
    std::int64_t bound = 0;
    for (const Parameter& parameter : kernel.parameters) {
        if (parameter.affectsAddresses && parameter.kind != Parameter::Kind::PointerOffset)
            bound = std::max(bound, parameter.value);
    }
    const auto threads = static_cast<std::int64_t>(kernel.grid.volume() * kernel.block.volume());
    if (bound < seen && seen % threads)
        throw InputError(fmt::format("the length of {} cannot be told from a part of this launch", info.name));
    return std::max(bound, seen);
}

/// Rewrites `a[i].b[k].c` as `a->b[k].c[i]`: the subscript of the array moves behind the scalar.
class Splitter {
public:
    Splitter(const Subject& subject, int array, std::optional<int> tile)
        : m_subject(subject)
        , m_code(subject.code())
        , m_array(array)
        , m_info(subject.array(array))
        , m_uses(usesOf(subject, array))
        , m_variable(*subject.declarationOf(array))
        , m_shape(shapeOf(m_code, elementTypeOf(m_variable)))
        , m_isPointer(m_info.space == Space::Global && m_info.extents.empty())
        , m_tile(tile)
        , m_edits(m_code)
    {
    }

    Change run()
    {
        check();
        const std::int64_t count = m_tile ? *m_tile
            : m_isPointer ? roundedUp(std::max<std::int64_t>(elementsNeeded(m_subject, m_array), 1), globalCount)
                          : roundedUp(m_info.extents[0], evenCount);
        const std::string type = redeclare(count);
        std::vector<const Node*> names = m_uses.names;
        for (const Node* name : m_uses.names)
            followReference(*name, names);
        // Last first, so that what stands inside an access, or is assigned to it, is done before it.
        std::sort(names.begin(), names.end(), [](auto* a, auto* b) { return a->span.begin > b->span.begin; });
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (i == 0 || names[i]->span != names[i - 1]->span)
                rewrite(*names[i]);
        }

        const Subject after = m_subject.with(m_edits.result());
        Moves moves{{m_info.name, moveFor(count)}};
        moves[m_info.name].checksLoads = !m_copiesReferences;
        m_subject.confirm(after, moves, stationary(moves), std::nullopt);
        Change change{
            fmt::format("Store {} as {}", m_info.name,
                        m_tile ? fmt::format("tiles of {} structs, field by field", count) : "a struct of arrays"),
            {after.input()},
            m_info.space == Space::Shared ? "" : "element"};
        const ArrayInfo& now = after.array(after.arrayNamed(m_info.name));
        change.rewrite.memoryBytes = m_info.space == Space::Shared
            ? elementsOf(now) * now.elementBytes - elementsOf(m_info) * m_info.elementBytes
            : packedBytes() - m_info.elementBytes;
        change.rewrite.notes = notes(type, count);
        return change;
    }

private:
    void check() const
    {
        if (m_shape.isScalar() || m_shape.scalars() != std::ssize(m_info.fields))
            throw InputError(fmt::format("the elements of {} are not structs of at most 64 numbers", m_info.name));
        if (m_tile && (*m_tile < evenCount || *m_tile % evenCount))
            throw InputError(fmt::format("a tile must hold a multiple of {} structs", evenCount));
        const Node& type = elementTypeOf(m_variable);
        const Node& group = *m_code.parentOf(m_variable);
        const auto sharesType = [&](const Node* other) {
            return other != &m_variable && other->kind == Syntax::Variable
                && other->span.begin == m_variable.span.begin;
        };
        if (rankOf(m_info) > 1 || m_variable[0].child(0) != &type || type.kind != Syntax::Name || m_variable.child(1)
            || m_variable.has(lang::Volatile) || m_variable[0].has(lang::Volatile)
            || std::any_of(group.children.begin(), group.children.end(), sharesType))
            m_code.refuse(m_variable.span, "only a plain array of one dimension that is declared alone can be split");
        if (!m_isPointer && !m_tile && m_info.extents.empty())
            m_code.refuse(m_variable.span, fmt::format("the length of {} is not declared", m_info.name));
        requireSubscripts(m_subject, m_array, m_uses);
        requireAllLive(m_uses);
        if (m_tile)
            requirePureSubscripts(m_code, m_uses, 0, 1);
    }

    /// Fields are found in the tree, which has nothing of macro bodies or of branches that the preprocessor dropped.
    void requireAllLive(const Uses& uses) const
    {
        std::set<std::uint32_t> live;
        for (const Node* name : uses.names)
            live.insert(name->span.begin);
        for (const Mention& mention : uses.mentions) {
            if (!live.contains(mention.span.begin) || mention.isSum)
                m_code.refuse(mention.span,
                              "a use in a macro, in code that is switched off or in a sum cannot be rewritten");
        }
    }

    /// Returns the new type.
    std::string redeclare(std::int64_t count)
    {
        const std::uint32_t place = m_variable.span.begin;
        const std::string holder = defineArraysOf(m_shape, m_code, m_edits, place);
        std::string length = std::to_string(count);
        const std::vector<Span>& extents = m_uses.declaration.subscripts;
        if (m_isPointer && !m_tile) {
            length = m_code.freshName(constantName(m_info.name, "COUNT"));
            m_edits.define(place, fmt::format("constexpr size_t {} = {};", length, count));
        } else if (!m_tile) {
            length = count == m_info.extents[0]
                ? m_code.text(extents[0])
                : fmt::format("({} + {}) / {} * {}", m_code.text(extents[0]), evenCount - 1, evenCount, evenCount);
            m_edits.replace(m_uses.declaration.span, m_info.name);
        } else if (!m_info.extents.empty()) {
            m_edits.replace(extents[0], fmt::format("({}) / {}", m_edits.plus(extents[0], count - 1), count));
        }
        std::string type = fmt::format("{}<{}>", holder, length);
        m_edits.replace(elementTypeOf(m_variable).span, type);
        return type;
    }

    /// The variable in `Particle& p = a[i];`, for that `a`.
    const Node* referenceTo(const Node& name) const
    {
        const Node* variable = m_code.parentOf(*m_code.parentOf(name));
        return variable && variable->kind == Syntax::Variable && (*variable)[0].kind == Syntax::ReferenceType ? variable
                                                                                                              : nullptr;
    }

    /// A reference to an element becomes that element's index.
    void followReference(const Node& name, std::vector<const Node*>& names) const
    {
        const Node* reference = referenceTo(name);
        if (!reference)
            return;
        if (m_code.parentOf(*reference)->children.size() > 1 || reference->has(lang::FromMacro | lang::InMacroArgument))
            m_code.refuse(reference->span, "this reference cannot be rewritten");
        const Uses uses = usesOf(m_code, *reference);
        requireAllLive(uses);
        names.insert(names.end(), uses.names.begin(), uses.names.end());
    }

    void rewrite(const Node& name)
    {
        const bool isReference = name.text != m_info.name;
        const Node* use = isReference ? &name : m_code.parentOf(name);
        if (const Node* reference = isReference ? nullptr : referenceTo(name))
            return m_edits.replace(
                reference->span, fmt::format("const size_t {} = {}", reference->text, m_edits.textOf((*use)[1].span)));
        std::string index = isReference ? std::string(name.text)
            : m_tile                    ? m_edits.operand((*use)[1].span)
                                        : m_edits.textOf((*use)[1].span);
        std::string path = m_info.name
            + (m_tile            ? fmt::format("[{} / {}].", index, *m_tile)
                   : m_isPointer ? "->"
                                 : ".");
        index += m_tile ? fmt::format(" % {}", *m_tile) : "";

        const Shape* shape = &m_shape;
        while (!shape->isScalar() && isOperator(m_code.parentOf(*use), Syntax::Member, ".")) {
            use = m_code.parentOf(*use);
            const Shape::Member* member = shape->member((*use)[1].text);
            if (!member)
                m_code.refuse(use->span, "a member function needs the struct in one piece");
            path += member->name;
            for (std::size_t i = 0; i < member->extents.size(); ++i) {
                const Node* subscript = m_code.parentOf(*use);
                if (subscript->kind != Syntax::Subscript || subscript->child(0) != use)
                    m_code.refuse(use->span, "this field is used as a pointer");
                use = subscript;
                path += '[' + m_edits.textOf((*use)[1].span) + ']';
            }
            shape = &member->shape;
            path += shape->isScalar() ? "" : ".";
        }
        if (use->has(lang::FromMacro) || m_code.bindingOf(use->span) != Code::Binding::Primary)
            m_code.refuse(use->span, "this access is completed by a macro");
        if (shape->isScalar())
            rewriteScalar(*use, fmt::format("{}[{}]", path, index));
        else
            rewriteCopy(*use, path, index);
    }

    const Node* callAround(const Node& argument) const
    {
        const Node* list = m_code.parentOf(argument);
        const Node* call = list && list->kind == Syntax::List ? m_code.parentOf(*list) : nullptr;
        return call && call->kind == Syntax::Call ? call : nullptr;
    }

    void rewriteScalar(const Node& use, std::string text)
    {
        if (const Node* parent = m_code.parentOf(use); isOperator(parent, Syntax::Unary, "&")) {
            const Node* call = callAround(*parent);
            if (!call || !((*call)[0].text.starts_with("atomic") || (*call)[0].text == "__ldg"))
                m_code.refuse(parent->span, "this pointer to a field could reach the fields beside it");
        }
        m_edits.replace(use.span, std::move(text));
    }

    void rewriteCopy(const Node& use, const std::string& path, const std::string& index)
    {
        const Node& parent = *m_code.parentOf(use);
        if (parent.kind == Syntax::Assign && parent.child(0) == &use && parent.text.empty()
            && m_code.parentOf(parent)->kind == Syntax::Expression && !parent.has(lang::InMacroArgument))
            return m_edits.replace(parent.span,
                                   fmt::format("{}set({}, {})", path, index, m_edits.textOf(parent[1].span)));
        if (!isOnlyRead(use))
            m_code.refuse(parent.span, "this needs the struct in one piece, through a pointer or a reference");
        m_copiesReferences
            |= parent.kind != Syntax::Variable && (parent.kind != Syntax::Assign || !parent.text.empty());
        m_edits.replace(use.span, fmt::format("{}get({})", path, index));
    }

    bool isOnlyRead(const Node& use) const
    {
        const Node& parent = *m_code.parentOf(use);
        if (parent.kind == Syntax::Conditional)
            return isOnlyRead(parent);
        if (parent.kind == Syntax::Variable || parent.kind == Syntax::Cast)
            return parent[0].kind != Syntax::ReferenceType;
        if (isOperator(&parent, Syntax::Unary, "&") || (modifies(parent) && parent.child(0) == &use))
            return false;
        const Node* call = callAround(use);
        if (!call)
            return true;
        const auto position = static_cast<std::size_t>(std::find(parent.children.begin(), parent.children.end(), &use)
                                                       - parent.children.begin());
        const std::string_view callee = (*call)[0].kind == Syntax::Member ? (*call)[0][1].text : (*call)[0].text;
        bool known = lang::isOneOf(callee, "dot length normalize cross") || callee.starts_with("make_");
        bool mayWrite = false;
        lang::walk(m_code.root(), [&](const Node& node) {
            const Node* parameter
                = node.kind == Syntax::Function && node.text == callee ? node[1].child(position) : nullptr;
            known |= parameter != nullptr;
            mayWrite |= parameter && (*parameter)[0].kind == Syntax::ReferenceType && !parameter->has(lang::Const);
        });
        return known && !mayWrite;
    }

    std::int64_t packedBytes() const
    {
        std::int64_t bytes = 0;
        for (const ArrayField& field : m_info.fields)
            bytes += field.bytes;
        return bytes;
    }

    Move moveFor(std::int64_t count) const
    {
        std::vector<std::int64_t> starts{0};
        for (const ArrayField& field : m_info.fields)
            starts.push_back(starts.back() + count * field.bytes);
        return {smallestField(m_info), [this, count, starts, fields = fieldOfEachByte(m_info)](std::int64_t offset) {
                    const std::int64_t element = offset / m_info.elementBytes;
                    const std::int64_t byte = offset % m_info.elementBytes;
                    if (offset < 0 || (!m_tile && element >= count))
                        return Move::nowhere;
                    if (fields[byte] < 0)
                        return Move::dropped;
                    const ArrayField& field = m_info.fields[fields[byte]];
                    return element / count * starts.back() + starts[fields[byte]] + element % count * field.bytes + byte
                        - field.offset;
                }};
    }

    std::vector<std::string> notes(const std::string& type, std::int64_t count) const
    {
        const std::string& name = m_info.name;
        if (m_info.space == Space::Shared) {
            if (!m_info.extents.empty())
                return {};
            return {fmt::format("The launch's dynamic shared memory must hold whole tiles of {} B.",
                                grouped(count * packedBytes()))};
        }
        std::vector<std::string> all{
            m_tile ? fmt::format(
                         "The host must store {} as an array of {}, with element i at [i / {}].set(i % {}, value), "
                         "and so must every other kernel that uses it.",
                         name, type, count, count)
                   : fmt::format("The host must store {} as one {}, filled with set(i, value), and so must every other "
                                 "kernel that uses it.",
                                 name, type)};
        if (m_isPointer && !m_tile)
            all.push_back(fmt::format("Each field of {} has room for {}, which is enough for this launch. Raise that "
                                      "constant for more.",
                                      name, counted(count, "element")));
        return all;
    }

    const Subject& m_subject;
    const Code& m_code;
    int m_array;
    const ArrayInfo& m_info;
    Uses m_uses;
    const Node& m_variable;
    Shape m_shape;
    bool m_isPointer;
    std::optional<int> m_tile;
    Edits m_edits;
    bool m_copiesReferences = false; ///< a function or operator may have taken the struct by reference
};

} // namespace

Change splitStructs(const Subject& subject, int array, std::optional<int> tileElements)
{
    return Splitter(subject, array, tileElements).run();
}

} // namespace coalescope::advice
