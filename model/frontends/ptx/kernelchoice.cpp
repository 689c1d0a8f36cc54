#include "model/frontends/ptx/kernelchoice.h"

#include "model/frontends/ptx/lower/names.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>

namespace coalescope::ptx {

namespace {

std::string withoutSpaces(std::string_view text)
{
    std::string bare(text);
    std::erase(bare, ' ');
    return bare;
}

std::string fewOf(std::vector<std::string> names)
{
    constexpr std::size_t mostNamed = 20;
    if (names.size() > mostNamed) {
        names.resize(mostNamed);
        names.emplace_back("others");
    }
    return listed(names);
}

} // namespace

bool namesKernel(std::string_view written, std::string_view demangledName)
{
    const std::string name = withoutSpaces(written);
    const std::string qualified = "::" + withoutSpaces(qualifiedNameOf(demangledName));
    return name == withoutSpaces(demangledName) || name == plainNameOf(demangledName)
        || qualified.ends_with("::" + name) || qualified.substr(0, qualified.find('<')).ends_with("::" + name);
}

KernelChoice chooseKernel(const Module& module, const std::string& wanted)
{
    std::vector<const Function*> entries;
    std::vector<std::string> fullNames;
    std::map<std::string, int> namesakes;
    for (const Function& function : module.functions) {
        if (function.isEntry) {
            entries.push_back(&function);
            ++namesakes[qualifiedNameOf(fullNames.emplace_back(demangled(function.name)))];
        }
    }
    if (entries.empty())
        throw InputError("this PTX has no kernel: none of its functions is an .entry");

    KernelChoice choice;
    std::vector<std::size_t> matches;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const std::string name = qualifiedNameOf(fullNames[index]);
        choice.names.push_back(namesakes[name] > 1 ? fullNames[index] : name);
        if (wanted.empty() || wanted == entries[index]->name || namesKernel(wanted, fullNames[index]))
            matches.push_back(index);
    }
    if (const auto same = std::ranges::find(choice.names, wanted); same != choice.names.end())
        matches = {static_cast<std::size_t>(same - choice.names.begin())};
    if (matches.empty())
        throw InputError(fmt::format("there is no kernel {}: the PTX has {}", inQuotes(wanted), fewOf(choice.names)));
    choice.entry = entries[matches.front()];
    choice.name = choice.names[matches.front()];
    if (!std::ranges::all_of(choice.entry->parameters, [](const Term& term) { return term.is(Term::Kind::Variable); }))
        throw InputError("a parameter of a kernel must be a .param", {{}, choice.entry->line});

    std::vector<std::string> others;
    for (const std::size_t index : std::span(matches).subspan(1))
        others.push_back(choice.names[index]);
    if (!others.empty() && !wanted.empty())
        throw InputError(fmt::format("{} could be {} or {}", inQuotes(wanted), choice.name, fewOf(others)));
    if (!others.empty())
        choice.warnings.push_back(
            {Diagnostic::Kind::Remark,
             fmt::format("the kernel {} is analysed; the PTX also has {}", choice.name, fewOf(others))});
    return choice;
}

} // namespace coalescope::ptx
