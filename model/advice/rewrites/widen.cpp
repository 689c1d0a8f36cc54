#include "model/advice/rewrites/widen.h"

#include "model/advice/rewrites/structshape.h"
#include "model/advice/subject/edits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <utility>

namespace coalescope::advice {
namespace {

constexpr int widestVector = 16;
constexpr int longestRun = 64; ///< in bytes: more would cost too many registers

/// `for (int k = 0; k < trips; ++k)`.
struct CountedLoop {
    std::string_view counter;
    std::int64_t trips = 0;
    const Node* bound = nullptr;
    const Node* body = nullptr;
};

/// The `k` of `int k = 0;`.
std::optional<std::string_view> counterFromZero(const Node* initializer)
{
    const auto declarations = as<BlockNode>(initializer);
    if (!declarations || declarations->statements().size() != 1)
        return std::nullopt;
    const auto counter = as<VariableNode>(declarations->statements().front());
    if (!counter || !counter->initializer() || counter->initializer()->text != "0")
        return std::nullopt;
    return counter->name();
}

std::optional<CountedLoop> countedLoop(const Code& code, const Node& statement)
{
    if (!statement.is(Syntax::For))
        return std::nullopt;
    const LoopNode loop(statement);
    const auto counter = counterFromZero(loop.initializer());
    const auto test = as<BinaryNode>(loop.condition());
    const auto increment = as<UnaryNode>(loop.increment());
    if (!counter || !test || test->op() != "<" || test->left().text != *counter || !increment || increment->op() != "++"
        || increment->operand().text != *counter)
        return std::nullopt;

    // An argument has a value now, and may have another in the next launch.
    const auto trips = code.valueOf(test->right());
    const auto bound = as<VariableNode>(code.declarationOf(test->right()));
    if (!trips || (bound && !bound->initializer()))
        return std::nullopt;
    return CountedLoop{*counter, *trips, &test->right(), &loop.body()};
}

/// Code that does all of its accesses every time, and nothing that cannot be seen.
bool isStraight(const Code& code, const Node& statement)
{
    return !hasPart(statement, [&](const Node& node) {
        const bool branches = node.isStatement() && !BlockNode::fits(node) && !node.is(Syntax::Expression);
        const bool hidesCode = node.is(Syntax::Lambda) || node.is(Syntax::Launch) || node.is(Syntax::Invalid)
            || (node.isDeclaration() && !node.is(Syntax::Variable));
        const bool mayAlias
            = node.is(Syntax::ReferenceType) || node.text == "->" || isOperator(&node, Syntax::Unary, "* &");
        return branches || hidesCode || mayAlias || (node.is(Syntax::Call) && code.hasEffects(node));
    });
}

std::string_view vectorOfBytes(int bytes)
{
    switch (bytes) {
    case 16: return "int4";
    case 8: return "int2";
    case 4: return "int";
    default: return "short";
    }
}

/// One subscript of the array, as `base + offset`.
struct Element {
    const Node* access = nullptr;
    std::size_t statement = 0;
    std::string base; ///< the access to the first element of the run
    std::string offset; ///< a number, or the loop's counter
    bool reads = false;
    bool writes = false;
};

class Widener {
public:
    Widener(const Subject& subject, int array)
        : m_subject(subject)
        , m_code(subject.code())
        , m_info(subject.array(array))
        , m_variable(subject.declarationOf(array))
        , m_edits(m_code)
    {
    }

    Change run()
    {
        if (!m_variable || !m_variable->is(Syntax::Variable) || !m_info.fields.empty() || m_info.elementBytes > 16
            || m_variable->has(Volatile) || VariableNode(*m_variable).type().has(Volatile))
            throw InputError(fmt::format("{} is not a plain array of numbers", m_info.name));
        walk(m_code.body(), [&](const Node& node) {
            if (node.is(Syntax::Block) || &node == &m_code.root())
                widenIn(BlockNode(node).statements());
        });
        if (!m_widest)
            throw InputError(
                fmt::format("no thread accesses neighbouring elements of {} in a way that can be joined", m_info.name));
        if (m_info.space == Space::Shared && !VariableNode(*m_variable).alignment())
            m_edits.insert(elementTypeOf(VariableNode(*m_variable)).span.begin,
                           fmt::format("__align__({}) ", widestVector));
        Change change{fmt::format("Widen the accesses to {} to {} B", m_info.name, m_widest),
                      {m_subject.with(m_edits.result()).input(), m_notes}};
        if (m_info.space != Space::Shared)
            change.rewrite.notes.push_back(fmt::format(
                "{} and the start of each thread's elements must stay aligned to {} B.", m_info.name, m_widest));
        return change;
    }

private:
    void widenIn(Nodes block)
    {
        std::vector<Element> stretch;
        for (std::size_t i = 0; i <= block.size(); ++i) {
            const Node* statement = i < block.size() ? block[i] : nullptr;
            if (statement && !statement->is(Syntax::Block) && isStraight(m_code, *statement)) {
                collect(*statement, i, {}, stretch);
                continue;
            }
            widenStretch(block, std::exchange(stretch, {}));
            const auto loop = statement ? countedLoop(m_code, *statement) : std::nullopt;
            if (loop && isStraight(m_code, *loop->body)) {
                std::vector<Element> elements;
                collect(*loop->body, i, loop->counter, elements);
                if (!elements.empty())
                    widen(block, elements, loop);
            }
        }
    }

