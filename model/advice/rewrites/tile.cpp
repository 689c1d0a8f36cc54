#include "model/advice/rewrites/tile.h"

#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::advice {
namespace {

/// `value / divisor % modulus * factor`, without the steps that do nothing.
std::string bitsOf(const std::string& value, int skipped, const Swizzle& swizzle)
{
    return fmt::format("{}{} % {}{}", value, skipped ? fmt::format(" / {}", 1 << skipped) : "", 1 << swizzle.bits,
                       swizzle.base ? fmt::format(" * {}", 1 << swizzle.base) : "");
}

} // namespace

bool isTile(const Subject& subject, int array)
{
    const ArrayInfo& info = subject.array(array);
    return subject.isPattern() || (info.space == Space::Shared && (info.extents.empty() || elementsOf(info) > 1));
}

const Node* constantFactor(const Code& code, const Node& product)
{
    if (!isOperator(&product, Syntax::Binary, "*"))
        return nullptr;
    const BinaryNode factors(product);
    const auto left = code.valueOf(factors.left());
    const auto right = code.valueOf(factors.right());
    if (!left && !right)
        return nullptr;
    return left > right ? &factors.left() : &factors.right();
}

Tile::Tile(const Subject& subject, int array, std::optional<std::int64_t> pitch)
    : m_subject(subject)
    , m_code(subject.code())
    , m_array(array)
    , m_info(subject.array(array))
    , m_uses(usesOf(subject, array))
    , m_pitch(pitch && isFlat() ? *pitch : writtenPitch())
{
    if (!isTile(subject, array) || m_pitch < 1)
        throw InputError(fmt::format("{} is not an array in shared memory", m_info.name));
    if (!subject.isPattern() && m_uses.declaration.subscripts.size() != rankOf(m_info))
        m_code.refuse(m_uses.declaration.span,
                      fmt::format("the sizes of {} are not written in its declaration", m_info.name));
}

/// As declared or, for a flat array, the constant that subscripts multiply by most often. Without one, a row is once
/// across the banks.
std::int64_t Tile::writtenPitch() const
{
    if (!isFlat())
        return m_info.extents.back();
    constexpr std::int64_t shortestRow = 8;
    std::map<std::int64_t, int> votes;
    const auto vote = [&](const Node& term) {
        const Node* factor = constantFactor(m_code, term);
        const std::int64_t value = factor ? *m_code.valueOf(*factor) : 0;
        if (value >= shortestRow && value <= INT32_MAX && (m_info.extents.empty() || value < m_info.extents[0]))
            ++votes[value];
    };
    std::vector<const Node*> uses;
    uses.reserve(m_uses.names.size() + m_uses.mentions.size());
    for (const Node* name : m_uses.names) {
        if (const auto subscript = as<SubscriptNode>(m_code.parentOf(*name)))
            uses.push_back(&subscript->index());
    }
    for (const Mention& mention : m_uses.mentions)
        uses.push_back(mention.isSum || m_subject.isPattern() ? mention.index : nullptr);
    for (const Node* use : uses) {
        for (const Node* term : use ? termsOf(*use) : std::vector<const Node*>()) {
            const auto variable = as<VariableNode>(m_code.declarationOf(*term));
            for (const Node* part : termsOf(variable && variable->initializer() ? *variable->initializer() : *term))
                vote(*part);
        }
    }
    const auto most = std::max_element(votes.begin(), votes.end(), [](auto a, auto b) { return a.second < b.second; });
    if (most != votes.end())
        return most->first;
    const BankRule* banks = m_subject.gpu().bankRule({Space::Shared});
    return std::max(1, (banks ? banks->banks * banks->bankBytes : profilerLineBytes) / m_info.elementBytes);
}

std::int64_t Tile::rows() const
{
    if (!isFlat())
        return m_info.extents[m_info.extents.size() - 2];
    const std::int64_t reached
        = roundedUp(m_subject.sample().reach[m_array], m_info.elementBytes) / m_info.elementBytes;
    return std::max<std::int64_t>(1,
                                  roundedUp(m_info.extents.empty() ? reached : m_info.extents[0], m_pitch) / m_pitch);
}

Tile::Reindex Tile::transposedIndex() const
{
    return [pitch = m_pitch, height = rows()](std::int64_t index) {
        const std::int64_t within = index % (pitch * height);
        return index - within + within % pitch * height + within / pitch;
    };
}

