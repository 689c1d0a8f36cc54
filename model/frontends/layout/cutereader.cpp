// One grammar reads CuTe as it prints, as C++ and as Python, and works each expression out as it goes:
//   text  = [words '='] chain [';' text]     chain = pair {'o' pair}     pair = sum [':' sum]
// Types and calls are alike here, so `Shape<_8>{}` and `make_shape(8)` are both a name with arguments.

#include "model/frontends/layout/cutevalue.h"
#include "model/frontends/layout/notations.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>

namespace coalescope::layout {

namespace {

class CuteReader {
public:
    explicit CuteReader(Cursor& cursor)
        : m_cursor(cursor)
    {
    }

    /// The value of the last statement.
    CuteValue statements()
    {
        for (;;) {
            const std::string_view name = definedName();
            const CuteValue value = chain();
            m_names[name] = value;
            const bool isEnded = m_cursor.accept(";");
            if (m_cursor.atEnd() || (!isEnded && name.empty()))
                return value;
        }
    }

private:
    /// Takes `using Atom =`, `constexpr int n =` or the `sA:` in front of a print. Empty if there is none.
    std::string_view definedName()
    {
        std::size_t words = 0;
        while (m_cursor.peek(words).kind == Word::Kind::Name)
            ++words;
        const bool isLabel = m_cursor.peek(words).text == ":" && !m_cursor.peek().text.starts_with('_');
        if (words == 0 || (m_cursor.peek(words).text != "=" && !isLabel))
            return {};
        const std::string_view name = m_cursor.peek(words - 1).text;
        for (std::size_t i = 0; i <= words; ++i)
            m_cursor.take();
        return name;
    }

    CuteValue chain()
    {
        const Nesting nesting = m_cursor.descend();
        const Word& first = m_cursor.peek();
        CuteValues links{pair()};
        // A tensor prints its swizzle and its pointer as `Sw<3,4,3>_smem_ptr`.
        while (m_cursor.accept("o") || m_cursor.accept("∘") || m_cursor.peek().text.ends_with("_ptr"))
            links.push_back(pair());
        return links.size() == 1 ? links.front() : Cursor::at(first, [&] { return composed(links); });
    }

    CuteValue pair()
    {
        CuteValue shape = sum();
        const Word& colon = m_cursor.peek();
        if (!m_cursor.accept(":"))
            return shape;
        const CuteValue stride = sum();
        // A tensor's print ends with a colon.
        if (m_cursor.peek(1).kind == Word::Kind::End)
            m_cursor.accept(":");
        return Cursor::at(colon, [&] {
            return CuteValue{CuteValue::Kind::Layout, withStrides(shape.asNumbers(), stride.asNumbers())};
        });
    }

    CuteValue sum()
    {
        CuteValue value = product();
        while (isOneOf(m_cursor.peek().text, "+ -")) {
            const Word& sign = m_cursor.take();
            value = computed(sign, value, product());
        }
        return value;
    }

    CuteValue product()
    {
        CuteValue value = atom();
        while (isOneOf(m_cursor.peek().text, "* / %")) {
            const Word& sign = m_cursor.take();
            value = computed(sign, value, atom());
        }
        return value;
    }

    static CuteValue computed(const Word& sign, const CuteValue& left, const CuteValue& right)
    {
        return CuteValue::number(Cursor::at(sign, [&] {
            const std::int64_t a = left.asNumber();
            const std::int64_t b = right.asNumber();
            if (isOneOf(sign.text, "+ -"))
                return checkedProduct(sign.text == "+" ? a + b : a - b, 1);
            if (sign.text == "*")
                return checkedProduct(a, b);
            if (b == 0)
                throw InputError("this divides by zero");
            return sign.text == "/" ? a / b : a % b;
        }));
    }

    CuteValue atom()
    {
        const Word& word = m_cursor.peek();
        if (m_cursor.accept("_") || word.text == "-" || word.kind == Word::Kind::Number)
            return CuteValue::number(m_cursor.takeNumber());
        if (m_cursor.accept("(")) {
            const CuteValues items = arguments(")");
            if (items.size() == 1 && items.front().kind != CuteValue::Kind::Numbers)
                return items.front();
            return Cursor::at(word, [&] { return *applyCuteName("tuple", items); });
        }
        if (word.text == "?")
            Cursor::fail(word, "this size is known only at run time: write its value in place of the ?");
        if (word.kind != Word::Kind::Name)
            Cursor::fail(word, "expected a number, a shape or a layout, not " + word.quoted());
        return named();
    }

