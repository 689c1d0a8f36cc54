#include "model/frontends/cuda/compile.h"

#include "model/frontends/cuda/host/entryarguments.h"
#include "model/frontends/cuda/kernelchoice.h"
#include "model/frontends/cuda/library/cudalibrary.h"
#include "model/frontends/cuda/syntax/lexer.h"
#include "model/frontends/cuda/syntax/literal.h"
#include "model/frontends/cuda/syntax/opencl.h"
#include "model/frontends/cuda/syntax/parse.h"
#include "model/frontends/cuda/syntax/prelude.h"
#include "model/frontends/cuda/translation.h"
#include "model/memory/elementtype.h"
#include "model/memory/launchlimits.h"
#include "model/program/ir/launchline.h"
#include "model/program/ir/limits.h"
#include "model/program/passes/finish.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::cuda {

namespace {

/// Destructors are not run, which matters only for one on the device that does something.
void warnOfDestructors(const Unit& unit, std::vector<Diagnostic>& warnings)
{
    bool isOnDevice = false;
    for (std::size_t at = 0; at + 5 < unit.tokens.size(); ++at) {
        const Token& token = unit.tokens[at];
        isOnDevice = token.is("__device__") || (isOnDevice && token.isWord()) || (isOnDevice && token.is("~"));
        if (isOnDevice && token.is("~") && unit.tokens[at + 4].is("{") && !unit.tokens[at + 5].is("}"))
            addWarning(warnings,
                       {Diagnostic::Kind::NotCounted,
                        fmt::format("the destructor of {} is not run", unit.tokens[at + 1].text),
                        unit.source->place(token.span)});
    }
}

/// The user's size, or else that of the launch line, or else that of the host code.
std::optional<Dim3> chosenSize(Compilation& compilation, std::optional<Dim3> chosen, std::optional<Dim3> written,
                               const HostLaunch::Size& launched)
{
    if (chosen)
        return chosen;
    if (written)
        return written;
    compilation.parameters.affect(launched.taint);
    return launched.extents;
}

/// Constants of one name in several namespaces are looked up, not declared one over the other.
bool isConstantOfNamespace(const Lowering& lowering, const Node& item)
{
    const Nodes namesakes = lowering.globals.named(item.text);
    return item.is(Syntax::Variable) && item.has(Const) && !namesakes.empty()
        && namesakes.front()->nameSpace != namesakes.back()->nameSpace;
}

/// Lines out of a kernel, without the kernel around them. Functions and types are found when they are used.
void lowerFragment(Lowering& lowering)
{
    for (const Node* item : lowering.compilation.unit->items()) {
        const auto variable = as<VariableNode>(item);
        if ((item->isDeclaration() && !variable) || item->isTemplate() || !lowering.builder.reachable()
            || isConstantOfNamespace(lowering, *item))
            continue;
        const bool isArgument = variable && !variable->initializer() && !variable->has(InDeviceMemory)
            && lowering.typeResolver.typeOf(variable->type())->isScalar();
        if (isArgument)
            EntryArguments(lowering).bindOfFragment(*variable);
        else
            lowering.statements.lower(*item);
    }
}

/// Throws InputError unless the GPU has the pattern's instruction, and its base is aligned for that.
void checkPattern(const Pattern& pattern, const ElementType& element, const Architecture& gpu)
{
    Request first{{pattern.space, pattern.operation, 16, pattern.matrices}, laneBit(0)};
    if (!pattern.matrices)
        first.instruction.width
            = splitAccess(gpu, pattern.space, pattern.operation, element.bytes, element.alignment).width;
    first.addresses[0] = static_cast<Address>(pattern.base);
    checkRequest(gpu, first);
    if (pattern.base > limits::typeBytes || pattern.base < -limits::typeBytes)
        throw InputError(fmt::format("the base must be within {} of 0", byteSize(limits::typeBytes)));
}

void lowerPattern(Lowering& lowering, const Pattern& pattern, const Node& index, const Node* when)
{
    Compilation& compilation = lowering.compilation;
    const ElementType element = elementTypeNamed(pattern.type);
    checkPattern(pattern, element, compilation.gpu);
    const Type* type = compilation.types.builtIn(element.name == "signed char" ? "char" : element.name);
    const int array
        = lowering.arrays.add("a", pattern.space, compilation.types.arrayOf(type, -1), nullptr, pattern.base);

    if (when)
        lowering.builder.open(Op::If, lowering.expressions.condition(*when), when->span);
    else
        lowering.builder.open(Op::If, constant(1), index.span);
    Value position = lowering.expressions.rvalue(index);
    if (position.isStruct())
        position = lowering.conversions.toAnyScalar(position, index).value_or(position);
    if (!position.type->isInteger())
        lowering.reporter.fail(index,
                               fmt::format("an index must be an integer, and this is a {}", position.type->name));

    const Operand address = lowering.builder.index(lowering.arrays[array].address, position.operand, type->bytes);
    const std::string written = compilation.unit->source->label({0, static_cast<std::uint32_t>(pattern.index.size())});
    lowering.accesses.request(Places::lvalue(type, address, index),
                              {pattern.operation, pattern.matrices ? 16 : 0, pattern.matrices, pattern.space,
                               fmt::format("a[{}]", trimmed(written))});
    lowering.builder.close();
}

FinishOptions finishOptionsFor(const Lowering& lowering)
{
    // Whoever types a pattern wants to hear of any division by zero in it.
    if (lowering.mode == Mode::Pattern)
        return {FinishOptions::Merging::None, true};
    if (lowering.dataflow.isKept())
        return {FinishOptions::Merging::None};
    return {lowering.compilation.options.merge ? FinishOptions::Merging::Apply : FinishOptions::Merging::Mark};
}

void gatherWarnings(Lowering& lowering, Kernel& kernel)
{
    Compilation& compilation = lowering.compilation;
    noteArraysAndAtomics(kernel, compilation.options);
    addWarnings(lowering.reporter.provisional(), kernel.warnings);
    lowering.parameterValues.warnOfInvented(kernel.parameters);
    lowering.reporter.confirm();
    kernel.warnings = std::move(compilation.warnings);
}

/// The first argument of the kernel's `__launch_bounds__`; 0 unless it is plain arithmetic on numbers.
std::uint64_t boundThreadsOf(Unit& unit, FunctionNode kernel)
{
    const auto isBound = [&](const Token& token) {
        return token.is("__launch_bounds__") && token.span.begin >= kernel.node().span.begin
            && token.span.begin < kernel.body()->span.begin;
    };
    const auto word = std::find_if(unit.tokens.begin(), unit.tokens.end(), isBound);
    if (unit.tokens.end() - word < 4)
        return 0;
    std::vector<Token> argument;
    for (int depth = 0; const Token& token : std::span(word + 2, unit.tokens.end() - 1)) {
        if (depth == 0 && (token.is(",") || token.is(")")))
            break;
        depth += token.is("(") - token.is(")");
        argument.push_back(token);
    }
    argument.push_back(unit.tokens.back());
    std::int64_t threads = 0;
    attempt([&] { threads = literalValue(unit, *parseExpression(unit, argument)).value_or(0); });
    return static_cast<std::uint64_t>(std::max<std::int64_t>(threads, 0));
}

/// Runs the passes, and moves all that the lowering found into the kernel.
Translation finishTranslation(Lowering& lowering, Kernel kernel, const Node& root, LaunchNeeds needs = {})
{
    Compilation& compilation = lowering.compilation;
    lowering.builder.close();
    kernel.sharedBytes = lowering.arrays.placeDynamic();
    lowering.builder.finish();

    FinishedProgram finished
        = finishProgram(*lowering.program, lowering.accesses.takeLog(), compilation.gpu, finishOptionsFor(lowering));
    kernel.program = lowering.program;
    kernel.sites = std::move(finished.sites);
    compilation.parameters.affect(finished.steeringParameters);
    kernel.parameters = compilation.parameters.list();
    kernel.unusedValue = compilation.parameters.unusedValue(kernel.parameters);

    std::vector<const Node*> declarations;
    for (int index = 0; index < lowering.arrays.size(); ++index) {
        kernel.arrays.push_back(lowering.arrays[index].info);
        kernel.arrays.back().steersAccesses = finished.steeringArrays.contains(index);
        kernel.arrays.back().pitchBytes = finished.pitches[index];
        declarations.push_back(lowering.arrays[index].declaration);
    }
    gatherWarnings(lowering, kernel);
    addWarnings(kernel.warnings, finished.warnings);
    kernel.dynamicSharedBytes = needs.dynamicSharedBytes;
    needs.grid = kernel.grid;
    needs.block = kernel.block;
    needs.staticSharedBytes = kernel.sharedBytes;
    needs.constantBytes = lowering.arrays.bytesUsed(Space::Constant);
    warnOfDestructors(*compilation.unit, kernel.warnings);
    addWarnings(kernel.warnings, brokenLaunchLimits(compilation.gpu, needs));
    return {std::move(kernel),
            compilation.unit,
            &root,
            lowering.callStack.outermost().function,
            std::move(declarations),
            !compilation.options.context.headers.empty()};
}

/// Where host code names the kernel, as a macro from a missing header may do to launch it.
Place firstMentionOf(const Unit& unit, std::string_view kernel)
{
    Place place;
    walk(*unit.root, [&](const Node& node) {
        if (node.is(Syntax::Name) && node.text == kernel && !place.line)
            place = unit.source->place(node.span);
    });
    return place;
}

} // namespace

