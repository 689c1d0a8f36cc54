#include "model/advice/rewrites/alignment.h"

#include "model/advice/subject/edits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::advice {
namespace {

/// Whether a value ends up in addresses and nowhere else, through the variables that it initialises.
bool onlyAddresses(const Code& code, const Node& value, int depth = 0)
{
    const Node* use = &value;
    const Node* parent = code.parentOf(value);
    for (; isOperator(parent, Syntax::Binary, "+ - *") || (parent && parent->is(Syntax::Cast));
         parent = code.parentOf(*use))
        use = parent;
    constexpr int deepest = 4;
    if (!parent || depth > deepest)
        return false;
    if (parent->is(Syntax::Subscript) || isOperator(parent, Syntax::Unary, "*"))
        return true;
    const auto assignment = as<AssignNode>(parent);
    const auto variable = as<VariableNode>(assignment ? code.declarationOf(assignment->target()) : parent);
    if (!variable || !variable->hasType())
        return false;
    if (variable->type().is(Syntax::PointerType))
        return true;
    const std::vector<const Node*> names = code.namesOf(*variable);
    return std::all_of(names.begin(), names.end(), [&](const Node* name) {
        const Node& user = *code.parentOf(*name);
        return (user.is(Syntax::Assign) && modifiedBy(user) == name) || onlyAddresses(code, *name, depth + 1);
    });
}

/// The tokens that are a parameter's name beside an operator, in the addresses of the kernel.
std::set<Span> addressOperands(const Code& code, const std::string& name, std::string_view operation)
{
    std::set<Span> spans;
    bool inMacros = false;
    bool macrosDoMore = false;
    walk(code.root(), [&](const Node& node) {
        const bool written = node.span.end - node.span.begin == name.size() && code.text(node.span) == name;
        if (!(node.is(Syntax::Name) ? node.text == name : node.is(Syntax::Number) && written)
            || !isOperator(code.parentOf(node), Syntax::Binary, operation))
            return;
        const bool wanted = contains(code.body().span, node.span) && onlyAddresses(code, node);
        if (written && wanted)
            spans.insert(node.span);
        inMacros |= !written && wanted;
        macrosDoMore |= !written && !wanted;
    });
    for (std::size_t at : code.occurrences(name)) {
        const auto beside = [&](std::size_t step) {
            return code.token(at - step).is(operation) || code.token(at + step).is(operation);
        };
        const bool bracketed = code.token(at - 1).is("(") && code.token(at + 1).is(")");
        if (inMacros && !macrosDoMore && !code.macroAround(at).empty() && beside(bracketed ? 2 : 1))
            spans.insert(code.token(at).span);
    }
    if (spans.empty())
        throw InputError(fmt::format("{} does not stand in addresses alone", name));
    return spans;
}

/// Whether the parameter has more than 32 bits, which a product with it may need.
bool isWide(const Code& code, std::string_view name)
{
    return hasPart(code.root(), [&](const Node& node) {
        const auto variable = as<VariableNode>(node);
        return variable && variable->name() == name && variable->hasType()
            && soundsLike(variable->type().text, {"size_t", "long", "64", "ptrdiff"});
    });
}

/// Puts a constant in a parameter's place, and finds out from the addresses which arrays that moves.
class Realigner {
public:
    /// The new place of a byte, given the parameter's old and new value in bytes.
    using Rule = std::int64_t (*)(std::int64_t offset, std::int64_t from, std::int64_t to);

    struct Moved {
        std::string array;
        std::int64_t from = 0;
        std::int64_t to = 0;
    };

    Realigner(const Subject& subject, const Parameter& parameter, int bytes, std::string_view operation)
        : m_subject(subject)
        , m_old(parameter.value)
    {
        const Code& code = subject.code();
        const std::set<Span> operands = addressOperands(code, parameter.name, operation);
        // Which arrays the parameter counts in is not known yet, so it is rounded for the smallest elements among the
        // costly.
        int grain = bytes;
        for (int array = 0; array < std::ssize(subject.kernel().arrays); ++array) {
            if (subject.array(array).space == Space::Global && subject.sample().excess[array])
                grain = std::min(grain, grainOf(subject.array(array)));
        }
        m_new = roundedUp(m_old, bytes / grain);
        if (m_old < 1 || m_old > INT32_MAX / 2 || m_new == m_old)
            throw InputError(fmt::format("{} is aligned already", parameter.name));
        const std::string constant = code.freshName(constantName(parameter.name, "ALIGNED"));
        Edits edits(code);
        edits.define(code.body().span.begin,
                     fmt::format("constexpr {} {} = {}; // {} = {}, rounded up",
                                 isWide(code, parameter.name) ? "long long" : "int", constant, m_new, parameter.name,
                                 m_old));
        for (Span span : operands)
            edits.replace(span, constant);
        m_after.emplace(subject.with(edits.result()));
    }

    std::int64_t value() const { return m_new; }
    const UserInput& input() const { return m_after->input(); }

