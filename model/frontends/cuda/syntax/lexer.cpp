// Text to tokens. The text is first cleaned of what web pages, word processors and Markdown add to code, while each
// token keeps its span in the text as the user gave it.

#include "model/frontends/cuda/syntax/lexer.h"

#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <array>

namespace coalescope::cuda {
namespace {

struct Replacement {
    std::string_view from;
    char to; ///< 0: nothing
};

/// Line splices, and what web pages and word processors do to code.
constexpr std::array replacements{
    Replacement{"\\\r\n", 0},          Replacement{"\\\n", 0},
    Replacement{"\\ \n", 0},           Replacement{"\r\n", '\n'},
    Replacement{"\r", '\n'},           Replacement{"&lt;", '<'},
    Replacement{"&gt;", '>'},          Replacement{"&amp;", '&'},
    Replacement{"&nbsp;", ' '},        Replacement{"&quot;", '"'},
    Replacement{"\xC2\xA0", ' '},      Replacement{"\xC2\xAD", 0},
    Replacement{"\xEF\xBB\xBF", 0},    Replacement{"\xE2\x80\x8B", 0},
    Replacement{"\xE2\x80\x8C", 0},    Replacement{"\xE2\x80\x8D", 0},
    Replacement{"\xE2\x81\xA0", 0},    Replacement{"\xE2\x80\x82", ' '},
    Replacement{"\xE2\x80\x83", ' '},  Replacement{"\xE2\x80\x87", ' '},
    Replacement{"\xE2\x80\x89", ' '},  Replacement{"\xE2\x80\x8A", ' '},
    Replacement{"\xE2\x80\xAF", ' '},  Replacement{"\xE3\x80\x80", ' '},
    Replacement{"\xE2\x80\x98", '\''}, Replacement{"\xE2\x80\x99", '\''},
    Replacement{"\xE2\x80\x9C", '"'},  Replacement{"\xE2\x80\x9D", '"'},
    Replacement{"\xE2\x80\x93", '-'},  Replacement{"\xE2\x88\x92", '-'},
    Replacement{"\xE2\x88\x97", '*'},
};

constexpr std::string_view longMarks = "<<< <<= ... << <= == != && || ++ -- += -= *= /= %= &= |= ^= -> :: ##";

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isWordPart(char c)
{
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

/// The offsets of the lines that are Markdown fences.
std::vector<std::size_t> fencesOf(std::string_view text)
{
    std::vector<std::size_t> fences;
    for (std::size_t line = 0; line < text.size(); line = std::min(text.find('\n', line), text.size()) + 1) {
        const std::size_t first = std::min(text.find_first_not_of(" \t", line), text.size());
        if (text.substr(first, 3) == "```")
            fences.push_back(line);
    }
    return fences;
}

/// Blanks the fences and, where they come in pairs, the prose outside them.
void blankMarkdown(std::string& text)
{
    const std::vector<std::size_t> fences = fencesOf(text);
    const auto blank = [&](std::size_t from, std::size_t lastLine) {
        const std::size_t to = std::min(text.find('\n', lastLine), text.size());
        std::replace_if(text.begin() + from, text.begin() + to, [](char c) { return c != '\n'; }, ' ');
    };
    const bool paired = fences.size() % 2 == 0;
    // A pair inside a comment is documentation, and the code is around it.
    if (!fences.empty() && text.rfind("/*", fences[0]) != std::string::npos)
        return;
    for (std::size_t i = 0; i < fences.size(); ++i) {
        const bool opens = paired && i % 2 == 0;
        const std::size_t proseAbove = i == 0 ? 0 : fences[i - 1];
        const bool hasProseBelow = paired && i + 1 == fences.size();
        blank(opens ? proseAbove : fences[i], hasProseBelow ? text.size() : fences[i]);
    }
}

class Lexer {
public:
    Lexer(Unit& unit, std::string_view text, std::uint32_t offset)
        : m_unit(unit)
    {
        std::string clean;
        for (std::size_t i = 0; i < text.size();) {
            Replacement step{text.substr(i, 1), text[i] ? text[i] : '\x7F'};
            if (text[i] == '\\' || text[i] == '\r' || text[i] == '&' || (text[i] & 0x80)) {
                const auto found = std::find_if(replacements.begin(), replacements.end(),
                                                [&](auto& r) { return text.substr(i).starts_with(r.from); });
                step = found == replacements.end() ? step : *found;
            }
            if (step.to) {
                clean += step.to;
                m_offsets.push_back(offset + static_cast<std::uint32_t>(i));
            }
            i += step.from.size();
        }
        m_offsets.push_back(offset + static_cast<std::uint32_t>(text.size()));
        blankMarkdown(clean);
        m_text = unit.keep(std::move(clean));
    }

    std::vector<Token> run()
    {
        std::vector<Token> tokens;
        do {
            Token token;
            token.startsLine = tokens.empty();
            skipSpace(token);
            const std::size_t begin = m_at;
            token.kind = scan();
            token.text = m_text.substr(begin, m_at - begin);
            token.span = {m_offsets[begin], m_offsets[m_at]};
            tokens.push_back(token);
        } while (tokens.back().kind != Token::Kind::End);
        // An error at the end is shown after the last thing written.
        if (tokens.size() > 1)
            tokens.back().span.begin = tokens.back().span.end = tokens[tokens.size() - 2].span.end;
        return tokens;
    }

private:
    char at(std::size_t ahead = 0) const { return m_at + ahead < m_text.size() ? m_text[m_at + ahead] : '\0'; }

    void skipSpace(Token& token)
    {
        for (;; token.spaced = true) {
            if (at() == '/' && at(1) == '/') {
                m_at = std::min(m_text.find('\n', m_at), m_text.size());
            } else if (at() == '/' && at(1) == '*') {
                const std::size_t end = m_text.find("*/", m_at + 2);
                if (end == std::string_view::npos)
                    m_unit.fail({m_offsets[m_at], m_offsets[m_at + 2]}, "this comment is never closed");
                m_at = end + 2;
            } else if (at() == ' ' || (at() >= '\t' && at() <= '\r')) {
                token.startsLine |= at() == '\n';
                ++m_at;
            } else {
                return;
            }
        }
    }

    Token::Kind scan()
    {
        if (m_at == m_text.size())
            return Token::Kind::End;
        if (isDigit(at()) || (at() == '.' && isDigit(at(1))))
            return scanNumber();
        if (at() == 'R' && at(1) == '"' && scanRawString())
            return Token::Kind::String;
        if (isWordPart(at())) {
            while (isWordPart(at()))
                ++m_at;
            return Token::Kind::Word;
        }
        if (const char quote = at(); (quote == '"' || quote == '\'') && scanQuoted(quote))
            return quote == '"' ? Token::Kind::String : Token::Kind::Character;
        // A character outside ASCII is one mark, so that a message can quote it.
        for (m_at += markLength(); (at() & 0xC0) == 0x80;)
            ++m_at;
        return Token::Kind::Mark;
    }

    std::size_t markLength() const
    {
        if (std::string_view("<=&|+->:#.").find(at(1)) == std::string_view::npos)
            return 1;
        if (isOneOf(m_text.substr(m_at, 3), longMarks) && at(2) > ' ')
            return 3;
        return isOneOf(m_text.substr(m_at, 2), longMarks) ? 2 : 1;
    }

    Token::Kind scanNumber()
    {
        const std::string_view exponents = at(1) == 'x' || at(1) == 'X' ? "pP" : "eE";
        for (++m_at;; ++m_at) {
            const bool sign
                = (at() == '+' || at() == '-') && exponents.find(m_text[m_at - 1]) != std::string_view::npos;
            if (!isWordPart(at()) && at() != '.' && !sign && !(at() == '\'' && isWordPart(at(1))))
                return Token::Kind::Number;
        }
    }

    bool scanQuoted(char quote)
    {
        const std::size_t longest = quote == '"' ? m_text.size() : 12;
        for (std::size_t i = 1; at(i) && at(i) != '\n' && i < longest; i += at(i) == '\\' ? 2 : 1) {
            if (at(i) == quote) {
                m_at += i + 1;
                return true;
            }
        }
        if (quote == '"')
            m_at = std::min(m_text.find('\n', m_at), m_text.size()) - 1;
        return false;
    }

    bool scanRawString()
    {
        const std::string_view head = m_text.substr(m_at + 2, 17);
        if (head.find('(') == std::string_view::npos)
            return false;
        const std::string closer = ")" + std::string(head.substr(0, head.find('('))) + "\"";
        m_at = std::min(m_text.find(closer, m_at), m_text.size() - std::min(m_text.size(), closer.size()))
            + closer.size();
        m_at = std::min(m_at, m_text.size());
        return true;
    }

    Unit& m_unit;
    std::string_view m_text;
    std::vector<std::uint32_t> m_offsets;
    std::size_t m_at = 0;
};

} // namespace

std::vector<Token> tokenize(Unit& unit, Span part)
{
    std::vector<Token> tokens = Lexer(unit, unit.source->text(part), part.begin).run();
    for (const Token& token : tokens) {
        if (token.isWord() && token.text.size() > limits::nameBytes)
            unit.exceed(token.span, "this name is longer than the limit of " + byteSize(limits::nameBytes));
    }
    return tokens;
}

std::vector<Token> tokenizeAs(Unit& unit, std::string_view text, Span span)
{
    if (text.find("/*") != std::string_view::npos)
        unit.fail(span, "a comment cannot begin here");
    std::vector<Token> tokens = Lexer(unit, text, 0).run();
    tokens.pop_back();
    for (Token& token : tokens) {
        token.span = span;
        token.startsLine = false;
    }
    return tokens;
}

} // namespace coalescope::cuda
