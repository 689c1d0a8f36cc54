#pragma once

#include "model/support/error.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <vector>

namespace coalescope::ir {

/// Bytes of the text as the user gave it.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    Span joined(Span other) const { return {std::min(begin, other.begin), std::max(end, other.end)}; }
    auto operator<=>(const Span&) const = default;
};

/// All the text of one compilation. The first part starts at byte 0; a pattern's fields and formulas are others.
class Source {
public:
    /// Throws InputError if the text is too long.
    Span add(std::string_view text, std::string_view file = {});

    /// A span that has no text, for a place in a file that may not be here.
    Span mention(const Place& place);
    std::string_view text(Span span) const
    {
        return std::string_view(m_text).substr(span.begin, span.end - span.begin);
    }
    /// All parts, each followed by a line break.
    const std::string& wholeText() const { return m_text; }
    /// The text on one line and cut short, for a label.
    std::string label(Span span) const;
    Place place(Span span) const;

    [[noreturn]] void fail(Span span, const std::string& cause) const { throw InputError(cause, place(span)); }
    /// For input that is past a limit.
    [[noreturn]] void exceed(Span span, const std::string& cause) const { throw LimitError(cause, place(span)); }

private:
    struct Part {
        std::string file;
        std::size_t firstLine = 0;
    };

    int characters(std::uint32_t begin, std::uint32_t end) const;

    std::string m_text;
    std::vector<std::uint32_t> m_innerBytes; ///< those that continue a UTF-8 character
    std::vector<std::uint32_t> m_lineStarts;
    std::vector<Part> m_parts;
    std::map<std::uint32_t, Place> m_mentioned;
};

} // namespace coalescope::ir
