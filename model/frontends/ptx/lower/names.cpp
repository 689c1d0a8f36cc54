#include "model/frontends/ptx/lower/names.h"

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

#include <cstdlib>
#include <memory>

namespace coalescope::ptx {

namespace {

/// Calls `visit` with the place of each character that is in no brackets, from the last, until it returns true.
template <typename Visit>
std::size_t findOutsideBrackets(std::string_view text, Visit visit)
{
    int depth = 0;
    for (std::size_t at = text.size(); at-- > 0;) {
        depth += (text[at] == ')' || text[at] == '>') - (text[at] == '(' || text[at] == '<');
        if (depth == 0 && visit(text[at]))
            return at;
    }
    return std::string_view::npos;
}

} // namespace

std::string demangled(std::string_view symbol)
{
    std::string name(symbol);
#if __has_include(<cxxabi.h>)
    constexpr std::size_t longestSymbol = 8192;
    if (name.starts_with("_Z") && name.size() <= longestSymbol) {
        const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                          std::free);
        if (text)
            name = text.get();
    }
#endif
    return name;
}

std::string qualifiedNameOf(std::string_view demangledName)
{
    std::string_view name = demangledName;
    if (name.ends_with(')'))
        name = name.substr(0, findOutsideBrackets(name, [](char c) { return c == '('; }));
    return std::string(name.substr(findOutsideBrackets(name, [](char c) { return c == ' '; }) + 1));
}

std::string plainNameOf(std::string_view demangledName)
{
    const std::string qualified = qualifiedNameOf(demangledName);
    const std::string name = qualified.substr(findOutsideBrackets(qualified, [](char c) { return c == ':'; }) + 1);
    return name.substr(0, name.find('<'));
}

} // namespace coalescope::ptx
