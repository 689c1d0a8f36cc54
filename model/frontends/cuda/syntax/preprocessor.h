#pragma once

#include "model/frontends/cuda/syntax/macros.h"
#include "model/program/ir/parameters.h"

namespace coalescope::cuda {

/// Runs directives and expands macros. Includes are passed over. A macro that the user set keeps that value.
class Preprocessor {
public:
    Preprocessor(Unit& unit, Parameters& parameters, const Architecture& gpu, std::vector<Diagnostic>& warnings);

    /// The tokens of a part of the source, with an End token. Macros stay defined for the next part.
    std::vector<Token> run(Span part);

private:
    using Line = std::span<const Token>;

    struct Condition {
        Span span;
        bool active = false;
        bool taken = false;
    };

    void defineGiven(const std::vector<Token>& tokens);
    void directive(Line line);
    void conditional(Line line);
    void define(Line line);
    void pragma(Line line);
    Taint offer(std::string_view name, const std::vector<Token>& body);
    bool holds(Line line);
    bool isDefined(std::string_view name);
    bool active() const { return m_conditions.empty() || m_conditions.back().active; }

    Unit& m_unit;
    Parameters& m_parameters;
    std::vector<Diagnostic>& m_warnings;
    Macros m_macros;
    std::vector<Condition> m_conditions;
    std::uint16_t m_unroll = 0;
};

} // namespace coalescope::cuda
