#include "model/profile/kernelnames.h"

#include "model/frontends/ptx/lower/names.h"
#include "model/text/words.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace coalescope::profiling {

namespace {

/// The names and numbers among a kernel's template arguments, without casts, namespaces and suffixes.
std::vector<std::string> templateWordsOf(std::string_view name)
{
    const std::string qualified = shortKernelName(name);
    const std::size_t open = qualified.find(bareKernelName(name) + '<');
    std::vector<std::string> words;
    std::string word;
    bool isInCast = false;
    for (const char c : qualified.substr(std::min(qualified.find('<', open), qualified.size()))) {
        if (std::isalnum(static_cast<unsigned char>(c)) || c == '_') {
            word += c;
            continue;
        }
        if (isOneOf(word, "false true"))
            word = word == "true" ? "1" : "0";
        if (!word.empty() && std::isdigit(static_cast<unsigned char>(word.front())))
            word.resize(std::min(word.find_first_not_of("0123456789"), word.size()));
        if (!word.empty() && !isInCast && c != ':')
            words.push_back(word);
        word.clear();
        isInCast = c == '(' || (isInCast && c != ')');
    }
    return words;
}

} // namespace

std::string bareKernelName(std::string_view name)
{
    return ptx::plainNameOf(ptx::demangled(name));
}

std::string shortKernelName(std::string_view name)
{
    return ptx::qualifiedNameOf(ptx::demangled(name));
}

bool areOtherInstances(std::string_view name, std::string_view other)
{
    const std::vector<std::string> ours = templateWordsOf(name);
    const std::vector<std::string> theirs = templateWordsOf(other);
    return !ours.empty() && !theirs.empty() && ours != theirs;
}

} // namespace coalescope::profiling
