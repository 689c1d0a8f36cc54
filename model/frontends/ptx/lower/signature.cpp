// Finds the names of a kernel's parameters by its brackets and commas alone, so that it also works on a source that the
// CUDA front end cannot read.

#include "model/frontends/ptx/lower/signature.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <cctype>

namespace coalescope::ptx {

namespace {

constexpr std::string_view nameLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

std::string pointeeOf(std::string_view declaration)
{
    std::string type;
    for (const std::string_view word : wordsOf(declaration.substr(0, declaration.find('*')))) {
        if (!word.empty() && !isOneOf(word, "const volatile __restrict__"))
            type += (type.empty() ? "" : " ") + std::string(word);
    }
    return type;
}

} // namespace

std::vector<std::string> declarationsIn(std::string_view text)
{
    std::vector<std::string> parts(1);
    int depth = 0;
    for (std::size_t at = 1; at < text.size(); ++at) {
        const std::string_view rest = text.substr(at);
        if (rest.starts_with("/*") || rest.starts_with("//") || rest.starts_with('#')) {
            const std::string_view closer = rest.starts_with("/*") ? "*/" : "\n";
            at += std::min(rest.find(closer), rest.size()) + closer.size() - 1;
            continue;
        }
        depth += holdsText("([{<", rest.substr(0, 1)) - holdsText(")]}>", rest.substr(0, 1));
        if (depth < 0) {
            parts.resize(parts.size() - trimmed(parts.back()).empty());
            return parts;
        }
        if (rest.front() == ',' && depth == 0)
            parts.emplace_back();
        else
            parts.back() += std::isspace(static_cast<unsigned char>(rest.front())) ? ' ' : rest.front();
    }
    return {};
}

std::string declaredNameOf(std::string_view declaration)
{
    const std::string_view head = trimmed(declaration.substr(0, declaration.find_first_of("=[")));
    // A pointer to a function has its name in the first brackets.
    const std::string_view named = holdsText(head, "(*") ? trimmed(head.substr(0, head.find(')'))) : head;
    return std::string(named.substr(named.find_last_not_of(nameLetters) + 1));
}

std::vector<SourceParameter> signatureIn(std::string_view source, const std::string& function)
{
    for (std::size_t at = 0; !function.empty() && (at = source.find(function, at)) != std::string_view::npos; ++at) {
        const std::string_view rest = trimmed(source.substr(at + function.size()));
        if (!rest.starts_with('(') || (at > 0 && holdsText(nameLetters, source.substr(at - 1, 1))))
            continue;
        const bool isPython = source.substr(0, at).ends_with("def ");
        std::vector<SourceParameter> parameters;
        for (const std::string& declaration : declarationsIn(rest)) {
            if (isPython && !holdsText(declaration, "constexpr"))
                parameters.push_back({declaredNameOf(declaration.substr(0, declaration.find(':')))});
            else if (!isPython)
                parameters.push_back(
                    {declaredNameOf(declaration), holdsText(declaration, "*"), pointeeOf(declaration)});
        }
        return parameters;
    }
    return {};
}

} // namespace coalescope::ptx
