// Pads the rows of a tile. It tries the edits that an author would make, the smallest first: change a constant such as
// PAD, lengthen the declared rows, stretch `row * PITCH`, or send every subscript through a function.

#include "model/advice/rewrites/tile.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::advice {
namespace {

/// The number in `#define NAME 1` or `NAME = 1;`, for the token of that name.
std::optional<Span> definedNumber(const Code& code, std::size_t name)
{
    const bool isMacro = code.token(name - 1).is("define");
    std::size_t at = name + (isMacro ? 1 : 2);
    const bool bracketed = code.token(at).is("(") && code.token(at + 2).is(")");
    const Token& next = code.token(at + (bracketed ? 3 : 1));
    at += bracketed;
    const bool defines = isMacro ? next.startsLine : code.token(name + 1).is("=") && isOneOf(next.text, "; , > }");
    if (defines && code.token(at).kind == Token::Kind::Number)
        return std::optional(code.token(at).span);
    return std::nullopt;
}

/// A constant and the names that follow from it; nothing if it does more than size and index arrays in this kernel.
std::vector<std::string_view> layoutNames(const Code& code, std::string_view constant)
{
    constexpr std::size_t mostNames = 32;
    std::vector<std::string_view> names{constant};
    for (std::size_t i = 0; i < names.size(); ++i) {
        for (std::size_t at : code.occurrences(names[i])) {
            const Node* item = code.itemAround(code.token(at).span.begin);
            const bool elsewhere = item && item->is(Syntax::Function) && item != &code.body();
            if (elsewhere && item->has(GlobalSpace))
                return {};
            std::string_view derived = code.macroAround(at);
            bool harmless = code.token(at + 1).is("=") || code.token(at - 1).is("ifndef")
                || (elsewhere && !item->has(DeviceSpace));
            int depth = 0;
            for (std::size_t before = at - 1;
                 !code.inDirective(at) && !harmless && before < at && !isOneOf(code.token(before).text, "; { }");
                 --before) {
                depth += code.token(before).is("[") - code.token(before).is("]");
                harmless = depth > 0 || code.token(before).is("static_assert");
                if (code.token(before).is("=") && code.token(before - 1).isWord() && derived.empty())
                    derived = code.token(before - 1).text;
            }
            if (!harmless && (derived.empty() || names.size() > mostNames))
                return {};
            if (!harmless && std::find(names.begin(), names.end(), derived) == names.end())
                names.push_back(derived);
        }
    }
    return names;
}

/// The `// launch:` line outranks a definition, so it has to agree.
void updateLaunchLine(const Code& code, Edits& edits, const std::string& name, std::int64_t value)
{
    const std::string& text = code.text();
    const std::size_t line = text.find("launch:");
    if (line >= code.token(0).span.begin)
        return;
    for (std::size_t at = line; (at = text.find(name + '=', at + 1)) < text.find('\n', line);) {
        const std::size_t begin = at + name.size() + 1;
        if (text[at - 1] == ' ' || text[at - 1] == '\t' || text[at - 1] == ':')
            edits.replace(
                {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(text.find_first_of(" \t\r\n", begin))},
                std::to_string(value));
    }
}

std::string paddingTitle(const std::string& array, std::int64_t padding)
{
    return fmt::format("{} the rows of {} by {}", padding < 0 ? "Shorten" : "Pad", array,
                       counted(std::abs(padding), "element"));
}

} // namespace

Tile::Reindex Tile::paddedIndex(std::int64_t padding) const
{
    return [pitch = m_pitch, padding](std::int64_t index) {
        return index % pitch < pitch + padding ? index + index / pitch * padding : Move::nowhere;
    };
}

/// A constant such as PAD that the length of a row follows from.
const Parameter* Tile::paddingConstant() const
{
    std::vector<Span> sizes;
    if (!m_info.extents.empty())
        sizes.push_back(m_uses.declaration.subscripts.back());
    for (const Mention& mention : m_uses.mentions) {
        if (m_info.extents.empty() && !mention.subscripts.empty())
            sizes.push_back(mention.subscripts[0]);
    }
    for (const Parameter& parameter : m_subject.kernel().parameters) {
        if (!soundsLike(parameter.name, {"pad", "skew"}))
            continue;
        for (std::string_view name : layoutNames(m_code, parameter.name)) {
            for (std::size_t at : m_code.occurrences(name)) {
                if (std::any_of(sizes.begin(), sizes.end(), [&](Span s) { return contains(s, m_code.token(at).span); }))
                    return &parameter;
            }
        }
    }
    return nullptr;
}

std::int64_t Tile::declaredPadding() const
{
    if (const Parameter* constant = paddingConstant())
        return std::clamp<std::int64_t>(constant->value, 0, m_pitch - 1);
    if (isFlat())
        return 0;
    const std::size_t last = m_code.tokenAt(m_uses.declaration.subscripts.back().end) - 1;
    const std::int64_t added = m_code.token(last - 1).is("+") ? parseInteger(m_code.token(last).text).value_or(0) : 0;
    return added < m_pitch ? added : 0;
}

Change Tile::padded(std::int64_t padding) const
{
    if (padding <= -m_pitch)
        throw InputError(fmt::format("a row of {} has only {}", m_info.name, counted(m_pitch, "element")));
    requireWholeVectors(padding, fmt::format("padding by {}", padding));
    std::vector<std::function<Change()>> attempts;
    const Parameter* constant = paddingConstant();
    if (constant && constant->value + padding >= 0) {
        // A value that the user sets outranks the source, so the fix cannot go through that name.
        if (!m_subject.input().options().values.contains(constant->name))
            attempts.emplace_back([&] { return withConstant(*constant, padding); });
        if (!isFlat())
            attempts.emplace_back([&] { return withLongerRows(padding, constant); });
    }
    if (isFlat()) {
        attempts.emplace_back([&] { return withPaddedIndices(padding, true); });
        attempts.emplace_back([&] { return withPaddedIndices(padding, false); });
    } else {
        attempts.emplace_back([&] { return withLongerRows(padding, nullptr); });
    }
    return firstThatHolds(attempts);
}

