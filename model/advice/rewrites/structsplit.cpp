#include "model/advice/rewrites/structs.h"
#include "model/advice/rewrites/structshape.h"
#include "model/advice/subject/uses.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <set>

namespace coalescope::advice {
namespace {

/// Arrays whose length is a multiple of this need no padding between them, whatever their types.
constexpr int evenCount = 8;
/// Each field of a global array starts on a sector, and a field of 4 bytes on a line.
constexpr int globalCount = 32;

/// Whether requests to the array were left out of a run.
bool hidesAccessTo(const Subject& subject, const Diagnostic& warning, int array)
{
    const std::vector<int>& sites = warning.subject.accesses;
    return warning.clearsExact() && std::any_of(sites.begin(), sites.end(), [&](int site) {
               return subject.mayReach(subject.kernel().sites[site], array);
           });
}

/// How many elements of a pointer argument the launch needs room for.
std::int64_t elementsNeeded(const Subject& subject, int array)
{
    const Kernel& kernel = subject.kernel();
    const ArrayInfo& info = subject.array(array);
    std::int64_t reach = subject.sample().reach[array];
    std::vector<Diagnostic> warnings;
    // Indices mostly grow with the block, so a scan that cannot cover the launch does best to start at its end.
    std::int64_t budget = 100'000;
    for (std::uint64_t block = kernel.grid.volume(); block-- > 0 && budget > 0;) {
        const auto note = [&](const IssuedRequest& issued) {
            for (int lane : Lanes(issued.array == array ? issued.request.mask : 0))
                reach = std::max(reach, static_cast<std::int64_t>(issued.request.addresses[lane] - info.start) + 1);
            return --budget > 0;
        };
        for (Diagnostic& warning : runBlock(kernel, block, note, subject.job())) {
            if (warnings.empty() && hidesAccessTo(subject, warning, array))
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
        const std::int64_t count = elementsPerField();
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
        change.rewrite.moves = m_subject.outsideOfBlock(moves);
        const ArrayInfo& now = after.array(after.arrayNamed(m_info.name));
        change.rewrite.memoryBytes = m_info.space == Space::Shared
            ? elementsOf(now) * now.elementBytes - elementsOf(m_info) * m_info.elementBytes
            : packedBytes() - m_info.elementBytes;
        change.rewrite.notes = notes(type, count);
        return change;
    }

private:
    std::int64_t elementsPerField() const
    {
        if (m_tile)
            return *m_tile;
        if (m_isPointer)
            return roundedUp(std::max<std::int64_t>(elementsNeeded(m_subject, m_array), 1), globalCount);
        return roundedUp(m_info.extents[0], evenCount);
    }

    void check() const
    {
        if (m_shape.isScalar() || m_shape.scalars() != std::ssize(m_info.fields))
            throw InputError(fmt::format("the elements of {} are not structs of at most 64 numbers", m_info.name));
        if (m_tile && (*m_tile < evenCount || *m_tile % evenCount))
            throw InputError(fmt::format("a tile must hold a multiple of {} structs", evenCount));
        const Node& type = elementTypeOf(m_variable);
        const auto derived = as<DerivedTypeNode>(m_variable.type());
        const bool isFlat = rankOf(m_info) == 1 && derived && &derived->inner() == &type;
        // In `Particle *a, *b;` both start at the one type.
        bool sharesType = false;
        forEachPart(*m_code.parentOf(m_variable), [&](const Node& other) {
            sharesType |= &other != &m_variable.node() && other.is(Syntax::Variable)
                && other.span.begin == m_variable.span().begin;
        });
        if (!isFlat || !type.is(Syntax::Name) || m_variable.initializer() || m_variable.has(Volatile)
            || m_variable.type().has(Volatile) || sharesType)
            m_code.refuse(m_variable.span(), "only a plain array of one dimension that is declared alone can be split");
        if (!m_isPointer && !m_tile && m_info.extents.empty())
            m_code.refuse(m_variable.span(), fmt::format("the length of {} is not declared", m_info.name));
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
        const std::uint32_t place = m_variable.span().begin;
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
        if (variable && variable->is(Syntax::Variable) && VariableNode(*variable).isReference())
            return variable;
        return nullptr;
    }

    /// A reference to an element becomes that element's index.
    void followReference(const Node& name, std::vector<const Node*>& names) const
    {
        const Node* reference = referenceTo(name);
        if (!reference)
            return;
        int declared = 0;
        forEachPart(*m_code.parentOf(*reference), [&](const Node&) { ++declared; });
        if (declared > 1 || reference->has(FromMacro | InMacroArgument))
            m_code.refuse(reference->span, "this reference cannot be rewritten");
        const Uses uses = usesOf(m_code, *reference);
        requireAllLive(uses);
        names.insert(names.end(), uses.names.begin(), uses.names.end());
    }

    /// What comes before the name of a field.
    std::string pathTo(const std::string& index) const
    {
        if (m_tile)
            return fmt::format("{}[{} / {}].", m_info.name, index, *m_tile);
        return m_info.name + (m_isPointer ? "->" : ".");
    }

    /// `name` is the array's, or that of a reference to one of its elements.
    void rewrite(const Node& name)
    {
        const Node* use = &name;
        std::string index(name.text);
        if (name.text == m_info.name) {
            const auto element = m_code.subscriptOf(name);
            if (!element)
                m_code.refuse(name.span, "this access is completed by a macro");
            use = &element->node();
            const Span subscript = element->index().span;
            if (const Node* reference = referenceTo(name))
                return m_edits.replace(reference->span,
                                       fmt::format("const size_t {} = {}", reference->text, m_edits.textOf(subscript)));
            index = m_tile ? m_edits.operand(subscript) : m_edits.textOf(subscript);
        }
        std::string path = pathTo(index);
        if (m_tile)
            index += fmt::format(" % {}", *m_tile);

        const StructShape* shape = &m_shape;
        while (!shape->isScalar() && isOperator(m_code.parentOf(*use), Syntax::Member, ".")) {
            use = m_code.parentOf(*use);
            const StructShape::Member* member = shape->member(MemberNode(*use).member().name());
            if (!member)
                m_code.refuse(use->span, "a member function needs the struct in one piece");
            path += member->name;
            for (std::size_t i = 0; i < member->extents.size(); ++i) {
                const auto subscript = m_code.subscriptOf(*use);
                if (!subscript)
                    m_code.refuse(use->span, "this field is used as a pointer");
                use = &subscript->node();
                path += '[' + m_edits.textOf(subscript->index().span) + ']';
            }
            shape = &member->shape;
            path += shape->isScalar() ? "" : ".";
        }
        if (use->has(FromMacro) || m_code.bindingOf(use->span) != Code::Binding::Primary)
            m_code.refuse(use->span, "this access is completed by a macro");
        if (shape->isScalar())
            rewriteScalar(*use, fmt::format("{}[{}]", path, index));
        else
            rewriteCopy(*use, path, index);
    }

    void rewriteScalar(const Node& use, std::string text)
    {
        if (const Node* parent = m_code.parentOf(use); isOperator(parent, Syntax::Unary, "&")) {
            const auto call = m_code.callAround(*parent);
            if (!call || !(call->callee().text.starts_with("atomic") || call->callee().text == "__ldg"))
                m_code.refuse(parent->span, "this pointer to a field could reach the fields beside it");
        }
        m_edits.replace(use.span, std::move(text));
    }

    void rewriteCopy(const Node& use, const std::string& path, const std::string& index)
    {
        const Node& parent = *m_code.parentOf(use);
        if (parent.is(Syntax::Assign) && modifiedBy(parent) == &use && AssignNode(parent).isPlain()
            && m_code.parentOf(parent)->is(Syntax::Expression) && !parent.has(InMacroArgument))
            return m_edits.replace(
                parent.span,
                fmt::format("{}set({}, {})", path, index, m_edits.textOf(AssignNode(parent).value().span)));
        if (!isOnlyRead(use))
            m_code.refuse(parent.span, "this needs the struct in one piece, through a pointer or a reference");
        m_copiesReferences |= !parent.is(Syntax::Variable) && (!parent.is(Syntax::Assign) || !parent.text.empty());
        m_edits.replace(use.span, fmt::format("{}get({})", path, index));
    }

    bool isOnlyRead(const Node& use) const
    {
        const Node& parent = *m_code.parentOf(use);
        if (parent.is(Syntax::Conditional))
            return isOnlyRead(parent);
        if (const auto variable = as<VariableNode>(parent))
            return !variable->isReference();
        if (const auto cast = as<CastNode>(parent))
            return !cast->type().is(Syntax::ReferenceType);
        if (isOperator(&parent, Syntax::Unary, "&") || modifiedBy(parent) == &use)
            return false;
        const auto call = m_code.callAround(use);
        if (!call)
            return true;
        const Nodes arguments = call->arguments();
        const auto position
            = static_cast<std::size_t>(std::find(arguments.begin(), arguments.end(), &use) - arguments.begin());
        const std::string_view callee = call->calledName().text;
        bool known = isOneOf(callee, "dot length normalize cross") || callee.starts_with("make_");
        bool mayWrite = false;
        walk(m_code.root(), [&](const Node& node) {
            if (!node.is(Syntax::Function) || node.text != callee)
                return;
            if (const auto parameter = FunctionNode(node).parameters().find(position)) {
                known = true;
                mayWrite |= parameter->isReference() && !parameter->has(Const);
            }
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
        return {smallestField(m_info),
                [info = m_info, isTiled = m_tile.has_value(), count, starts,
                 fields = fieldOfEachByte(m_info)](std::int64_t offset) {
                    const std::int64_t element = offset / info.elementBytes;
                    const std::int64_t byte = offset % info.elementBytes;
                    if (offset < 0 || (!isTiled && element >= count))
                        return Move::nowhere;
                    if (fields[byte] < 0)
                        return Move::dropped;
                    const ArrayField& field = info.fields[fields[byte]];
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
    VariableNode m_variable;
    StructShape m_shape;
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
