#pragma once

#include "model/frontends/cuda/context/compilation.h"

#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

struct PassContext;

/// Errors and warnings about nodes. Lowering often tries something and takes it back, so most warnings are provisional
/// until the pass ends.
class Reporter {
public:
    explicit Reporter(PassContext& parts);

    /// The code as written, for a message.
    std::string label(const Node& node) const;

    [[noreturn]] void fail(const Node& node, const std::string& cause) const;
    /// For code that could not be parsed, and is now needed.
    [[noreturn]] void failAsUnread(InvalidNode node) const;

    /// Provisional.
    void warn(Diagnostic::Kind kind, const Node& node, const std::string& cause, std::string_view subject = {});
    /// For a guess that is made once and then remembered, so that its warning must outlast a roll-back.
    void warnOfGuess(const Node& node, const std::string& cause, std::string_view subject = {});
    /// Says how a name that nothing declares is read. It is a guess unless the user has set the name.
    void tellReading(const Node& name, const std::string& reading, const std::string& otherValue);
    /// For a choice that may be wrong. Host code cannot go on from one, so there it is an error.
    void guess(const Node& node, const std::string& cause, Diagnostic::Kind kind = Diagnostic::Kind::Guessed);

    std::vector<Diagnostic>& provisional() { return m_provisional; }
    /// Ends the pass: the provisional warnings hold.
    void confirm();

private:
    Diagnostic about(Diagnostic::Kind kind, const Node& node, const std::string& cause, std::string_view subject) const;

    Compilation& m_compilation;
    Unit& m_unit;
    const Mode& m_mode;

    std::vector<Diagnostic> m_provisional;
};

} // namespace coalescope::cuda