    void collect(const Node& statement, std::size_t position, std::string_view counter,
                 std::vector<Element>& elements) const
    {
        walk(statement, [&](const Node& name) {
            if (name.text != m_info.name || m_code.declarationOf(name) != m_variable)
                return;
            const Node* access = &name;
            for (std::size_t i = 0; i < std::max<std::size_t>(m_info.extents.size(), 1) && access; ++i) {
                access = m_code.subscriptOf(*access) ? m_code.parentOf(*access) : nullptr;
            }
            const bool usable = access && !access->has(FromMacro | InMacroArgument) && isAlwaysDone(*access, statement);
            elements.push_back(usable ? elementOf(SubscriptNode(*access), counter) : Element{&name});
            elements.back().statement = position;
        });
    }

    bool isAlwaysDone(const Node& access, const Node& statement) const
    {
        for (const Node* part = &access; part != &statement; part = m_code.parentOf(*part)) {
            const Node& parent = *m_code.parentOf(*part);
            const bool isArm = parent.is(Syntax::Conditional) && &ConditionalNode(parent).condition() != part;
            const bool mayBeSkipped
                = isOperator(&parent, Syntax::Binary, "&& ||") && &BinaryNode(parent).right() == part;
            if (isArm || mayBeSkipped || parent.is(Syntax::SizeOf))
                return false;
        }
        return true;
    }

    Element elementOf(SubscriptNode access, std::string_view counter) const
    {
        const Node& user = *m_code.parentOf(access);
        Element element{.access = &access.node(), .offset = "0", .writes = modifiedBy(user) == &access.node()};
        element.reads = !element.writes || !user.is(Syntax::Assign) || !AssignNode(user).isPlain();
        std::string base = m_code.text(access.index().span);
        const auto isOffset = [&](const Node& term) {
            return !term.has(FromMacro) && (counter.empty() ? term.is(Syntax::Number) : term.text == counter);
        };
        const auto sum = as<BinaryNode>(access.index());
        // Both terms have the same span where one macro holds them.
        const bool isSum = sum && sum->op() == "+" && sum->left().span != sum->right().span;
        if (isSum && isOffset(sum->right())) {
            element.offset = sum->right().text;
            base = m_code.text(sum->left().span);
        } else if (isSum && isOffset(sum->left())) {
            element.offset = sum->left().text;
            base = m_code.text(sum->right().span);
        } else if (isOffset(access.index())) {
            element.offset = std::exchange(base, "0");
        }
        element.base = fmt::format("{}[{}]", m_code.text(access.array().span), base);
        return element;
    }

    /// Takes the accesses of straight code in runs that share a base.
    void widenStretch(Nodes block, const std::vector<Element>& elements)
    {
        std::map<std::string, std::vector<Element>> runs;
        for (const Element& element : elements)
            runs[element.base].push_back(element);
        for (const auto& [base, run] : runs) {
            const auto interferes = [&, &own = run](const Element& other) {
                const bool writes = std::any_of(own.begin(), own.end(), [](const Element& e) { return e.writes; });
                return other.base != own[0].base && other.statement >= own.front().statement
                    && other.statement <= own.back().statement && (writes || other.writes || other.base.empty());
            };
            if (std::none_of(elements.begin(), elements.end(), interferes))
                widen(block, run, std::nullopt);
        }
    }

    /// The number of elements if the run covers 0 up to that number, and writes all of them or none. Otherwise 0.
    static std::int64_t lengthOf(const std::vector<Element>& run, const std::optional<CountedLoop>& loop)
    {
        std::set<std::int64_t> offsets;
        std::set<std::int64_t> written;
        for (const Element& element : run) {
            if (element.base.empty() || element.base != run[0].base || (loop && element.offset != loop->counter))
                return 0;
            offsets.insert(parseInteger(element.offset).value_or(-1));
            if (element.writes)
                written.insert(parseInteger(element.offset).value_or(-1));
        }
        const bool whole = *offsets.begin() == 0 && *offsets.rbegin() == std::ssize(offsets) - 1;
        if (loop)
            return loop->trips;
        return whole && (written.empty() || written == offsets) ? std::ssize(offsets) : 0;
    }

    /// Whether memory behind a name may be this array's. Pointer arguments can overlap unless one is `__restrict__`.
    bool mayOverlap(const Node& name) const
    {
        const Node* other = m_code.declarationOf(name);
        if (!other || other == m_variable)
            return !other;
        const bool isArgument = &m_code.scopeOf(*other) == &m_code.body() && m_code.body().is(Syntax::Function);
        const VariableNode variable(*other);
        if (!isArgument)
            return !variable.hasType() || !variable.type().is(Syntax::ArrayType)
                || (other->has(Extern) && m_variable->has(Extern));
        return m_info.space == Space::Global && !other->has(Restrict) && !m_variable->has(Restrict);
    }