Translation translateKernel(std::string_view source, const KernelOptions& options, const Architecture& gpu)
{
    const LaunchLine line = launchLineOf(source);
    Compilation compilation(options, gpu, line.values);
    Unit& unit = *compilation.unit;
    unit.tokens = compilation.preprocessor.run(unit.source->add(source));
    translateOpenCl(unit, compilation.warnings);
    addPrelude(unit, unit.tokens);
    unit.root = parseFile(unit, unit.tokens);

    KernelChoice choice = chooseKernel(compilation);
    const std::optional<FunctionNode> function = choice.function;
    const HostLaunch host = function ? findLaunch(compilation, *function) : HostLaunch();
    const auto grid = chosenSize(compilation, options.grid, line.grid, host.grid);
    const auto block = chosenSize(compilation, options.block, line.block, host.block);
    Kernel kernel = kernelWithLaunch(gpu, grid, block);
    kernel.kernelNames = std::move(choice.names);

    Lowering lowering(compilation, Mode::Kernel, {kernel.grid, kernel.block}, makeCudaLibrary);
    if (function) {
        kernel.name = function->name();
        lowering.callStack.outermost().function = &function->node();
        EntryArguments(lowering).bind(*function, host);
        lowering.statements.lower(*function->body());
    } else {
        lowerFragment(lowering);
    }

    Translation translation
        = finishTranslation(lowering, std::move(kernel), *unit.root,
                            {.dynamicSharedBytes = options.dynamicSharedBytes.value_or(host.sharedBytes),
                             .boundThreads = function ? boundThreadsOf(unit, *function) : 0});
    noteInventedLaunch(translation.kernel, grid.has_value(), block.has_value(),
                       grid && block ? Place() : firstMentionOf(unit, translation.kernel.name));
    if (!function && translation.kernel.sites.empty() && translation.kernel.arrays.empty())
        throw InputError("the source has no kernel and no memory access");
    return translation;
}