Tile::Reindex Tile::swizzledIndex(const Swizzle& swizzle)
{
    return [swizzle](std::int64_t index) {
        return static_cast<std::int64_t>(swizzle.apply(static_cast<std::uint64_t>(index)));
    };
}

Move Tile::moveOf(Reindex reindex) const
{
    constexpr std::int64_t farthest = std::int64_t{1} << 40;
    const std::int64_t bytes = m_info.elementBytes;
    const std::int64_t end = m_info.extents.empty() ? farthest : elementsOf(m_info) * bytes;
    return {grainOf(m_info), [reindex = std::move(reindex), bytes, end](std::int64_t offset) {
                const std::int64_t index = offset < 0 || offset >= end ? Move::nowhere : reindex(offset / bytes);
                return index == Move::nowhere ? index : index * bytes + offset % bytes;
            }};
}

std::vector<Span> Tile::flatSubscripts() const
{
    requireSubscripts(m_subject, m_array, m_uses);
    std::vector<Span> subscripts;
    subscripts.reserve(m_uses.mentions.size());
    for (const Mention& mention : m_uses.mentions)
        subscripts.push_back(mention.subscripts[0]);
    return subscripts;
}

/// A kernel gets a function, so that each subscript is still evaluated once.
void Tile::applyFormula(Edits& edits, const std::vector<Span>& subscripts, const std::string& name,
                        const Formula& formula) const
{
    if (subscripts.empty())
        return;
    if (m_subject.isPattern())
        return edits.replace(subscripts[0], formula(edits.operand(subscripts[0])));
    const std::string function = m_code.freshName(name + capitalized(m_info.name));
    for (Span subscript : subscripts)
        edits.replace(subscript, fmt::format("{}({})", function, edits.textOf(subscript)));
    edits.define(m_uses.declaration.span.begin,
                 fmt::format("__device__ inline unsigned {}(unsigned i) {{ return {}; }}", function, formula("i")));
}

Change Tile::checked(std::string title, const Subject& after, const Moves& moves, bool watch) const
{
    m_subject.confirm(after, moves, stationary(moves),
                      watch || m_uses.throughPointers ? std::optional(m_array) : std::nullopt);
    Change change{std::move(title), {after.input()}};
    for (const auto& [name, move] : moves) {
        const ArrayInfo& old = m_subject.array(m_subject.arrayNamed(name));
        change.rewrite.memoryBytes
            += (elementsOf(after.array(after.arrayNamed(name))) - elementsOf(old)) * old.elementBytes;
    }
    if (m_subject.isPattern())
        change.rewrite.notes.emplace_back("Every other access to this array must use the new layout too.");
    return change;
}

void Tile::requireWholeVectors(std::int64_t elements, std::string_view change) const
{
    const int widest = m_subject.widestAccess(m_array);
    if (elements * m_info.elementBytes % widest)
        throw InputError(
            fmt::format("{} would split or misalign the {}-byte accesses to {}", change, widest, m_info.name));
}

/// `elements` is how many more the sampled blocks need.
void Tile::noteDynamicSize(Change& change, std::int64_t elements, const std::string& rule) const
{
    if (!m_info.extents.empty())
        return;
    change.rewrite.memoryBytes += elements * m_info.elementBytes;
    if (!m_subject.isPattern())
        change.rewrite.notes.push_back(fmt::format("The launch's dynamic shared memory must {}.", rule));
}

Change Tile::transposed() const
{
    requireSubscripts(m_subject, m_array, m_uses);
    requireWholeVectors(1, "transposing");
    Edits edits(m_code);
    if (isFlat()) {
        if (!m_subject.isPattern() && (m_info.extents.empty() || m_info.extents[0] % m_pitch))
            throw InputError(fmt::format("{} is not declared as whole rows of {}", m_info.name, m_pitch));
        applyFormula(edits, flatSubscripts(), "transpose", [&](const std::string& i) {
            return fmt::format("{0} % {1} * {2} + {0} / {1}", i, m_pitch, rows());
        });
    } else {
        const std::size_t column = rankOf(m_info) - 1;
        requirePureSubscripts(m_code, m_uses, column - 1, column + 1);
        std::vector<Mention> mentions = m_uses.mentions;
        mentions.push_back(m_uses.declaration);
        for (const Mention& mention : mentions) {
            std::string row = edits.textOf(mention.subscripts[column - 1]);
            edits.replace(mention.subscripts[column - 1], edits.textOf(mention.subscripts[column]));
            edits.replace(mention.subscripts[column], std::move(row));
        }
    }
    return checked("Transpose " + m_info.name, m_subject.with(edits.result()),
                   {{m_info.name, moveOf(transposedIndex())}}, false);
}

