#include "model/frontends/cuda/syntax/tokencursor.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

TokenCursor::TokenCursor(Unit& unit, const std::vector<Token>& tokens)
    : m_unit(unit)
    , m_tokens(tokens)
    , m_closers(tokens.size(), static_cast<std::uint32_t>(tokens.size() - 1))
{
    assert(tokens.back().kind == Token::Kind::End);
    constexpr std::string_view openers = "([{";
    constexpr std::string_view closers = ")]}";

    std::vector<std::uint32_t> open;
    for (std::uint32_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i].kind != Token::Kind::Mark)
            continue;
        const char mark = tokens[i].text[0];
        if (openers.find(mark) != std::string_view::npos)
            open.push_back(i);
        // Braces pair up even when a round or square bracket between them is left open.
        while (mark == '}' && !open.empty() && !tokens[open.back()].is("{"))
            open.pop_back();
        if (!open.empty() && mark == closers[openers.find(tokens[open.back()].text[0])]) {
            m_closers[open.back()] = i;
            open.pop_back();
        }
    }
}

const Token& TokenCursor::take()
{
    const Token& token = peek();
    if (!atEnd())
        ++m_at;
    return token;
}

bool TokenCursor::accept(std::string_view text)
{
    if (!peek().is(text))
        return false;
    ++m_at;
    return true;
}

void TokenCursor::expect(std::string_view text)
{
    if (!accept(text))
        unexpected(inQuotes(text));
}

void TokenCursor::unexpected(std::string_view wanted) const
{
    if (atEnd())
        m_unit.fail(peek().span, fmt::format("expected {} at the end", wanted));
    m_unit.fail(peek().span, fmt::format("expected {}, not {}", wanted, inQuotes(peek().text)));
}

std::size_t TokenCursor::afterBrackets(std::size_t at) const
{
    const std::size_t last = m_tokens.size() - 1;
    return std::min<std::size_t>(m_closers[std::min(at, last)] + 1, last);
}

std::size_t TokenCursor::afterAngles(std::size_t at) const
{
    constexpr int farthest = 200;
    for (int depth = 0, seen = 0; seen < farthest; ++seen) {
        const Token& token = tokenAt(at);
        if (token.kind == Token::Kind::End || (!token.isWord() && isOneOf(token.text, "; { } ) ] =")))
            break;
        if (token.is("<") && tokenAt(at - 1).isWord())
            ++depth;
        else if (token.is(">"))
            --depth;
        at = token.is("(") || token.is("[") ? afterBrackets(at) : at + 1;
        if (depth <= 0)
            return at;
    }
    return 0;
}

} // namespace coalescope::cuda
