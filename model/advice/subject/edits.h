#pragma once

#include "model/advice/subject/code.h"

namespace coalescope::advice {

/// Changes to a text that leave the rest of it alone. A replacement hides those inside it, so make the inner ones
/// first and build the outer one from `textOf`.
class Edits {
public:
    explicit Edits(const Code& code);

    void replace(Span span, std::string text);
    /// Line ends in `text` become those of the source.
    void insert(std::uint32_t offset, const std::string& text);
    /// Puts a definition above the function that holds `offset`.
    void define(std::uint32_t offset, const std::string& definition);
    /// Adds a statement before those that the kernel has. Not for a fragment.
    void startKernelWith(const std::string& statement);

    std::string textOf(Span span) const;
    /// The text, in brackets if it binds more loosely than this.
    std::string operand(Span span, Code::Binding loosest = Code::Binding::Primary) const;
    /// The text plus a number, folded into a number that ends it.
    std::string plus(Span span, std::int64_t amount) const;
    std::string result() const;

private:
    /// In the order of the text: an insertion, then the replacements that start there, longest first.
    struct Order {
        bool operator()(Span a, Span b) const
        {
            return std::tuple(a.begin, a.begin != a.end, b.end) < std::tuple(b.begin, b.begin != b.end, a.end);
        }
    };

    const Code& m_code;
    std::map<Span, std::string, Order> m_edits;
};

} // namespace coalescope::advice
