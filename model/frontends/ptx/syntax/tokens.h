#pragma once

#include "model/support/error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace coalescope::ptx {

struct Token {
    /// A word keeps its dots, so that `ld.global.f32`, `%tid.x` and `.reg` are one each.
    enum class Kind : std::uint8_t { Word, Number, String, Mark, End };

    Kind kind = Kind::End;
    std::string_view text;
    int line = 1;
    int column = 1;

    bool isDirective() const { return kind == Kind::Word && text.starts_with('.'); }
};

/// Reads tokens one at a time, since debugging data can make a file long. Everything here throws InputError.
class Tokens {
public:
    explicit Tokens(std::string_view text);

    const Token& peek() const { return m_next; }
    bool isAt(std::string_view text) const { return m_next.text == text; }
    bool isAtEnd() const { return m_next.kind == Token::Kind::End; }
    /// Whether the next token stands on the line of the last one.
    bool continuesLine() const { return !isAtEnd() && m_next.line == m_last.line; }

    Token take();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    std::string_view word(std::string_view what);
    std::int64_t integer();
    /// Passes over the rest of the last token's line, and returns it with its comment.
    std::string_view skipLine();
    /// Passes over all up to a semicolon, and that too.
    void skipStatement();
    /// From a token to the end of the last one that was taken.
    std::string_view textFrom(const Token& first) const;

    /// Says what was wanted in place of the next token.
    [[noreturn]] void failWanting(std::string_view what) const;
    [[noreturn]] void exceed(const std::string& cause) const;

private:
    void skipSpace();
    Token scan();
    std::size_t wordEnd() const;
    std::size_t numberEnd() const;

    std::string_view m_text;
    std::size_t m_at = 0;
    std::size_t m_lineStart = 0;
    int m_line = 1;
    Token m_last;
    Token m_next;
};

/// Decimal, hexadecimal, octal or binary, with perhaps a U. Nothing for any other text.
std::optional<std::int64_t> integerValue(std::string_view text);

} // namespace coalescope::ptx
