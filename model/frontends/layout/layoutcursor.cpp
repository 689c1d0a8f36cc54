#include "model/frontends/layout/layoutcursor.h"

#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::layout {

namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isInWord(char c)
{
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

bool continuesCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

/// The bytes of the space or comment that the text starts with. The marks of Markdown's code count as space.
std::size_t blankAtStart(std::string_view text)
{
    if (text.starts_with("//") || text.starts_with("# ") || text.starts_with("```"))
        return std::min(text.find('\n'), text.size());
    if (text.starts_with("/*"))
        return std::min(text.find("*/", 2), text.size() - 2) + 2;
    if (text.starts_with("\u00A0"))
        return 2;
    return static_cast<unsigned char>(text.front()) <= ' ' || text.front() == '`' ? 1 : 0;
}

Word wordAtStart(std::string_view text)
{
    if (text.starts_with("::"))
        return {Word::Kind::Mark, text.substr(0, 2)};
    const auto rest = text.begin() + 1;
    if (!isInWord(text.front()))
        return {Word::Kind::Mark, {text.begin(), std::find_if_not(rest, text.end(), continuesCharacter)}};
    return {isDigit(text.front()) ? Word::Kind::Number : Word::Kind::Name,
            {text.begin(), std::find_if_not(rest, text.end(), isInWord)}};
}

} // namespace

std::string Word::quoted() const
{
    return kind == Kind::End ? "the end" : inQuotes(text);
}

Cursor::Cursor(std::string_view text)
{
    if (text.size() > longestText)
        throw LimitError(fmt::format("a layout may be at most {} long", byteSize(longestText)));
    Place place{.line = 1, .column = 1};
    Place end = place;
    while (!text.empty()) {
        const std::size_t blank = blankAtStart(text);
        const Word word = blank ? Word{.text = text.substr(0, blank)} : wordAtStart(text);
        const Place first = place;
        for (const char c : word.text) {
            place.line += c == '\n';
            place.column = c == '\n' ? 1 : place.column + !continuesCharacter(c);
        }
        if (!blank) {
            m_words.push_back({word.kind, word.text, {{}, first.line, first.column, place.column - first.column}});
            end = place;
        }
        text.remove_prefix(word.text.size());
    }
    m_words.push_back({.place = end});
}

const Word& Cursor::take()
{
    const Word& word = peek();
    ++m_next;
    return word;
}

bool Cursor::accept(std::string_view text)
{
    const bool isThere = peek().text == text;
    m_next += isThere;
    return isThere;
}

void Cursor::expect(std::string_view text)
{
    if (!accept(text))
        fail(peek(), fmt::format("expected '{}', not {}", text, peek().quoted()));
}

const Word& Cursor::takeName()
{
    if (peek().kind != Word::Kind::Name)
        fail(peek(), "expected a name, not " + peek().quoted());
    return take();
}

std::int64_t Cursor::takeNumber()
{
    const bool isNegative = accept("-");
    const Word& word = take();
    const auto number = parseInteger(word.text.substr(0, word.text.find_first_of("uUlL")));
    if (word.kind != Word::Kind::Number || !number)
        fail(word, "expected a whole number, not " + word.quoted());
    if (*number > largestNumber)
        fail(word, "a number in a layout may be at most " + grouped(largestNumber));
    return isNegative ? -*number : *number;
}

Nesting Cursor::descend()
{
    if (m_depth >= deepestNesting)
        fail(peek(), fmt::format("this is nested deeper than the limit of {}", deepestNesting));
    return Nesting(m_depth);
}

} // namespace coalescope::layout
