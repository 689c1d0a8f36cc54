#pragma once

#include "model/frontends/cuda/preprocess/macros.h"
#include "model/program/ir/kerneloptions.h"
#include "model/program/ir/parameters.h"

#include <set>

namespace coalescope::cuda {

/// Runs directives and expands macros. It opens no file: headers come from the context. A macro that the user set keeps
/// that value.
class Preprocessor {
public:
    Preprocessor(Unit& unit, Parameters& parameters, const Architecture& gpu, const SourceContext& context,
                 std::vector<Diagnostic>& warnings);

    /// The tokens of a part of the source, with an End token. Macros stay defined for the next part.
    std::vector<Token> run(Span part);

private:
    using Line = std::span<const Token>;

    struct Condition {
        Span span;
        bool active = false;
        bool taken = false;
    };

    /// Appends the tokens of one file, and returns its End token.
    Token readFile(Span part, const std::string& key, std::vector<Token>& output);
    void include(Line line, const std::string& includer, std::vector<Token>& output);
    void noteUndefined(const Token& name);
    void warnOfMissingHeaders();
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

    const Headers& m_headers;
    std::map<std::string, Span> m_headerParts; ///< where the source has the text of each header that was read
    std::set<std::string> m_closed; ///< headers that are being read, or have said `#pragma once`
    std::size_t m_includedBytes = 0; ///< a header counts each time that it is read
    std::vector<std::pair<std::string, Span>> m_missing; ///< quoted headers that were not read
    std::map<std::string_view, Span> m_doubted; ///< names that were tested after one of those, and are not defined
};

} // namespace coalescope::cuda
