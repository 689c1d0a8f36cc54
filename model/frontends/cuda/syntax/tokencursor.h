#pragma once

#include "model/frontends/cuda/syntax/unit.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

/// A position in a list of tokens that ends with an End token. Past the end, every token is that one.
class TokenCursor {
public:
    TokenCursor(Unit& unit, const std::vector<Token>& tokens);

    const Token& tokenAt(std::size_t at) const { return m_tokens[std::min(at, m_tokens.size() - 1)]; }
    const Token& peek(std::size_t ahead = 0) const { return tokenAt(m_at + ahead); }
    bool atEnd() const { return peek().kind == Token::Kind::End; }

    const Token& take();
    /// Takes the next token if it is this one.
    bool accept(std::string_view text);
    void expect(std::string_view text);
    [[noreturn]] void unexpected(std::string_view wanted) const;

    /// Whether the opening bracket at `at` has a partner.
    bool isClosed(std::size_t at) const { return m_closers[at] + 1 < m_tokens.size(); }
    /// The token after the partner of the opening bracket at `at`.
    std::size_t afterBrackets(std::size_t at) const;
    /// The same for a `<`. 0 if it has no `>` that could close template arguments.
    std::size_t afterAngles(std::size_t at) const;

protected:
    Unit& m_unit;
    std::size_t m_at = 0;

private:
    const std::vector<Token>& m_tokens;
    std::vector<std::uint32_t> m_closers; ///< for each opening bracket, its partner; the End token if it has none
};

} // namespace coalescope::cuda
