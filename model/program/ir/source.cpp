#include "model/program/ir/source.h"

#include "model/program/ir/limits.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::ir {
namespace {

bool startsCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

} // namespace

Span Source::add(std::string_view text, std::string_view file)
{
    if (m_text.size() + text.size() > limits::sourceBytes)
        throw LimitError(fmt::format("the source is longer than the limit of {}", byteSize(limits::sourceBytes)));
    const auto begin = static_cast<std::uint32_t>(m_text.size());
    m_parts.push_back({std::string(file), m_lineStarts.size()});
    m_lineStarts.push_back(begin);
    for (std::uint32_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n"))
            m_lineStarts.push_back(begin + i + 1);
        else if (!startsCharacter(text[i]))
            m_innerBytes.push_back(begin + i);
    }
    m_text += text;
    m_text += '\n';
    return {begin, static_cast<std::uint32_t>(begin + text.size())};
}

Span Source::mention(const Place& place)
{
    const auto begin = static_cast<std::uint32_t>(m_text.size());
    m_text += '\n';
    m_mentioned[begin] = place;
    return {begin, begin};
}

std::string Source::label(Span span) const
{
    constexpr std::size_t longest = 120;
    std::string label;
    for (char byte : text(span)) {
        if (label.size() >= longest && startsCharacter(byte))
            return label + "…";
        if (static_cast<unsigned char>(byte) > ' ')
            label += byte;
        else if (!label.empty() && label.back() != ' ')
            label += ' ';
    }
    return label;
}

int Source::characters(std::uint32_t begin, std::uint32_t end) const
{
    const auto innerBefore
        = [&](std::uint32_t at) { return std::lower_bound(m_innerBytes.begin(), m_innerBytes.end(), at); };
    return static_cast<int>(end - begin - (innerBefore(end) - innerBefore(begin)));
}

Place Source::place(Span span) const
{
    if (const auto mentioned = m_mentioned.find(span.begin); mentioned != m_mentioned.end())
        return mentioned->second;
    const auto next = std::upper_bound(m_lineStarts.begin(), m_lineStarts.end(), span.begin);
    const auto line = static_cast<std::size_t>(next - m_lineStarts.begin() - 1);
    const Part& part = *std::find_if(m_parts.rbegin(), m_parts.rend(), [&](auto& p) { return p.firstLine <= line; });
    const std::uint32_t lineEnd = next == m_lineStarts.end() ? span.end : *next - 1;
    return {part.file, static_cast<std::int64_t>(line - part.firstLine + 1),
            characters(m_lineStarts[line], span.begin) + 1,
            std::max(1, characters(span.begin, std::clamp(lineEnd, span.begin, span.end)))};
}

} // namespace coalescope::ir