/// Returns the rule in words.
std::string Tile::swizzleRows(Edits& edits, const Swizzle& swizzle) const
{
    const std::size_t column = rankOf(m_info) - 1;
    const int skipped = swizzle.base + swizzle.shift - std::countr_zero(static_cast<std::uint64_t>(m_pitch));
    const bool staysInRow = m_pitch % (std::int64_t{1} << (swizzle.base + swizzle.bits)) == 0;
    const bool byRow = staysInRow && std::has_single_bit(static_cast<std::uint64_t>(m_pitch)) && skipped >= 0
        && (column == 1 || rows() % (std::int64_t{1} << (skipped + swizzle.bits)) == 0);
    requirePureSubscripts(m_code, m_uses, byRow ? column - 1 : 0, byRow ? column : column + 1);
    for (const Mention& mention : m_uses.mentions) {
        const std::vector<Span>& at = mention.subscripts;
        std::string index = edits.operand(at[0]);
        for (std::size_t i = 1; i <= column; ++i)
            index = fmt::format("({} * {} + {})", index, m_info.extents[i], edits.operand(at[i], Code::Binding::Sum));
        const std::string mask = byRow ? bitsOf(edits.operand(at[column - 1]), skipped, swizzle)
                                       : bitsOf(index, swizzle.base + swizzle.shift, swizzle);
        if (staysInRow) {
            edits.replace(at[column], fmt::format("{} ^ ({})", edits.operand(at[column]), mask));
            continue;
        }
        std::int64_t step = elementsOf(m_info);
        for (std::size_t i = 0; i <= column; ++i) {
            step /= m_info.extents[i];
            edits.replace(at[i],
                          fmt::format("({} ^ ({})){}{}", index, mask, step > 1 ? fmt::format(" / {}", step) : "",
                                      i ? fmt::format(" % {}", m_info.extents[i]) : ""));
        }
    }
    if (byRow && !skipped && !swizzle.base && rows() <= 1 << swizzle.bits)
        return "column ^= row";
    return byRow ? "column ^= " + bitsOf("row", skipped, swizzle) : "";
}

Change Tile::swizzled(const Swizzle& swizzle) const
{
    constexpr int indexBits = 30;
    if (swizzle.bits < 1 || swizzle.base < 0 || swizzle.shift < 1
        || std::int64_t{swizzle.bits} + swizzle.base + swizzle.shift > indexBits)
        throw InputError(
            fmt::format("a swizzle needs B and S of at least 1, M of at least 0, and a sum of at most {}", indexBits));
    const std::int64_t group = std::int64_t{1} << (swizzle.base + swizzle.bits);
    if (elementsOf(m_info) % group)
        throw InputError(fmt::format("this swizzle reorders groups of {} elements, so it would reach past the {} of {}",
                                     grouped(group), grouped(elementsOf(m_info)), m_info.name));
    requireSubscripts(m_subject, m_array, m_uses);
    requireWholeVectors(std::int64_t{1} << swizzle.base, "this swizzle");

    Edits edits(m_code);
    const Formula mask = [&](const std::string& i) { return bitsOf(i, swizzle.base + swizzle.shift, swizzle); };
    std::string rule;
    if (isFlat())
        applyFormula(edits, flatSubscripts(), "swizzle", [&](auto& i) { return fmt::format("{} ^ ({})", i, mask(i)); });
    else
        rule = swizzleRows(edits, swizzle);
    Change change
        = checked(fmt::format("Swizzle {}: {}", m_info.name, rule.empty() ? "index ^= " + mask("index") : rule),
                  m_subject.with(edits.result()), {{m_info.name, moveOf(swizzledIndex(swizzle))}}, false);
    const std::int64_t reached = m_subject.sample().reach[m_array] / m_info.elementBytes;
    noteDynamicSize(change, m_subject.isPattern() ? 0 : roundedUp(reached, group) - reached,
                    fmt::format("be a multiple of {} B", grouped(group * m_info.elementBytes)));
    return change;
}

} // namespace coalescope::advice
