#pragma once

#include "model/frontends/cuda/syntax/tokencursor.h"

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace coalescope::cuda {

enum class NameKind : std::uint8_t { Undeclared, Value, Type, Template, TypeTemplate };

/// Decides what C++ leaves to the declarations: whether `a * b` declares b, and whether `a < b` opens template
/// arguments. It remembers which names are types. Where a name was never declared, it goes by the tokens that follow.
class Lookahead {
public:
    /// Forgets the names declared during its life.
    class NameScope {
    public:
        explicit NameScope(Lookahead& names);
        NameScope(const NameScope&) = delete;
        NameScope& operator=(const NameScope&) = delete;
        ~NameScope();

    private:
        Lookahead& m_names;
        std::size_t m_size;
    };

    explicit Lookahead(const TokenCursor& tokens)
        : m_tokens(tokens)
    {
    }

    void declare(std::string_view name, NameKind kind);
    NameKind kindOf(std::string_view name) const;

    /// For a `<` at `at` that follows a name of this kind.
    bool opensArguments(std::size_t at, NameKind kind) const;
    /// In a cast, `sizeof` or template arguments.
    bool startsType(std::size_t at) const;
    bool startsDeclaration(std::size_t at) const;

private:
    struct QualifiedName {
        std::size_t end = 0;
        NameKind kind = NameKind::Undeclared; ///< of its last part

        bool isType() const { return kind == NameKind::Type || kind == NameKind::TypeTemplate; }
    };

    const Token& tokenAt(std::size_t at) const { return m_tokens.tokenAt(at); }
    QualifiedName nameAt(std::size_t at) const;
    std::size_t after(std::size_t at, std::string_view skippedWords) const;
    bool opensDeclarator(std::size_t at) const;

    const TokenCursor& m_tokens;
    std::unordered_map<std::string_view, NameKind> m_kinds;
    std::vector<std::pair<std::string_view, NameKind>> m_hidden; ///< what each declaration in force has replaced
};

} // namespace coalescope::cuda
