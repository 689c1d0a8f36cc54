#include "model/kernel/kernel.h"

#include "model/kernel/limits.h"
#include "model/kernel/lower/lowering.h"
#include "model/support/wording.h"

#include <fmt/format.h>

#include <sstream>

namespace coalescope {
namespace {

using lang::Compilation;
using lang::Node;
using lang::Syntax;

/// A line such as `// launch: grid=8,8 block=32,8 n=256`.
struct LaunchLine {
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
    std::map<std::string, std::string> values;
};

Dim3 launchLineSize(const std::string& text, const Place& place)
{
    std::array<std::uint32_t, 3> extents{1, 1, 1};
    std::istringstream parts(text);
    std::size_t axis = 0;
    for (std::string part; std::getline(parts, part, ','); ++axis) {
        const std::int64_t extent = parseInteger(part).value_or(0);
        if (axis >= extents.size() || extent < 1 || extent > INT32_MAX)
            throw InputError(fmt::format("{} is not a size such as 256 or 32,8", inQuotes(text)), place);
        extents[axis] = static_cast<std::uint32_t>(extent);
    }
    return {extents[0], extents[1], extents[2]};
}

LaunchLine launchLineOf(std::string_view source)
{
    constexpr std::string_view marker = "launch:";
    constexpr std::size_t farthest = 400;
    const std::size_t at = source.substr(0, farthest).find(marker);
    if (at == std::string_view::npos || !trimmed(source.substr(0, at)).ends_with("//"))
        return {};
    std::string text(source.substr(at + marker.size(), source.find_first_of("\r\n", at) - at - marker.size()));
    for (std::size_t comma = 0; (comma = text.find(", ", comma)) != std::string::npos;)
        text.erase(comma + 1, 1);
    const Place place{{}, std::count(source.begin(), source.begin() + static_cast<std::ptrdiff_t>(at), '\n') + 1};
    LaunchLine line;
    std::istringstream words(text.find('=') == std::string::npos ? "" : text);
    for (std::string word; words >> word;) {
        const std::size_t equals = word.find('=');
        if (equals == std::string::npos || equals == 0 || equals + 1 == word.size())
            throw InputError(fmt::format("{} in the launch line is not NAME=VALUE", inQuotes(word)), place);
        const std::string name = word.substr(0, equals);
        if (name == "grid" || name == "block")
            (name == "grid" ? line.grid : line.block) = launchLineSize(word.substr(equals + 1), place);
        else
            line.values[name] = word.substr(equals + 1);
    }
    return line;
}

Kernel kernelWithLaunch(const Architecture& gpu, std::optional<Dim3> grid, std::optional<Dim3> block)
{
    Kernel kernel;
    kernel.grid = grid.value_or(Dim3());
    kernel.block = block.value_or(Dim3{static_cast<std::uint32_t>(gpu.warpSize)});
    kernel.gpu = std::make_shared<const Architecture>(gpu);
    const auto threadsOf = [](const Dim3& size) { return static_cast<double>(size.x) * size.y * size.z; };
    if (threadsOf(kernel.grid) == 0 || threadsOf(kernel.block) == 0)
        throw InputError(fmt::format("the {} is empty: each size must be at least 1",
                                     threadsOf(kernel.grid) == 0 ? "grid" : "block"));
    if (threadsOf(kernel.block) > gpu.maxBlockThreads) {
        throw InputError(fmt::format("a block of {} × {} × {} threads is too large: {} allows {}", kernel.block.x,
                                     kernel.block.y, kernel.block.z, gpu.id,
                                     counted(static_cast<std::uint64_t>(gpu.maxBlockThreads), "thread")));
    }
    if (threadsOf(kernel.grid) * threadsOf(kernel.block) > static_cast<double>(lang::limits::launchThreads))
        throw InputError(
            fmt::format("the launch has more than the limit of {} threads", grouped(lang::limits::launchThreads)));
    return kernel;
}

/// The kernels, with those that could not be read. Without any, and without statements, the device functions.
std::vector<const Node*> kernelsOf(const Node& root)
{
    std::vector<const Node*> kernels;
    std::vector<const Node*> helpers;
    bool isFragment = false;
    for (const Node* item : root.children) {
        const bool isDefinition = item->kind == Syntax::Function && item->child(2) && !item->child(4);
        if (item->has(lang::GlobalSpace) && (isDefinition || (item->kind == Syntax::Invalid && item->child(0))))
            kernels.push_back(item);
        else if (isDefinition && item->text != "main")
            helpers.insert(helpers.begin(), item);
        isFragment |= item->kind <= Syntax::Invalid;
        if (item->kind == Syntax::Variable && item->child(1))
            lang::walk((*item)[1], [&](const Node& part) {
                isFragment |= part.kind == Syntax::Subscript || part.text == "threadIdx";
            });
    }
    return kernels.empty() && !isFragment ? helpers : kernels;
}

std::string nameOfKernel(const Node& kernel)
{
    if (kernel.kind == Syntax::Function)
        return std::string(kernel.text);
    const auto isName = [](const Node* word) { return !word->text.starts_with("__"); };
    const auto name = std::find_if(kernel.children.begin(), kernel.children.end(), isName);
    return name == kernel.children.end() ? "?" : std::string((*name)->text);
}

/// Null for a fragment.
const Node* chooseKernel(Compilation& compilation, std::vector<std::string>& names)
{
    const Node& root = *compilation.unit->root;
    const std::vector<const Node*> kernels = kernelsOf(root);
    std::map<std::string, const Node*, std::less<>> byName;
    for (const Node* kernel : kernels) {
        if (byName.emplace(nameOfKernel(*kernel), kernel).second)
            names.push_back(nameOfKernel(*kernel));
    }
    const auto others = [&](std::string_view except) {
        constexpr std::size_t mostNamed = 20;
        std::vector<std::string> listedNames;
        for (const std::string& name : names) {
            if (name != except && listedNames.size() <= mostNamed)
                listedNames.push_back(listedNames.size() < mostNamed ? name : "others");
        }
        return listed(listedNames);
    };
    std::string chosen = compilation.options.kernelName;
    if (!chosen.empty() && !byName.contains(chosen))
        throw InputError(fmt::format("there is no kernel {}: the source has {}", inQuotes(chosen),
                                     names.empty() ? "none" : others({})));
    if (names.empty())
        return nullptr;
    if (chosen.empty()) {
        lang::walk(root, [&](const Node& node) {
            if (node.kind == Syntax::Launch && chosen.empty() && byName.contains(node[0].text))
                chosen = node[0].text;
        });
        chosen = chosen.empty() ? names[0] : chosen;
        if (names.size() > 1)
            lang::addWarning(
                compilation.warnings,
                {fmt::format("the kernel {} is analysed; the source also has {}", chosen, others(chosen))});
    }
    const Node* kernel = byName[chosen];
    if (kernel->kind == Syntax::Invalid)
        compilation.unit->fail(kernel->span, std::string(kernel->text));
    return kernel;
}

/// A brace too many ends a kernel early, and leaves the rest of it at file scope.
void warnOfLooseAccesses(Compilation& compilation)
{
    for (const Node* item : compilation.unit->root->children) {
        const Node* access = nullptr;
        if (item->kind < Syntax::Invalid)
            lang::walk(*item,
                       [&](const Node& part) { access = !access && part.kind == Syntax::Subscript ? &part : access; });
        if (access) {
            return lang::addWarning(compilation.warnings,
                                    {"this stands outside the kernel, and is not counted",
                                     compilation.unit->source->place(access->span), true});
        }
    }
}

} // namespace

Kernel compileKernel(std::string_view source, const KernelOptions& options, const Architecture& gpu)
{
    const LaunchLine line = launchLineOf(source);
    Compilation compilation(options, gpu, line.values);
    lang::Unit& unit = *compilation.unit;
    unit.tokens = compilation.preprocessor.run(unit.source->add(source));
    unit.root = lang::parseFile(unit, unit.tokens);
    std::vector<std::string> names;
    const Node* function = chooseKernel(compilation, names);
    if (function)
        warnOfLooseAccesses(compilation);

    // Sizes that the host code gets from elsewhere are invented as if for 1,024 threads.
    const lang::HostLaunch host
        = function ? lang::Lowering(compilation, {4}, {256}).findLaunch(*function) : lang::HostLaunch();
    const auto pick = [&](auto chosen, auto written, auto launched, lang::Taint taint) {
        compilation.parameters.affect(chosen || written || !launched ? 0 : taint);
        return chosen ? chosen : written ? written : launched;
    };
    const auto grid = pick(options.grid, line.grid, host.grid, host.gridTaint);
    const auto block = pick(options.block, line.block, host.block, host.blockTaint);
    Kernel kernel = kernelWithLaunch(gpu, grid, block);
    kernel.name = function ? function->text : "";
    kernel.kernelNames = std::move(names);
    lang::Lowering(compilation, kernel.grid, kernel.block).lowerKernel(function, host, kernel);

    // A block size alone is a whole launch for a kernel that never asks which block it is.
    const auto& uses = kernel.program->usesBlockIndex;
    kernel.launchInvented = !block || (!grid && (uses[0] || uses[1] || uses[2]));
    if (kernel.launchInvented) {
        lang::addWarning(kernel.warnings,
                         {fmt::format("the {} is not given, so {} of {} is assumed",
                                      grid        ? "block size"
                                          : block ? "grid"
                                                  : "launch",
                                      grid ? "a block" : "1 block", counted(kernel.block.volume(), "thread")),
                          {},
                          true});
    }
    if (!function && kernel.sites.empty() && kernel.arrays.empty())
        throw InputError("the source has no kernel and no memory access");
    return kernel;
}

Kernel compilePattern(const Pattern& pattern, const KernelOptions& options, const Architecture& gpu)
{
    Compilation compilation(options, gpu, {});
    lang::Unit& unit = *compilation.unit;
    const auto parse = [&](const std::string& text, std::string_view field) {
        return lang::parseExpression(unit, lang::tokenize(unit, unit.source->add(text, field)));
    };
    const Node* index = parse(pattern.index, indexField);
    const Node* when = trimmed(pattern.when).empty() ? nullptr : parse(pattern.when, whenField);
    Kernel kernel = kernelWithLaunch(gpu, options.grid, options.block);
    lang::Lowering(compilation, kernel.grid, kernel.block).lowerPattern(pattern, *index, when, kernel);
    return kernel;
}

} // namespace coalescope
