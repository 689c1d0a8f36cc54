#include "model/frontends/ptx/syntax/tokens.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace coalescope::ptx {

namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isInWord(char c)
{
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%'
        || c == '.';
}

} // namespace

Tokens::Tokens(std::string_view text)
    : m_text(text)
    , m_last{.text = text.substr(0, 0)}
    , m_next(scan())
{
}

void Tokens::skipSpace()
{
    for (bool isInComment = false; m_at < m_text.size();) {
        const std::string_view rest = m_text.substr(m_at);
        if (rest.front() == '\n' || (rest.front() == '\r' && !rest.starts_with("\r\n"))) {
            m_lineStart = ++m_at;
            ++m_line;
        } else if (rest.starts_with(isInComment ? "*/" : "/*")) {
            isInComment = !isInComment;
            m_at += 2;
        } else if (isInComment || static_cast<unsigned char>(rest.front()) <= ' ') {
            ++m_at;
        } else if (rest.starts_with("//")) {
            m_at += std::min(rest.find_first_of("\r\n"), rest.size());
        } else if (rest.starts_with("\u00A0")) { // as text that was copied from a web page has
            m_at += 2;
        } else {
            return;
        }
    }
}

std::size_t Tokens::wordEnd() const
{
    std::size_t end = m_at + 1;
    while (end < m_text.size()) {
        if (m_text.substr(end).starts_with("::"))
            end += 2;
        else if (isInWord(m_text[end]) && m_text[end] != '%')
            ++end;
        else
            break;
    }
    return end;
}

std::size_t Tokens::numberEnd() const
{
    std::size_t end = wordEnd();
    const std::string_view digits = m_text.substr(m_at, end - m_at);
    const bool wantsExponent
        = digits.find('.') != std::string_view::npos && (digits.ends_with('e') || digits.ends_with('E'));
    if (wantsExponent && end < m_text.size())
        end = std::min(m_text.find_first_not_of("0123456789", end + 1), m_text.size());
    return end;
}

Token Tokens::scan()
{
    skipSpace();
    Token token{Token::Kind::End, m_text.substr(m_at, 0), m_line, static_cast<int>(m_at - m_lineStart) + 1};
    if (m_at == m_text.size())
        return token;
    std::size_t end = m_at + 1;
    token.kind = Token::Kind::Mark;
    if (isDigit(m_text[m_at])) {
        token.kind = Token::Kind::Number;
        end = numberEnd();
    } else if (isInWord(m_text[m_at])) {
        token.kind = Token::Kind::Word;
        end = wordEnd();
    } else if (m_text[m_at] == '"') {
        token.kind = Token::Kind::String;
        end = m_text.find_first_of("\"\r\n", end);
        if (end == std::string_view::npos || m_text[end] != '"')
            throw InputError("this string has no closing quote", {{}, token.line, token.column});
        ++end;
    }
    token.text = m_text.substr(m_at, end - m_at);
    m_at = end;
    return token;
}

Token Tokens::take()
{
    m_last = std::exchange(m_next, scan());
    return m_last;
}

bool Tokens::accept(std::string_view text)
{
    return isAt(text) && !take().text.empty();
}

void Tokens::expect(std::string_view text)
{
    if (!accept(text))
        failWanting(inQuotes(text));
}

std::string_view Tokens::word(std::string_view what)
{
    if (m_next.kind != Token::Kind::Word || m_next.isDirective())
        failWanting(what);
    return take().text;
}

std::int64_t Tokens::integer()
{
    const std::optional<std::int64_t> value = integerValue(m_next.text);
    if (!value)
        failWanting("a whole number");
    take();
    return *value;
}

std::string_view Tokens::skipLine()
{
    const auto begin = static_cast<std::size_t>(m_last.text.data() - m_text.data()) + m_last.text.size();
    while (continuesLine())
        take();
    return m_text.substr(begin, m_text.find_first_of("\r\n", begin) - begin);
}

void Tokens::skipStatement()
{
    while (!isAtEnd() && !isAt(";"))
        take();
    expect(";");
}

std::string_view Tokens::textFrom(const Token& first) const
{
    const auto offsetOf
        = [&](const Token& token) { return static_cast<std::size_t>(token.text.data() - m_text.data()); };
    return m_text.substr(offsetOf(first), offsetOf(m_last) + m_last.text.size() - offsetOf(first));
}

void Tokens::failWanting(std::string_view what) const
{
    if (isAtEnd())
        throw InputError(fmt::format("expected {}, but the text ends here", what), {{}, m_last.line});
    throw InputError(fmt::format("expected {}, not {}", what, inQuotes(m_next.text)),
                     {{}, m_next.line, m_next.column, static_cast<int>(m_next.text.size())});
}

void Tokens::exceed(const std::string& cause) const
{
    throw LimitError(cause, {{}, m_next.line, m_next.column});
}

std::optional<std::int64_t> integerValue(std::string_view text)
{
    text.remove_suffix(text.ends_with('U'));
    int base = text.starts_with('0') ? 8 : 10;
    if (text.size() > 2 && base == 8 && !isDigit(text[1])) {
        const char letter = lowered(text.substr(1, 1)).front();
        if (letter != 'x' && letter != 'b')
            return std::nullopt;
        base = letter == 'x' ? 16 : 2;
        text.remove_prefix(2);
    }
    std::uint64_t value = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (status != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return static_cast<std::int64_t>(value);
}

} // namespace coalescope::ptx
