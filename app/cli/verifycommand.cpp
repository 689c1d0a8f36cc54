#include "app/cli/commands.h"
#include "model/advice/advice.h"
#include "model/analysis/verify.h"
#include "model/json/jsonfield.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <optional>
#include <string>

namespace coalescope {

namespace {

/// A suggested rewrite may have moved global data. Only the search knows how, so it is asked.
std::optional<Equivalence> asSuggestedRewrite(const Scenario& old, const UserInput& now)
{
    for (const Fix& fix : suggestFixes(old.input, {old.gpu})) {
        if (fix.rewrite.moves.empty() || trimmed(fix.source) != trimmed(now.source))
            continue;
        Equivalence result = verifyEdit(old.input, now, old.gpu.resolve(), {.moves = fix.rewrite.moves});
        result.why += fmt::format(" This is the suggested rewrite {}, so its data was compared where that puts it. {}",
                                  inQuotes(fix.title, 200), fmt::join(fix.rewrite.notes, " "));
        return result;
    }
    return std::nullopt;
}

} // namespace

ExitStatus runVerify(const Arguments& arguments)
{
    if (arguments.operands().size() != 2 || arguments.has("index") || arguments.has("example") || arguments.has("tile"))
        throw UsageError("give two files: the old version and the new one");
    if (arguments.has("relayout"))
        throw UsageError("verify compares sources, and --relayout changes none");
    const Scenario old = openArguments(arguments.about(0)).scenario;
    const Scenario now = openArguments(arguments.about(1)).scenario;
    const auto unusedBy = [](const Scenario& scenario) {
        const auto workload = prepareWorkload(scenario.input, scenario.gpu);
        return workload->kernel() ? workload->kernel()->unusedValue : std::string();
    };
    // A name may well belong to one version alone.
    if (const std::string unused = unusedBy(old); arguments.has("set") && !unused.empty() && !unusedBy(now).empty())
        printWarnings({{Diagnostic::Kind::Remark, unused}});

    Equivalence result = [&] {
        TerminalProgress progress;
        return verifyEdit(old.input, now.input, old.gpu.resolve(), {}, progress.job());
    }();
    if (result.same == false)
        result = asSuggestedRewrite(old, now.input).value_or(result);
    if (arguments.has("json"))
        printOut(prettyJson({{"schema", 1}, {"same", result.same ? Json(*result.same) : Json()}, {"why", result.why}}));
    else
        printOut(fmt::format("{}. {}\n", result.verdict(), result.why));
    return result.same == true ? Done : CheckFailed;
}

} // namespace coalescope
