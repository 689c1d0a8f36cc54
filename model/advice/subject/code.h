#pragma once

#include "model/frontends/cuda/translation.h"

#include <set>
#include <unordered_map>

namespace coalescope::advice {

// Rewrites read the CUDA front end's tokens and tree.
using namespace cuda;

/// A source as it is written, beside its syntax tree. The tree says what the code means, and the tokens, which
/// include macro bodies and branches that the preprocessor dropped, say what there is to edit.
class Code {
public:
    /// How tightly a piece of text holds together when an operator is put beside it.
    enum class Binding { Primary, Product, Sum, Loose };

    /// `text` is the kernel's source or the pattern's index.
    Code(const std::string& text, const Translation& translation);

    const std::string& text() const { return m_text; }
    /// Of the user's own text. After it comes that of the headers, which can be read but not rewritten.
    std::uint32_t ownBytes() const { return m_ownBytes; }
    std::string text(Span span) const { return m_text.substr(span.begin, span.end - span.begin); }
    /// From the first token to the last.
    Span whole() const { return token(0).span.joined(token(m_tokens.size() - 2).span); }
    [[noreturn]] void refuse(Span span, const std::string& cause) const;

    /// Past either end is the End token.
    const Token& token(std::size_t index) const { return m_tokens[std::min(index, m_tokens.size() - 1)]; }
    /// The first token that starts at or after a byte.
    std::size_t tokenAt(std::uint32_t offset) const;
    /// The tokens that are this word and not a member's name.
    std::vector<std::size_t> occurrences(std::string_view word) const;
    std::size_t closerOf(std::size_t opener) const;
    bool inDirective(std::size_t index) const { return m_directives[index] != none; }
    /// The name of the macro in whose definition a token stands; empty outside one.
    std::string_view macroAround(std::size_t index) const;
    bool isMacroParameter(std::size_t index) const;
    bool isMacro(std::string_view name) const { return m_macroBodies.contains(name); }
    Binding bindingOf(Span span) const;
    /// `wanted`, with a number after it if the source has that word.
    std::string freshName(const std::string& wanted) const;
    /// The white space that starts the line of a byte.
    std::string indentAt(std::uint32_t offset) const;
    /// Where a definition can go that the code at `offset` needs: above its function and that function's comment.
    std::uint32_t placeAbove(std::uint32_t offset) const;

    /// The file, or a pattern's index.
    const Node& root() const { return *m_root; }
    /// The kernel, or all of a fragment.
    const Node& body() const { return m_function ? *m_function : *m_root; }
    /// Whether the text is a pattern's index, and no file.
    bool isIndex() const { return !m_translated->root; }
    /// What stands at file scope around a byte, if anything.
    const Node* itemAround(std::uint32_t offset) const;
    /// The first thing of this kind and name at file scope; a function must have a body.
    const Node* definitionOf(Syntax kind, std::string_view name) const;
    const Node* parentOf(const Node& node) const;
    /// The subscript or member access that picks a part out of `node`; null if its parent is anything else.
    const Node* selectorOf(const Node& node) const;
    /// The `node[i]` around a node.
    std::optional<SubscriptNode> subscriptOf(const Node& node) const { return as<SubscriptNode>(selectorOf(node)); }
    /// The call that has `node` as an argument.
    std::optional<CallNode> callAround(const Node& node) const;
    const Node& scopeOf(const Node& variable) const;
    const Node* declarationOf(const Node& name) const;
    std::vector<const Node*> namesOf(const Node& variable) const;
    /// The value of an expression of numbers, constants and parameters.
    std::optional<std::int64_t> valueOf(const Node& node, int depth = 0) const;
    /// Whether evaluating it again, or at another time, might change something.
    bool hasEffects(const Node& node, int depth = 0) const;

private:
    static constexpr std::size_t none = SIZE_MAX;
    using Range = std::pair<std::size_t, std::size_t>;

    void readDirectives();
    Binding bindingOf(Range range, int depth) const;
    bool isHarmlessCall(CallNode call, int depth) const;

    std::uint32_t m_ownBytes;
    std::string m_text;
    std::shared_ptr<const Unit> m_translated; ///< owns the tree
    std::vector<Parameter> m_parameters;
    Dim3 m_block;
    const Node* m_root;
    const Node* m_function;
    std::unique_ptr<Unit> m_unit = std::make_unique<Unit>();
    std::vector<Token> m_tokens;
    std::vector<std::size_t> m_directives; ///< for each token, the `#` of its line
    std::unordered_map<std::string_view, Range> m_macroBodies;
    std::unordered_map<const Node*, const Node*> m_parents;
};

constexpr bool contains(Span outer, Span inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

/// What a sum adds up; anything else is one term.
std::vector<const Node*> termsOf(const Node& sum);
/// Whether a name holds one of these words, in any letter case.
bool soundsLike(std::string_view name, std::initializer_list<std::string_view> words);
/// "IN_PITCH" from "in" and "PITCH".
std::string constantName(std::string_view stem, std::string_view suffix);

} // namespace coalescope::advice