    /// Whether loading at the start of these statements, and storing at their end, gives the same result.
    bool canMove(const std::vector<const Node*>& statements, const std::vector<Element>& run, bool writes,
                 std::string_view counter) const
    {
        std::set<std::string_view> changed;
        bool safe = true;
        for (const Node* statement : statements) {
            // The store that ends the last statement comes after every load.
            const Node* last = counter.empty() && statement == statements.back() ? expressionOf(*statement) : nullptr;
            walk(*statement, [&](const Node& node) {
                bool inMemory = node.is(Syntax::Subscript);
                const Node* root = inMemory ? containerOf(node) : modifiedBy(node);
                for (; root && containerOf(*root); root = containerOf(*root))
                    inMemory |= root->is(Syntax::Subscript);
                if (node.is(Syntax::Variable) || (root && !inMemory))
                    changed.insert(root ? root->text : node.text);
                if (root && inMemory && (writes || (modifiedBy(node) && &node != last)) && mayOverlap(*root))
                    safe = false;
            });
        }
        int counters = 0;
        walk(*run[0].access, [&](const Node& node) {
            counters += node.is(Syntax::Name) && node.text == counter;
            const bool loads = node.is(Syntax::Subscript) && node.span.begin != run[0].access->span.begin;
            safe = safe && !loads && !modifiedBy(node) && !(node.is(Syntax::Name) && changed.contains(node.text));
        });
        return safe && counters == !counter.empty();
    }

    void widen(Nodes block, const std::vector<Element>& run, const std::optional<CountedLoop>& loop)
    {
        const std::int64_t length = lengthOf(run, loop);
        const std::int64_t bytes = std::clamp<std::int64_t>(length, 0, longestRun + 1) * m_info.elementBytes;
        const bool reads = std::any_of(run.begin(), run.end(), [](const Element& element) { return element.reads; });
        const bool writes = std::any_of(run.begin(), run.end(), [](const Element& element) { return element.writes; });
        const Node& first = *block[run.front().statement];
        const Node& last = *block[run.back().statement];
        const auto width = static_cast<int>(std::min<std::int64_t>(bytes & -bytes, widestVector));
        std::vector<const Node*> statements;
        if (loop)
            statements.push_back(loop->body);
        else
            statements.assign(block.begin() + static_cast<std::ptrdiff_t>(run.front().statement),
                              block.begin() + static_cast<std::ptrdiff_t>(run.back().statement) + 1);
        if (bytes > longestRun || width <= m_info.elementBytes || first.has(FromMacro) || last.has(FromMacro)
            || first.is(Syntax::Variable) || !canMove(statements, run, writes, loop ? loop->counter : ""))
            return;

        const std::string values
            = m_code.freshName(fmt::format("{}Values{}", m_info.name, m_runs++ ? std::to_string(m_runs) : ""));
        const std::string_view vector = vectorOfBytes(width);
        std::size_t start = m_code.tokenAt(first.span.begin);
        const std::string line = '\n' + m_code.indentAt(first.span.begin);
        std::string before
            = fmt::format("__align__({}) {} {}[{}];{}", width,
                          m_code.text(elementTypeOf(VariableNode(*m_variable)).span), values, length, line);
        std::string after;
        for (std::int64_t i = 0; i < bytes / width; ++i) {
            if (reads)
                before += fmt::format("reinterpret_cast<{0}*>({1})[{2}] = reinterpret_cast<const {0}*>(&{3})[{2}];{4}",
                                      vector, values, i, run[0].base, line);
            if (writes)
                after += fmt::format("{4}reinterpret_cast<{0}*>(&{3})[{2}] = reinterpret_cast<const {0}*>({1})[{2}];",
                                     vector, values, i, run[0].base, line);
        }
        // A `#pragma unroll` stays with its loop.
        if (std::size_t pragma = start - 1; loop && m_code.inDirective(pragma)) {
            while (!m_code.token(pragma).startsLine)
                --pragma;
            start = m_code.token(pragma + 1).is("pragma") ? pragma : start;
        }
        const std::uint32_t begin = m_code.token(start).span.begin;
        const std::string ownIndent = m_code.indentAt(begin);
        m_edits.insert(begin,
                       line.substr(std::min(line.size(), 1 + ownIndent.size()))
                           + before.substr(0, before.size() - line.size()) + '\n' + ownIndent);
        m_edits.insert(last.span.end, after);
        for (const Element& element : run)
            m_edits.replace(element.access->span, fmt::format("{}[{}]", values, element.offset));
        m_widest = std::max(m_widest, width);
        if (loop && (!loop->bound->is(Syntax::Number) || loop->bound->has(FromMacro)))
            m_notes.push_back(
                fmt::format("{} is written for {} = {}.", values, m_code.text(loop->bound->span), length));
    }

    const Subject& m_subject;
    const Code& m_code;
    const ArrayInfo& m_info;
    const Node* m_variable;
    Edits m_edits;
    std::vector<std::string> m_notes;
    int m_runs = 0;
    int m_widest = 0;
};

} // namespace

Change widenAccesses(const Subject& subject, int array)
{
    return Widener(subject, array).run();
}

} // namespace coalescope::advice
