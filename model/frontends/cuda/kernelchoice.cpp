#include "model/frontends/cuda/kernelchoice.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

namespace {

/// False for what a header declares.
bool isOwn(const Unit& unit, const Node& item)
{
    return unit.source->place(item.span).file.empty();
}

/// Whether an item at file scope is really a line out of a kernel.
bool belongsInKernel(const Node& item)
{
    if (!item.isDeclaration())
        return true;
    const auto variable = as<VariableNode>(item);
    return variable && variable->initializer() && hasPart(*variable->initializer(), [](const Node& part) {
               return part.is(Syntax::Subscript) || part.text == "threadIdx";
           });
}

/// The kernels, with those that could not be read. Without any, and without statements, the device functions.
/// Those of the source come before those of its headers.
std::vector<const Node*> kernelsAmong(const Unit& unit)
{
    std::vector<const Node*> kernels;
    std::vector<const Node*> helpers;
    bool isFragment = false;
    for (const Node* item : unit.items()) {
        const bool isDefinition = isFunctionDefinition(*item) && !FunctionNode(*item).specialisation();
        const bool isUnread = item->is(Syntax::Invalid) && !InvalidNode(*item).possibleNames().empty();
        if (item->has(GlobalSpace) && (isDefinition || isUnread))
            kernels.push_back(item);
        else if (isDefinition && item->text != "main" && isOwn(unit, *item))
            helpers.insert(helpers.begin(), item); // the last one most likely calls the others
        isFragment |= belongsInKernel(*item) && isOwn(unit, *item);
    }
    std::stable_partition(kernels.begin(), kernels.end(), [&](const Node* kernel) { return isOwn(unit, *kernel); });
    return kernels.empty() && !isFragment ? helpers : kernels;
}

std::string nameOfKernel(const Node& kernel)
{
    if (kernel.is(Syntax::Function))
        return std::string(kernel.text);
    for (const Node* word : InvalidNode(kernel).possibleNames()) {
        if (!word->text.starts_with("__"))
            return std::string(word->text);
    }
    return "?";
}

std::string namesBesides(const std::vector<std::string>& names, std::string_view except)
{
    constexpr std::size_t mostNamed = 20;
    std::vector<std::string> others;
    for (const std::string& name : names) {
        if (name != except && others.size() <= mostNamed)
            others.push_back(others.size() < mostNamed ? name : "others");
    }
    return listed(others);
}

/// A brace too many ends a kernel early, and leaves the rest of it at file scope.
void warnOfLooseAccesses(Compilation& compilation)
{
    for (const Node* item : compilation.unit->items()) {
        const Node* access = nullptr;
        const auto isAccess = [&](const Node& part) {
            access = &part;
            return part.is(Syntax::Subscript);
        };
        if (item->isStatement() && isOwn(*compilation.unit, *item) && hasPart(*item, isAccess)) {
            return addWarning(compilation.warnings,
                              {Diagnostic::Kind::NotCounted, "this stands outside the kernel, and is not counted",
                               compilation.unit->source->place(access->span)});
        }
    }
}

} // namespace

KernelChoice chooseKernel(Compilation& compilation)
{
    const Unit& unit = *compilation.unit;
    std::vector<std::string> names;
    std::map<std::string, const Node*, std::less<>> byName;
    for (const Node* kernel : kernelsAmong(unit)) {
        if (byName.emplace(nameOfKernel(*kernel), kernel).second)
            names.push_back(nameOfKernel(*kernel));
    }

    std::string chosen = compilation.options.kernelName;
    if (!chosen.empty() && !byName.contains(chosen))
        throw InputError(fmt::format("there is no kernel {}: the source has {}", inQuotes(chosen),
                                     names.empty() ? "none" : namesBesides(names, {})));
    if (names.empty())
        return {};

    if (chosen.empty()) {
        walk(*unit.root, [&](const Node& node) {
            if (const auto launch = as<LaunchNode>(node);
                launch && chosen.empty() && isOwn(unit, node) && byName.contains(launch->kernel().text))
                chosen = launch->kernel().text;
        });
        if (chosen.empty())
            chosen = names.front();
        if (names.size() > 1)
            addWarning(compilation.warnings,
                       {Diagnostic::Kind::Remark,
                        fmt::format("the kernel {} is analysed; the source also has {}", chosen,
                                    namesBesides(names, chosen))});
    }

    const Node& kernel = *byName.at(chosen);
    if (const auto unread = as<InvalidNode>(kernel))
        unit.fail(kernel.span, std::string(unread->cause()));
    warnOfLooseAccesses(compilation);
    return {FunctionNode(kernel), std::move(names)};
}

} // namespace coalescope::cuda
