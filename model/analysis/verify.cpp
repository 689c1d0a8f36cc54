#include "model/analysis/verify.h"

#include "model/analysis/unfollowed.h"
#include "model/frontends/cuda/syntax/nodeviews.h"
#include "model/frontends/cuda/translation.h"
#include "model/program/run/launch.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/kernelworkload.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

namespace {

cuda::Translation translated(const UserInput& input, const Architecture& gpu)
{
    if (!typeOf(input).hasSource)
        throw InputError("only kernels compute values, so only they can be compared", {typeOf(input).file(input)});
    if (typeOf(input).isCompiled())
        throw InputError("a proof needs the source of a kernel, and this is PTX", {input.sourcePath});
    return placedIn(input.sourcePath, [&] { return typeOf(input).code->translate(input, gpu); });
}

/// Why no run of this kernel can be trusted. Empty if one can.
std::string obstacleIn(const Kernel& kernel, const Kernel& withValues, std::string_view name, const Job& job)
{
    constexpr std::uint64_t sampledBlocks = 8;
    std::vector<Diagnostic> warnings = withValues.warnings;
    addWarnings(warnings, countLaunch(kernel, {job.cancel}, sampledBlocks).warnings);
    for (const Diagnostic& warning : warnings) {
        using enum Diagnostic::Kind;
        if (warning.kind == NotCounted || warning.kind == CannotRun || warning.kind == OutOfRange
            || warning.kind == Misaligned)
            return fmt::format("In the {} version, {}.", name, Place{.line = warning.place.line}.before(warning.cause));
    }
    return {};
}

/// The text that fills each array. The values of floats in it are not followed.
std::map<std::string, std::string> initializersIn(const cuda::Translation& translation)
{
    std::map<std::string, std::string> texts;
    for (std::size_t i = 0; i < translation.arrayDeclarations.size(); ++i) {
        const auto variable = cuda::as<cuda::VariableNode>(translation.arrayDeclarations[i]);
        if (variable && variable->initializer())
            texts[translation.kernel.arrays[i].name] = translation.unit->source->text(variable->initializer()->span);
    }
    return texts;
}

/// The likeliest cause of a difference is that the two were given other sizes.
std::string otherArgumentsIn(const Kernel& old, const Kernel& now)
{
    std::string note;
    for (const Parameter& before : old.parameters) {
        for (const Parameter& after : now.parameters) {
            if (before.kind == Parameter::Kind::Argument && before.name == after.name && before.value != after.value)
                note += fmt::format(" The argument {} is {} in the old version and {} in the new one.", before.name,
                                    before.value, after.value);
        }
    }
    return note;
}

std::string assumptionsIn(const Kernel& old, const Kernel& now)
{
    std::vector<std::string> causes;
    for (const Kernel* kernel : {&old, &now}) {
        for (const Diagnostic& warning : kernel->warnings) {
            const bool isAssumed
                = warning.kind == Diagnostic::Kind::Invented || warning.kind == Diagnostic::Kind::Guessed;
            if (isAssumed && std::find(causes.begin(), causes.end(), warning.cause) == causes.end())
                causes.push_back(warning.cause);
        }
    }
    return causes.empty() ? "" : fmt::format(" Note that {}.", fmt::join(causes, "; "));
}

/// Arrays are matched by name, which a call with the old order of arguments would not do.
std::string otherOrderIn(const Kernel& old, const Kernel& now)
{
    const auto namesIn = [](const Kernel& kernel) {
        std::vector<std::string> names;
        for (const ArrayInfo& array : kernel.arrays) {
            if (array.space == Space::Global)
                names.push_back(array.name);
        }
        return names;
    };
    const std::vector<std::string> before = namesIn(old);
    const std::vector<std::string> after = namesIn(now);
    return before != after && std::ranges::is_permutation(before, after)
        ? " The arrays stand in another order, so the call must change too."
        : "";
}

Equivalence verifyLaunch(const UserInput& old, const UserInput& now, const Architecture& gpu,
                         const ProofOptions& options, const Job& job)
{
    const cuda::Translation before = translated(old, gpu);
    const cuda::Translation after = translated(now, gpu);
    std::set<std::string> steering;
    for (const Kernel* kernel : {&before.kernel, &after.kernel}) {
        for (const Parameter& parameter : kernel->parameters) {
            if (parameter.affectsAddresses)
                steering.insert(parameter.name);
        }
    }
    const auto withValues = [&](UserInput input) {
        input.kernelOptions.keepsValuesWith = steering;
        input.kernelOptions.merge = false;
        return translated(input, gpu).kernel;
    };

    Equivalence result;
    try {
        const Kernel first = withValues(old);
        const Kernel second = withValues(now);
        result.why = obstacleIn(before.kernel, first, "old", job);
        if (result.why.empty() && initializersIn(before) != initializersIn(after))
            result.why = "The two versions fill an array with other text, whose values are not compared.";
        if (result.why.empty())
            result.why = unfollowedChange(before.unit->tokens, after.unit->tokens);
        if (!result.why.empty())
            return result;
        // An index out of range is still run, since the difference that it makes says more.
        const std::string obstacle = obstacleIn(after.kernel, second, "new", job);
        const bool isRunnable
            = std::none_of(second.warnings.begin(), second.warnings.end(),
                           [](const Diagnostic& warning) { return warning.kind == Diagnostic::Kind::NotCounted; });
        if (isRunnable)
            result = proveSame(first, second, options, job);
        if (!obstacle.empty() && (result.same != false || result.differsOnlyInRounding))
            return {std::nullopt, obstacle};
    } catch (const LimitError& limit) {
        return {std::nullopt, capitalized(limit.cause()) + '.'};
    }
    if (result.same == false)
        result.why += otherArgumentsIn(before.kernel, after.kernel);
    result.why += assumptionsIn(before.kernel, after.kernel) + otherOrderIn(before.kernel, after.kernel);
    return result;
}

/// An assumed value can hide a difference, as when the width and the height are both taken to be 64.
std::optional<Equivalence> doubtFromAssumptions(const UserInput& old, const UserInput& now, const Architecture& gpu,
                                                const ProofOptions& options, const Job& job)
{
    constexpr int mostTried = 4;
    int tried = 0;
    for (const Parameter& parameter : translated(old, gpu).kernel.parameters) {
        if (!parameter.invented || !parameter.affectsAddresses || parameter.kind != Parameter::Kind::Argument
            || ++tried > mostTried)
            continue;
        const std::int64_t other = parameter.value == 1 ? 0 : std::max<std::int64_t>(2 * parameter.value, 1);
        std::array versions{old, now};
        for (UserInput& version : versions)
            version.kernelOptions.values[parameter.name] = std::to_string(other);
        try {
            if (verifyLaunch(versions[0], versions[1], gpu, options, job).same == false)
                return Equivalence{
                    std::nullopt,
                    fmt::format("The value of {0} is not given. The two agree if it is {1}, and differ if it is {2}.",
                                parameter.name, parameter.value, other)};
        } catch (const InputError&) {
            continue;
        }
    }
    return std::nullopt;
}

} // namespace

Equivalence verifyEdit(const UserInput& old, const UserInput& now, const Architecture& gpu, const ProofOptions& options,
                       const Job& job)
{
    Equivalence result = verifyLaunch(old, now, gpu, options, job);
    // How a rewrite moves its data holds for the values that it was made with.
    if (result.same == true && options.moves.empty())
        return doubtFromAssumptions(old, now, gpu, options, job).value_or(result);
    return result;
}

} // namespace coalescope