    /// Throws InputError unless each array stays, or moves by the rule with the parameter counting elements or bytes.
    std::vector<Moved> movedBy(Rule rule) const
    {
        const auto movesIn = [&](bool elements) {
            Moves moves;
            for (const ArrayInfo& array : m_subject.kernel().arrays) {
                const std::int64_t unit = elements ? array.elementBytes : 1;
                moves[array.name]
                    = {grainOf(array), [=, this](std::int64_t at) { return rule(at, m_old * unit, m_new * unit); }};
            }
            return moves;
        };
        const Moves none = stationary(movesIn(true));
        Footprint found = footprintOf(m_after->kernel(), m_subject.sample().warps, none, true, m_subject.job());
        Footprint still = m_subject.footprint(none);
        Footprint byElements = m_subject.footprint(movesIn(true));
        Footprint byBytes = m_subject.footprint(movesIn(false));
        std::vector<Moved> moved;
        for (int i = 0; i < std::ssize(m_subject.kernel().arrays); ++i) {
            const ArrayInfo& array = m_subject.array(i);
            const std::uint64_t digest = found.digests[array.name];
            m_subject.requireSeen(still, i);
            if (digest == still.digests[array.name])
                continue;
            const std::int64_t unit = digest == byElements.digests[array.name] ? array.elementBytes : 1;
            if (array.space != Space::Global || !array.extents.empty()
                || (unit == 1 && digest != byBytes.digests[array.name]))
                throw InputError(fmt::format("the accesses to {} would not move together", array.name));
            moved.push_back({array.name, m_old * unit, m_new * unit});
        }
        return moved;
    }

private:
    const Subject& m_subject;
    std::int64_t m_old;
    std::int64_t m_new = 0;
    std::optional<Subject> m_after;
};

std::string shiftNote(const std::string& array, std::int64_t bytes)
{
    return fmt::format("The host must store the data of {} {} B further on, in an allocation that is so much longer.",
                       array, bytes);
}

} // namespace

Change alignPitch(const Subject& subject, const Parameter& pitch, int bytes)
{
    const Realigner realigner(subject, pitch, bytes, "*");
    Change change{
        fmt::format("Use a pitch of {} in place of {}", realigner.value(), pitch.name), {realigner.input()}, "row"};
    const auto stretch = [](std::int64_t at, std::int64_t from, std::int64_t to) {
        return at < 0 ? Move::nowhere : at / from * to + at % from;
    };
    for (const Realigner::Moved& moved : realigner.movedBy(stretch)) {
        change.rewrite.memoryBytes += moved.to - moved.from;
        change.rewrite.moves[moved.array] = [=](std::int64_t at) { return stretch(at, moved.from, moved.to); };
        change.rewrite.notes.push_back(fmt::format("The host must store the rows of {} {} B apart, not {} B.",
                                                   moved.array, grouped(moved.to), grouped(moved.from)));
    }
    change.rewrite.notes.push_back(fmt::format("The new constant must be raised if {} grows past it.", pitch.name));
    return change;
}

Change alignOffset(const Subject& subject, const Parameter& offset, int bytes)
{
    const Realigner realigner(subject, offset, bytes, "+");
    Change change{fmt::format("Use an offset of {} in place of {}", realigner.value(), offset.name),
                  {realigner.input()}};
    for (const Realigner::Moved& moved :
         realigner.movedBy([](std::int64_t at, std::int64_t from, std::int64_t to) { return at + to - from; })) {
        change.rewrite.memoryBytes += moved.to - moved.from;
        change.rewrite.moves[moved.array] = [=](std::int64_t at) { return at + moved.to - moved.from; };
        change.rewrite.notes.push_back(shiftNote(moved.array, moved.to - moved.from));
    }
    return change;
}

Change alignStart(const Subject& subject, int array, int bytes)
{
    const Code& code = subject.code();
    const ArrayInfo& info = subject.array(array);
    Address first = info.start;
    if (subject.isPattern() && !subject.sample().requests.empty()) {
        const Request& request = subject.sample().requests[0].request;
        first = request.addresses[firstLane(request.mask)];
    }
    int elements = 0;
    while (elements < bytes
           && (first + static_cast<Address>(elements) * static_cast<Address>(info.elementBytes))
               % static_cast<Address>(bytes))
        ++elements;
    const Node* pointer = subject.declarationOf(array);
    const bool isArgument = pointer && pointer->is(Syntax::Variable) && pointer->text == info.name
        && !pointer->has(Const) && code.body().is(Syntax::Function) && &code.scopeOf(*pointer) == &code.body();
    if (elements % bytes == 0 || !(subject.isPattern() || isArgument))
        throw InputError(fmt::format("the start of {} cannot be moved to a better place", info.name));

    Edits edits(code);
    if (subject.isPattern())
        edits.replace(code.whole(), edits.plus(code.whole(), elements));
    else
        edits.startKernelWith(fmt::format("{} += {};", info.name, elements));
    const Subject after = subject.with(edits.result());
    const std::int64_t shift = std::int64_t{elements} * info.elementBytes;
    const Moves moves{{info.name, {grainOf(info), [shift](std::int64_t at) { return at + shift; }}}};
    subject.confirm(after, moves, stationary(moves), std::nullopt);
    return {fmt::format("Start {} on a {} B boundary", info.name, bytes),
            {after.input(), {shiftNote(info.name, shift)}, shift, subject.outsideOfBlock(moves)}};
}

} // namespace coalescope::advice