Translation translatePattern(const Pattern& pattern, const KernelOptions& options, const Architecture& gpu)
{
    Compilation compilation(options, gpu, {});
    Unit& unit = *compilation.unit;
    const auto parse = [&](const std::string& text, std::string_view field) {
        const std::vector<Token> tokens = tokenize(unit, unit.source->add(text, field));
        addPrelude(unit, tokens);
        return parseExpression(unit, tokens);
    };
    const Node* index = parse(pattern.index, indexField);
    const Node* when = trimmed(pattern.when).empty() ? nullptr : parse(pattern.when, whenField);

    for (const auto& [text, field] : {std::pair(pattern.index, indexField), std::pair(pattern.when, whenField)}) {
        if (holdsText(text, "//"))
            addWarning(compilation.warnings,
                       {Diagnostic::Kind::Guessed,
                        "// starts a comment here, as in C; for Python's floor division write /",
                        {std::string(field)}});
    }

    Kernel kernel = kernelWithLaunch(gpu, options.grid, options.block);
    Lowering lowering(compilation, Mode::Pattern, {kernel.grid, kernel.block}, makeCudaLibrary);
    lowerPattern(lowering, pattern, *index, when);
    return finishTranslation(lowering, std::move(kernel), *index);
}

} // namespace coalescope::cuda

namespace coalescope {

Kernel compileKernel(std::string_view source, const KernelOptions& options, const Architecture& gpu)
{
    return cuda::translateKernel(source, options, gpu).kernel;
}

Kernel compilePattern(const Pattern& pattern, const KernelOptions& options, const Architecture& gpu)
{
    return cuda::translatePattern(pattern, options, gpu).kernel;
}

} // namespace coalescope
