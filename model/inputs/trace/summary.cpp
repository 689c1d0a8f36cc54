#include "model/inputs/trace/summary.h"

#include "model/inputs/trace/records/recordcounter.h"
#include "model/support/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace coalescope {
namespace {

/// The names at the start of a mangled one, each after its length.
std::string mangledPath(std::string_view name)
{
    const bool nested = name.starts_with('N');
    std::string path;
    name.remove_prefix(nested ? 1 : 0);
    do {
        name.remove_prefix(name.starts_with('L') ? 1 : 0);
        std::size_t length = 0;
        const char* end = std::from_chars(name.data(), name.data() + name.size(), length).ptr;
        name.remove_prefix(static_cast<std::size_t>(end - name.data()));
        if (length == 0 || length > name.size())
            break;
        if (!name.starts_with("_GLOBAL__N"))
            path += fmt::format("{}{}", path.empty() ? "" : "::", name.substr(0, length));
        name.remove_prefix(length);
    } while (nested);
    return path;
}

} // namespace

SharedText::SharedText(std::string text)
    : m_text(std::make_shared<const std::string>(std::move(text)))
{
}

const std::string& SharedText::text() const
{
    static const std::string none;
    return m_text ? *m_text : none;
}

std::string TraceSite::title() const
{
    std::string name = label.empty() ? instruction.text() : label;
    if (pc)
        return fmt::format("{} at {:#06x}", name, *pc);
    if (position)
        return fmt::format("{}, access {}{} of its warp", name, position, position == lastPosition ? " or later" : "");
    return name;
}

std::string plainKernelName(std::string_view name)
{
    const std::string instance = kernelInstanceName(name);
    return instance.substr(0, instance.find('<', 1));
}

std::string kernelInstanceName(std::string_view name)
{
    if (name.starts_with("_Z")) {
        const std::string path = mangledPath(name.substr(2));
        return path.empty() ? std::string(name) : path;
    }
    std::string plain(name.substr(name.starts_with("void ") ? 5 : 0));
    constexpr std::string_view unnamed = "(anonymous namespace)::";
    if (const std::size_t at = plain.find(unnamed); at != std::string::npos)
        plain.erase(at, unnamed.size());
    int depth = 0;
    const auto startsParameters = [&](char c) {
        depth += (c == '<') - (c == '>');
        return c == '(' && depth <= 0;
    };
    if (!plain.empty())
        plain.erase(std::find_if(plain.begin() + 1, plain.end(), startsParameters), plain.end());
    return plain;
}

std::string_view nameOf(TraceFormat format)
{
    constexpr std::array names{"request file", "CSV trace", "Accel-Sim trace", "NVBit log", "CUTracer trace"};
    return names.at(static_cast<std::size_t>(format));
}

bool TraceSummary::exact() const
{
    return std::none_of(warnings.begin(), warnings.end(),
                        [](const Diagnostic& warning) { return warning.clearsExact(); });
}

std::optional<std::size_t> TraceSummary::instructionOf(const TraceSite& site) const
{
    auto found = instructionByKey.find(site.key);
    if (found == instructionByKey.end())
        found = instructionByKey.find(tracing::hashOf(site.instruction));
    return found == instructionByKey.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::size_t> TraceSummary::rankedByWaste() const
{
    std::vector<std::size_t> ranked(instructions.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    std::stable_sort(ranked.begin(), ranked.end(), [&](std::size_t a, std::size_t b) {
        return tracing::wastesMore(instructions[a].counts, instructions[b].counts);
    });
    return ranked;
}

} // namespace coalescope
