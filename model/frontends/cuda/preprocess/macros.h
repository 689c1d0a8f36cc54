#pragma once

#include "model/frontends/cuda/syntax/unit.h"

#include <span>
#include <unordered_map>

namespace coalescope::cuda {

struct Macro {
    bool isFunction = false;
    bool isVariadic = false; ///< the last parameter takes the remaining arguments
    bool isActive = false; ///< it is being expanded
    std::vector<std::string_view> parameters;
    std::vector<Token> body;
    Taint taint = 0;
};

/// The macros in force, and their expansion.
class Macros {
public:
    explicit Macros(Unit& unit)
        : m_unit(unit)
    {
    }

    void define(std::string_view name, Macro macro) { m_macros[name] = std::move(macro); }
    void undefine(std::string_view name) { m_macros.erase(name); }
    bool isDefined(std::string_view name) const { return m_macros.contains(name); }

    /// Appends the expansion of `input` to `output`. Throws InputError.
    void expand(std::span<const Token> input, std::vector<Token>& output);

private:
    using Arguments = std::vector<std::vector<Token>>;

    bool takeArguments(const Macro& macro, std::vector<Token>& pending, Arguments& arguments, Span& use);
    std::vector<Token> substitute(const Macro& macro, const Token& name, const Arguments& arguments);
    void paste(std::vector<Token>& tokens, std::size_t right);
    void spend(std::size_t tokens, Span span);

    Unit& m_unit;
    std::unordered_map<std::string_view, Macro> m_macros;
    std::size_t m_spent = 0;
    int m_depth = 0;
};

} // namespace coalescope::cuda
