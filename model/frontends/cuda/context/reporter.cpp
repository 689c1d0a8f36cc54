#include "model/frontends/cuda/context/reporter.h"

#include "model/frontends/cuda/context/passcontext.h"

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <utility>

namespace coalescope::cuda {

Reporter::Reporter(PassContext& parts)
    : m_compilation(parts.compilation)
    , m_unit(*parts.compilation.unit)
    , m_mode(parts.mode)
{
}

std::string Reporter::label(const Node& node) const
{
    return m_unit.source->label(node.span);
}

void Reporter::fail(const Node& node, const std::string& cause) const
{
    m_unit.fail(node.span, cause);
}

void Reporter::failAsUnread(InvalidNode node) const
{
    fail(node, std::string(node.cause()));
}

Diagnostic Reporter::about(Diagnostic::Kind kind, const Node& node, const std::string& cause,
                           std::string_view subject) const
{
    return {kind, cause, m_unit.source->place(node.span), {std::string(subject)}};
}

void Reporter::warn(Diagnostic::Kind kind, const Node& node, const std::string& cause, std::string_view subject)
{
    addWarning(m_provisional, about(kind, node, cause, subject));
}

void Reporter::warnOfGuess(const Node& node, const std::string& cause, std::string_view subject)
{
    if (m_mode != Mode::Host)
        addWarning(m_compilation.warnings, about(Diagnostic::Kind::Guessed, node, cause, subject));
}

void Reporter::tellReading(const Node& name, const std::string& reading, const std::string& otherValue)
{
    const bool isChosen = m_compilation.parameters.given(name.text);
    const std::string cause = isChosen ? fmt::format("{} is set to be {}", name.text, reading)
                                       : fmt::format("{} is not declared, so it is taken to be {}", name.text, reading);
    Diagnostic diagnostic
        = about(isChosen ? Diagnostic::Kind::Remark : Diagnostic::Kind::Guessed, name, cause, name.text);
    diagnostic.subject.otherValue = otherValue;
    addWarning(m_compilation.warnings, std::move(diagnostic));
}

void Reporter::guess(const Node& node, const std::string& cause, Diagnostic::Kind kind)
{
    if (m_mode == Mode::Host)
        fail(node, cause);
    addWarning(m_compilation.warnings, about(kind, node, cause, {}));
}

void Reporter::confirm()
{
    for (Diagnostic& warning : std::exchange(m_provisional, {}))
        addWarning(m_compilation.warnings, std::move(warning));
}

} // namespace coalescope::cuda