    CuteValues arguments(std::string_view closer)
    {
        CuteValues values;
        m_cursor.list(closer, [&] {
            // Python names its arguments, and keeps their order.
            if (isOneOf(m_cursor.peek().text, "shape stride order") && m_cursor.peek(1).text == "=")
                definedName();
            values.push_back(chain());
        });
        return values;
    }

    CuteValue named()
    {
        const Word* name = &m_cursor.takeName();
        while (m_cursor.accept("::") || m_cursor.accept("."))
            name = &m_cursor.takeName();
        if (m_cursor.accept("["))
            return pointer(*name);
        CuteValues given;
        for (const auto& [opener, closer] : {std::pair("<", ">"), {"(", ")"}, {"{", "}"}}) {
            // `Layout<S, D>(s, d)` says the same twice, and `Swizzle<3,3,3>{}` once.
            if (const CuteValues more = m_cursor.accept(opener) ? arguments(closer) : CuteValues(); !more.empty())
                given = more;
        }
        if (m_cursor.accept("::"))
            m_cursor.expect("value");
        if (const auto known = m_names.find(name->text); known != m_names.end() && given.empty())
            return known->second;
        return Cursor::at(*name, [&] { return builtIn(name->text, given); });
    }

    static CuteValue builtIn(std::string_view name, const CuteValues& given)
    {
        const bool isNegative = name.starts_with("_m");
        if (const auto number = name.starts_with('_') ? parseInteger(name.substr(isNegative ? 2 : 1)) : std::nullopt)
            return CuteValue::number(checkedProduct(*number, isNegative ? -1 : 1));
        if (const auto value = applyCuteName(name, given))
            return *value;
        if (given.empty())
            throw InputError(
                fmt::format("{0} is not defined: write its value, or put a line such as int {0} = 64; in front", name));
        throw InputError(fmt::format("{} is not read here: paste what CuTe's print gives for the layout", name));
    }

    /// The rest of `smem_ptr[16b](0x7f0000000400)`.
    CuteValue pointer(const Word& name)
    {
        constexpr std::int64_t swizzledSpan = 1024;
        const Word& bits = m_cursor.take();
        const auto count = parseInteger(bits.text.substr(0, bits.text.size() - 1));
        if (!name.text.ends_with("ptr") || !bits.text.ends_with('b') || !count)
            Cursor::fail(name, "expected a pointer such as smem_ptr[16b](unset)");
        CuteValue value{.kind = CuteValue::Kind::Pointer,
                        .elementBytes = Cursor::at(bits, [&] { return bytesOfBits(*count); })};
        m_cursor.expect("]");
        m_cursor.expect("(");
        if (const Word& address = m_cursor.take(); address.text != "unset") {
            const auto number = parseInteger(address.text);
            if (!number)
                Cursor::fail(address, "expected an address or unset, not " + address.quoted());
            value.address = *number % swizzledSpan;
        }
        m_cursor.expect(")");
        return value;
    }

    Cursor& m_cursor;
    std::map<std::string_view, CuteValue> m_names;
};

Layout layoutOfValue(const CuteValue& value, const LayoutContext& context)
{
    const int bytes = value.elementBytes ? value.elementBytes : context.elementBytes;
    TileLayout tile{.offset = value.offset,
                    .start = elementsIn(value.address.value_or(context.baseBytes), bytes),
                    .swizzlesBytes = value.swizzlesBytes};
    checkElements({value.modes.size()});
    for (const Modes& axis : value.modes.topLevel())
        tile.axes.push_back(axis.flat());
    for (const Swizzle& swizzle : value.swizzles)
        tile.swizzles.push_back(value.swizzlesBytes ? inElements(swizzle, bytes) : swizzle);
    return {tile, {}, bytes, true};
}

} // namespace

Layout readCute(Cursor& cursor, const LayoutContext& context)
{
    const Word& first = cursor.peek();
    const CuteValue value = CuteReader(cursor).statements();
    if (!cursor.atEnd())
        Cursor::fail(cursor.peek(), cursor.peek().quoted() + " cannot stand here");
    return Cursor::at(first, [&] { return layoutOfValue(value.asLayout(), context); });
}

} // namespace coalescope::layout
