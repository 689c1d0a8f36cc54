// Macro expansion without recursion on the body: a body is pushed back onto the pending tokens and read again. A
// MacroEnd token behind it says when the macro may be expanded once more, which keeps it from expanding itself.

#include "model/frontends/cuda/preprocess/macros.h"

#include "model/frontends/cuda/syntax/lexer.h"
#include "model/program/ir/limits.h"
#include "model/support/guards.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace coalescope::cuda {

void Macros::spend(std::size_t tokens, Span span)
{
    m_spent += tokens;
    if (m_spent > limits::macroTokens)
        m_unit.exceed(span, fmt::format("macros expand past the limit of {} tokens", grouped(limits::macroTokens)));
    if (m_depth > limits::nesting)
        m_unit.exceed(span, fmt::format("macros are nested deeper than the limit of {}", limits::nesting));
}

void Macros::expand(std::span<const Token> input, std::vector<Token>& output)
{
    const Nesting nesting(m_depth);
    std::vector<Token> pending(input.rbegin(), input.rend());
    while (!pending.empty()) {
        Token token = pending.back();
        pending.pop_back();
        if (token.kind == Token::Kind::MacroEnd) {
            m_macros[token.text].isActive = false;
            continue;
        }
        const auto found = token.isWord() && !token.expanded ? m_macros.find(token.text) : m_macros.end();
        Arguments arguments;
        token.expanded |= found != m_macros.end() && found->second.isActive;
        if (found == m_macros.end() || token.expanded
            || (found->second.isFunction && !takeArguments(found->second, pending, arguments, token.span))) {
            output.push_back(token);
            continue;
        }
        const std::vector<Token> body = substitute(found->second, token, arguments);
        found->second.isActive = true;
        token.kind = Token::Kind::MacroEnd;
        pending.push_back(token);
        pending.insert(pending.end(), body.rbegin(), body.rend());
    }
}

bool Macros::takeArguments(const Macro& macro, std::vector<Token>& pending, Arguments& arguments, Span& use)
{
    const auto next
        = std::find_if(pending.rbegin(), pending.rend(), [](auto& t) { return t.kind != Token::Kind::MacroEnd; });
    if (next == pending.rend() || !next->is("("))
        return false;
    arguments.emplace_back();
    for (int depth = 0;;) {
        if (pending.empty())
            m_unit.fail(use, "the arguments of this macro are never closed");
        const Token token = pending.back();
        pending.pop_back();
        spend(1, use);
        if (token.kind == Token::Kind::MacroEnd) {
            m_macros[token.text].isActive = false;
        } else if (token.is(")") && --depth == 0) {
            use = use.joined(token.span);
            break;
        } else if (token.is(",") && depth == 1 && !(macro.isVariadic && arguments.size() == macro.parameters.size())) {
            arguments.emplace_back();
        } else if (!token.is("(") || depth++ > 0) {
            arguments.back().push_back(token);
        }
    }
    if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty())
        arguments.clear();
    if (macro.isVariadic && arguments.size() + 1 == macro.parameters.size())
        arguments.emplace_back();
    if (arguments.size() != macro.parameters.size()) {
        m_unit.fail(
            use,
            fmt::format("this macro takes {}, not {}", counted(macro.parameters.size(), "argument"), arguments.size()));
    }
    return true;
}

std::vector<Token> Macros::substitute(const Macro& macro, const Token& name, const Arguments& arguments)
{
    const std::vector<Token>& body = macro.body;
    const auto argumentAt = [&](std::size_t i) -> const std::vector<Token>* {
        const auto found = std::find(macro.parameters.begin(), macro.parameters.end(), body[i].text);
        if (found == macro.parameters.end())
            return nullptr;
        return &arguments[found - macro.parameters.begin()];
    };
    std::vector<Token> result;
    std::size_t leftBegin = 0;
    for (std::size_t i = 0; i < body.size(); ++i) {
        if (body[i].is("##"))
            continue;
        const bool pasted = i > 0 && body[i - 1].is("##");
        const std::size_t begin = result.size();
        Token token = body[i];
        token.span = name.span;
        token.fromMacro = true;
        token.taint = name.taint | macro.taint;
        if (token.is("#") && i + 1 < body.size() && argumentAt(i + 1)) {
            std::string text;
            for (const Token& part : *argumentAt(++i))
                text += (part.spaced && !text.empty() ? " " : "") + std::string(part.text);
            spend(text.size() / 16, name.span);
            token.kind = Token::Kind::String;
            token.text = m_unit.keep('"' + text + '"');
            result.push_back(token);
        } else if (const std::vector<Token>* argument = argumentAt(i)) {
            if (pasted || (i + 1 < body.size() && body[i + 1].is("##")))
                result.insert(result.end(), argument->begin(), argument->end());
            else
                expand(*argument, result);
            for (std::size_t k = begin; k < result.size(); ++k)
                result[k].inMacroArgument = true;
        } else {
            result.push_back(token);
        }
        spend(result.size() - begin + 1, name.span);
        if (!pasted)
            leftBegin = begin;
        else if (begin > leftBegin && result[begin - 1].is(",") && result.size() == begin)
            result.pop_back();
        else if (begin > leftBegin && !result[begin - 1].is(",") && result.size() > begin)
            paste(result, begin);
    }
    if (!result.empty()) {
        result[0].spaced = true;
        result[0].unroll = name.unroll;
    }
    return result;
}

void Macros::paste(std::vector<Token>& tokens, std::size_t right)
{
    Token& left = tokens[right - 1];
    const std::string text = std::string(left.text) + std::string(tokens[right].text);
    spend(text.size(), left.span);
    const std::vector<Token> joined = tokenizeAs(m_unit, text, left.span);
    if (joined.size() != 1)
        return;
    left.kind = joined[0].kind;
    left.text = joined[0].text;
    left.span = left.span.joined(tokens[right].span);
    left.taint |= tokens[right].taint;
    left.fromMacro = true;
    left.expanded = false;
    tokens.erase(tokens.begin() + static_cast<std::ptrdiff_t>(right));
}

} // namespace coalescope::cuda
