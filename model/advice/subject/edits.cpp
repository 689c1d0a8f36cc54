#include "model/advice/subject/edits.h"

#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::advice {

Edits::Edits(const Code& code)
    : m_code(code)
{
}

void Edits::replace(Span span, std::string text)
{
    m_edits[span] = std::move(text);
}

void Edits::insert(std::uint32_t offset, const std::string& text)
{
    const bool returns = m_code.text().find("\r\n") != std::string::npos;
    std::string& inserted = m_edits[{offset, offset}];
    for (char letter : text) {
        if (letter == '\n' && returns)
            inserted += '\r';
        inserted += letter;
    }
}

void Edits::define(std::uint32_t offset, const std::string& definition)
{
    insert(m_code.placeAbove(offset), definition + "\n\n");
}

void Edits::startKernelWith(const std::string& statement)
{
    const std::uint32_t brace = FunctionNode(m_code.body()).body()->span.begin;
    const Token& next = m_code.token(m_code.tokenAt(brace) + 1);
    insert(brace + 1, (next.startsLine ? '\n' + m_code.indentAt(next.span.begin) : " ") + statement);
}

std::string Edits::textOf(Span span) const
{
    std::string text;
    std::uint32_t at = span.begin;
    for (auto edit = m_edits.lower_bound({at, at}); edit != m_edits.end() && edit->first.begin <= span.end; ++edit) {
        if (edit->first.begin < at || edit->first.end > span.end)
            continue;
        text += m_code.text({at, edit->first.begin}) + edit->second;
        at = edit->first.end;
    }
    return text + m_code.text({at, span.end});
}

std::string Edits::operand(Span span, Code::Binding loosest) const
{
    return m_code.bindingOf(span) > loosest ? '(' + textOf(span) + ')' : textOf(span);
}

std::string Edits::plus(Span span, std::int64_t amount) const
{
    const std::size_t first = m_code.tokenAt(span.begin);
    const std::size_t last = m_code.tokenAt(span.end) - 1;
    const std::string_view ending = m_code.token(last).text;
    const auto number = ending.size() > 1 && ending.starts_with('0') ? std::nullopt : parseInteger(ending);
    if (number && first == last && amount < 0)
        return std::to_string(*number + amount);
    if (number && last > first + 1 && m_code.token(last - 1).is("+") && m_code.bindingOf(span) <= Code::Binding::Sum) {
        amount += *number;
        span.end = m_code.token(last - 2).span.end;
    }
    std::string text = operand(span, Code::Binding::Sum);
    if (amount == 0)
        return text;
    return fmt::format("{} {} {}", text, amount < 0 ? '-' : '+', std::abs(amount));
}

std::string Edits::result() const
{
    if (!m_edits.empty() && m_edits.rbegin()->first.end > m_code.ownBytes())
        throw InputError("a header would have to change too");
    return textOf({0, m_code.ownBytes()});
}

} // namespace coalescope::advice
