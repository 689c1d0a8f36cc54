#include "model/memory/architecture.h"

#include "model/support/error.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope {
namespace {

template <typename T>
bool holds(const std::vector<T>& list, T value)
{
    return std::find(list.begin(), list.end(), value) != list.end();
}

template <typename Rule>
const Rule* firstMatch(const Architecture& gpu, const std::vector<RuleCase<Rule>>& cases, const Instruction& wanted)
{
    for (const RuleCase<Rule>& entry : cases) {
        if (entry.matrix == (wanted.matrices != 0) && holds(entry.spaces, wanted.space)
            && holds(entry.operations, wanted.operation) && holds(entry.widths, wanted.width)
            && entry.l1.value_or(gpu.l1) == gpu.l1 && entry.bankBytes.value_or(gpu.bankBytes) == gpu.bankBytes)
            return &entry.rule;
    }
    return nullptr;
}

} // namespace

std::string_view nameOf(Confidence confidence)
{
    constexpr std::array names{"measured", "documented", "assumed", "teaching model"};
    return names.at(static_cast<std::size_t>(confidence));
}

std::string Evidence::badge() const
{
    if (confidence == Confidence::Measured && !measuredOn.empty())
        return "measured on " + measuredOn;
    return std::string(nameOf(confidence));
}

const TransferRule* Architecture::transferRule(const Instruction& instruction) const
{
    return firstMatch(*this, transferRules, instruction);
}

const BankRule* Architecture::bankRule(const Instruction& instruction) const
{
    return firstMatch(*this, bankRules, instruction);
}

bool Architecture::supports(const Instruction& instruction) const
{
    return transferRule(instruction) || bankRule(instruction);
}

int Architecture::maxWidth(Space space, Operation operation) const
{
    int width = 32;
    while (width && !supports({space, operation, width}))
        width /= 2;
    return width;
}

bool Architecture::l1ChangesCounts() const
{
    return l1Switch
        && std::any_of(transferRules.begin(), transferRules.end(), [](auto& entry) { return entry.l1.has_value(); });
}

Architecture Architecture::withModes(const Modes& modes) const
{
    Architecture result = *this;
    result.l1 = modes.l1.value_or(l1);
    result.bankBytes = modes.bankBytes.value_or(bankBytes);
    if (result.l1 != l1 && !l1Switch)
        throw InputError(fmt::format("{} cannot switch L1 {} for global loads", id, l1 ? "off" : "on"));
    if (result.bankBytes != bankBytes && !holds(bankModes, result.bankBytes))
        throw InputError(fmt::format("{} has no {}-byte bank mode", id, result.bankBytes));
    return result;
}

Modes Architecture::applicable(const Modes& modes) const
{
    Modes kept;
    if (l1ChangesCounts())
        kept.l1 = modes.l1;
    if (modes.bankBytes && bankModes.size() > 1 && holds(bankModes, *modes.bankBytes))
        kept.bankBytes = modes.bankBytes;
    return kept;
}

std::string Architecture::title() const
{
    if (isTeachingModel)
        return fmt::format("{} · {} lanes", generation, warpSize);
    if (product.empty())
        return fmt::format("{} · {}", generation, id);
    return fmt::format("{} ({}) · {}", generation, product, id);
}

std::string Architecture::caption() const
{
    std::string text = isTeachingModel ? title() + ", a teaching model" : fmt::format("{} · {}", generation, version);
    if (l1ChangesCounts())
        text += l1 ? ", through L1" : ", L2 only";
    if (bankModes.size() > 1 && bankBytes != bankModes.front())
        text += fmt::format(", {}-byte banks", bankBytes);
    return text;
}

} // namespace coalescope
