#include "model/compiler/outline.h"

#include "model/frontends/ptx/lower/signature.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <cctype>

namespace coalescope::compiler {

namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool isInWord(char c)
{
    return std::isalnum(static_cast<unsigned char>(c)) || c == '_';
}

std::size_t after(std::string_view text, std::string_view closer, std::size_t from)
{
    const std::size_t at = text.find(closer, from);
    return at == nowhere ? text.size() : at + closer.size();
}

/// Up to a closer or the end of the line, whichever first has no backslash before it.
std::size_t afterUnescaped(std::string_view text, char closer, std::size_t at)
{
    for (; at < text.size() && text[at] != closer && text[at] != '\n'; ++at)
        at += text[at] == '\\';
    return std::min(at + 1, text.size());
}

/// The end of the comment or string that starts at `at`; `at` itself if none does.
std::size_t afterNonCode(std::string_view text, std::size_t at)
{
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("//"))
        return afterUnescaped(text, '\n', at) - 1;
    if (rest.starts_with("/*"))
        return after(text, "*/", at + 2);
    if (rest.starts_with("R\""))
        return after(text, fmt::format("){}\"", rest.substr(2, rest.find('(') - 2)), at);
    // A quote after a digit only groups digits.
    if (rest.starts_with('"') || (rest.starts_with('\'') && (at == 0 || !isInWord(text[at - 1]))))
        return afterUnescaped(text, rest.front(), at + 1);
    return at;
}

std::size_t afterBraces(std::string_view code, std::size_t at)
{
    for (int depth = 0; at < code.size(); ++at) {
        depth += (code[at] == '{') - (code[at] == '}');
        if (depth == 0)
            return at + 1;
    }
    return at;
}

bool opensFunction(std::string_view head)
{
    const std::size_t close = head.rfind(')');
    const std::string_view rest = trimmed(head.substr(close + 1));
    return close != nowhere && (rest.empty() || rest == "const" || rest == "noexcept" || rest.starts_with("->"));
}

} // namespace

std::string codeOnly(std::string_view source)
{
    std::string code(source);
    bool isInDirective = false;
    for (std::size_t at = 0; at < source.size();) {
        const std::size_t skipped = afterNonCode(source, at);
        const bool endsLine = source[at] == '\n' && (at == 0 || source[at - 1] != '\\');
        isInDirective = source[at] == '#' || (isInDirective && !endsLine);
        const bool isCode = skipped == at && !isInDirective;
        for (const std::size_t end = std::max(skipped, at + 1); at < end; ++at)
            code[at] = isCode || code[at] == '\n' ? code[at] : ' ';
    }
    return code;
}

std::size_t findWord(std::string_view code, std::string_view word, std::size_t from)
{
    for (std::size_t at = from; (at = code.find(word, at)) != nowhere; ++at) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !isInWord(code[at - 1])) && (end == code.size() || !isInWord(code[end])))
            return at;
    }
    return nowhere;
}

std::string FunctionOutline::name() const
{
    std::size_t open = head.rfind(')');
    for (int depth = 1; depth > 0 && open > 0;) {
        --open;
        depth += (head[open] == ')') - (head[open] == '(');
    }
    const std::string_view before = trimmed(std::string_view(head).substr(0, open));
    return {std::find_if_not(before.rbegin(), before.rend(), isInWord).base(), before.end()};
}

bool FunctionOutline::isKernel() const
{
    return findWord(head, "__global__") != nowhere;
}

bool FunctionOutline::isForHostOnly() const
{
    // Libraries hide `__device__` in macros such as CUTE_HOST_DEVICE.
    return !holdsAny(head, {"__global__", "__device__", "DEVICE", "constexpr"});
}

std::vector<std::string> FunctionOutline::templateParameters() const
{
    const std::size_t open = head.find('<', findWord(head, "template"));
    return open == nowhere ? std::vector<std::string>() : ptx::declarationsIn(std::string_view(head).substr(open));
}

std::vector<FunctionOutline> functionsOf(std::string_view source)
{
    constexpr std::string_view keyword = "namespace";
    constexpr std::size_t deepest = 64;
    const std::string code = codeOnly(source);
    std::vector<FunctionOutline> functions;
    std::vector<std::string> scopes;
    for (std::size_t begin = 0, at = 0; (at = code.find_first_of("{};", at)) != nowhere;) {
        const std::string_view head = trimmed(std::string_view(code).substr(begin, at - begin));
        const std::size_t word = findWord(head, keyword);
        if (code[at] != '{') {
            scopes.resize(scopes.size() - (code[at] == '}' && !scopes.empty()));
            begin = ++at;
        } else if ((word != nowhere || head == "extern") && scopes.size() < deepest) {
            scopes.emplace_back(word == nowhere ? "" : trimmed(head.substr(word + keyword.size())));
            begin = ++at;
        } else {
            at = afterBraces(code, at);
            if (opensFunction(head)) {
                // `extern "C"` is part of the head, and so is blanked with it.
                functions.push_back(
                    {static_cast<std::size_t>(head.data() - code.data()), at, std::string(head), scopes});
                std::erase(functions.back().namespaces, "");
            }
            begin = at;
        }
    }
    return functions;
}

} // namespace coalescope::compiler