Change Tile::withConstant(const Parameter& constant, std::int64_t padding) const
{
    const std::int64_t value = constant.value + padding;
    Edits edits(m_code);
    for (std::size_t at : m_code.occurrences(constant.name)) {
        if (const auto number = definedNumber(m_code, at))
            edits.replace(*number, std::to_string(value));
    }
    updateLaunchLine(m_code, edits, constant.name, value);
    return checkedPadding(fmt::format("Set {} to {}", constant.name, value), edits, padding, isFlat());
}

Change Tile::withLongerRows(std::int64_t padding, const Parameter* replaced) const
{
    Edits edits(m_code);
    const Span extent = m_uses.declaration.subscripts.back();
    if (!replaced) {
        edits.replace(extent, edits.plus(extent, padding));
        return checkedPadding(paddingTitle(m_info.name, padding), edits, padding, false);
    }
    for (std::size_t at : m_code.occurrences(replaced->name)) {
        if (contains(extent, m_code.token(at).span))
            edits.replace(m_code.token(at).span, std::to_string(replaced->value + padding));
    }
    return checkedPadding(
        fmt::format("Pad the rows of {} by {} in place of {}", m_info.name, replaced->value + padding, replaced->name),
        edits, padding, false);
}

/// Turns `row * PITCH + column` into `row * (PITCH + 1) + column`. False if the subscript has another form.
bool Tile::stretchProduct(Edits& edits, const Mention& mention, std::int64_t padding) const
{
    std::vector<Span> factors;
    for (const Node* term : mention.index ? termsOf(*mention.index) : std::vector<const Node*>()) {
        if (!isOperator(term, Syntax::Binary, "*"))
            continue;
        const BinaryNode product(*term);
        const Node& factor = m_code.valueOf(product.right()) == m_pitch ? product.right() : product.left();
        if (m_code.valueOf(factor) == m_pitch && factor.span != term->span)
            factors.push_back(factor.span);
    }
    for (Span factor : factors) {
        const bool bracketed = m_code.token(m_code.tokenAt(factor.begin) - 1).is("(")
            && m_code.token(m_code.tokenAt(factor.end)).is(")");
        const std::string longer = edits.plus(factor, padding);
        edits.replace(factor, bracketed ? longer : '(' + longer + ')');
    }
    return !factors.empty();
}

Change Tile::withPaddedIndices(std::int64_t padding, bool inPlace) const
{
    const Formula formula = [&](const std::string& i) {
        return fmt::format("{0} {1} {0} / {2}{3}", i, padding < 0 ? '-' : '+', m_pitch,
                           std::abs(padding) > 1 ? fmt::format(" * {}", std::abs(padding)) : "");
    };
    Edits edits(m_code);
    requireSubscripts(m_subject, m_array, m_uses);
    std::vector<Span> others;
    for (const Mention& mention : m_uses.mentions) {
        if (!inPlace || !stretchProduct(edits, mention, padding))
            others.push_back(mention.subscripts[0]);
    }
    applyFormula(edits, others, "pad", formula);
    if (!m_info.extents.empty()) {
        const Span size = m_uses.declaration.subscripts[0];
        const Node* product = m_uses.declaration.index;
        if (!isOperator(product, Syntax::Binary, "*") || !stretchProduct(edits, m_uses.declaration, padding))
            edits.replace(size, formula(edits.operand(size)));
    }
    const std::string title = others.size() < m_uses.mentions.size() || padding < 0
        ? paddingTitle(m_info.name, padding)
        : fmt::format("Pad {} by {} after every {}", m_info.name, counted(padding, "element"), m_pitch);
    return checkedPadding(title, edits, padding, others.size() < m_uses.mentions.size());
}

Change Tile::checkedPadding(std::string title, const Edits& edits, std::int64_t padding, bool watch) const
{
    const Subject after = m_subject.with(edits.result());
    if (!m_info.extents.empty() && after.array(m_array).extents == m_info.extents && m_info.extents.back() >= m_pitch)
        throw InputError(fmt::format("the size of {} does not follow", m_info.name));
    Moves moves{{m_info.name, moveOf(paddedIndex(padding))}};
    // One constant often pads several tiles.
    for (int other = 0; other < std::ssize(m_subject.kernel().arrays); ++other) {
        const ArrayInfo& info = m_subject.array(other);
        if (other == m_array || after.array(after.arrayNamed(info.name)).extents == info.extents)
            continue;
        const Tile tile(m_subject, other);
        moves[info.name] = tile.moveOf(tile.paddedIndex(padding));
        if (padding < 0 || tile.isFlat() || tile.m_uses.throughPointers) {
            m_subject.requireSeen(m_subject.footprint({}), other);
            watch = true;
        }
    }
    Change change = checked(std::move(title), after, moves, watch || padding < 0);
    noteDynamicSize(change, rows() * padding,
                    fmt::format("{} by {} B for every {} B", padding < 0 ? "shrink" : "grow",
                                std::abs(padding) * m_info.elementBytes, grouped(m_pitch * m_info.elementBytes)));
    return change;
}

} // namespace coalescope::advice
