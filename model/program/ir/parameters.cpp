#include "model/program/ir/parameters.h"

#include "model/program/ir/limits.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

namespace coalescope::ir {

Parameters::Parameters(const std::map<std::string, std::string>& values,
                       const std::map<std::string, std::string>& defaults)
    : m_values(values.begin(), values.end())
{
    for (const auto& [name, value] : values)
        m_userNames.push_back(name);
    m_values.insert(defaults.begin(), defaults.end());
}

const std::string* Parameters::given(std::string_view name) const
{
    const auto found = m_values.find(name);
    return found == m_values.end() ? nullptr : &found->second;
}

std::optional<std::int64_t> Parameters::givenInteger(std::string_view name)
{
    const std::string* text = given(name);
    if (!text)
        return std::nullopt;
    if (*text == "true" || *text == "false")
        return *text == "true";
    if (const auto value = parseInteger(trimmed(*text)))
        return value;
    m_refusal = fmt::format("the value of {}, {}, is not a whole number", name, inQuotes(*text));
    throw InputError(m_refusal);
}

const Parameter* Parameters::find(std::string_view name) const
{
    const auto found = m_entries.find(name);
    return found != m_entries.end() && found->second.parameter ? &*found->second.parameter : nullptr;
}

Parameters::Entry& Parameters::entry(std::string_view name)
{
    const std::size_t order = m_entries.size();
    if (const auto found = m_entries.find(name); found != m_entries.end())
        return found->second;
    if (order >= limits::parameters)
        throw LimitError(fmt::format("the source has more than {} parameters", grouped(limits::parameters)));
    return m_entries[std::string(name)] = {Taint{1} << (order % 64), order};
}

Taint Parameters::add(const Parameter& parameter)
{
    Entry& added = entry(parameter.name);
    added.parameter = parameter;
    return added.taint;
}

Taint Parameters::taintOf(std::string_view name)
{
    return entry(name).taint;
}

void Parameters::allow(std::string_view name)
{
    m_allowed.emplace(name);
}

std::vector<Parameter> Parameters::list() const
{
    if (!m_refusal.empty())
        throw InputError(m_refusal);
    std::map<std::size_t, Parameter> ordered;
    for (const auto& [name, found] : m_entries) {
        if (found.parameter && ((found.taint & (m_used | m_affecting)) || given(name))) {
            ordered[found.order] = *found.parameter;
            ordered[found.order].affectsAddresses = (found.taint & m_affecting) != 0;
        }
    }
    std::vector<Parameter> parameters;
    parameters.reserve(ordered.size());
    for (auto& [order, parameter] : ordered)
        parameters.push_back(std::move(parameter));
    return parameters;
}

std::string Parameters::unusedValue(const std::vector<Parameter>& parameters) const
{
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters) {
        if (names.size() < mostWarnings)
            names.push_back(parameter.name);
    }
    for (const std::string& name : m_userNames) {
        if (find(name) || m_allowed.contains(name))
            continue;
        if (names.size() < parameters.size())
            names.emplace_back("others");
        return fmt::format("{} is not a parameter here: {}", inQuotes(name),
                           names.empty() ? "there are none" : "you can set " + listed(names));
    }
    return {};
}

bool isUpperCase(std::string_view name)
{
    return name.size() > 1 && std::none_of(name.begin(), name.end(), [](char c) { return c >= 'a' && c <= 'z'; });
}

std::int64_t inventedValue(std::string_view name, const Dim3& grid, const Dim3& block)
{
    const std::string word = lowered(name.substr(name.rfind('.') + 1));
    const auto holds = [&](std::initializer_list<std::string_view> parts) { return holdsAny(word, parts); };
    constexpr std::int64_t most = 1 << 30;
    const std::int64_t across = std::min(std::int64_t{grid.x} * block.x, most);
    const std::int64_t down = std::min(std::int64_t{grid.y} * block.y, most);

    if (holds({"off", "shift", "start", "base", "pad", "begin", "first", "skew"})
        || isOneOf(name, "i j k x y z t tx ty bx by id idx tid gid lane row col index"))
        return 0;
    if (holds({"warp"}) && holds({"size"}))
        return 32;
    if (holds({"tile"}) || isOneOf(word, "bm bn bk"))
        return block.y > 1 ? block.x : 32;
    if (holds({"block", "thread"}) && !holds({"per_thread", "perthread", "blocks"}))
        return block.x;
    if (name.find('.') != std::string_view::npos && holds({"stride"}))
        return across;
    if (holds({"pitch"}))
        return (across * 4 + 511) / 512 * 512;
    if (holds({"width", "cols", "columns"}) || isOneOf(word, "w nx ld lda ldb ldc"))
        return across;
    if (holds({"height", "rows"}) || isOneOf(word, "h ny"))
        return down > 1 ? down : across;
    if (holds({"size", "len", "count", "num", "total", "elem", "dim"}) || isOneOf(word, "n m k nz")
        || word.starts_with("n_"))
        return std::max(across, down);
    return 1;
}

} // namespace coalescope::ir
