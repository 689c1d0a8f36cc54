#include "model/analysis/report.h"

#include "model/memory/rules.h"
#include "model/support/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <sstream>

namespace coalescope {

void AccessReport::judge(const Architecture& architecture, const Request& request)
{
    const Diagnosis diagnosis = diagnose(serveRequest(architecture, request));
    verdict = diagnosis.verdict;
    badge = diagnosis.badge;
}

bool Report::exact() const
{
    return !estimate && std::none_of(warnings.begin(), warnings.end(), [](const Warning& w) { return w.inexact; });
}

std::vector<const AccessReport*> Report::worstFirst() const
{
    std::vector<const AccessReport*> ranked;
    for (const AccessReport& access : accesses) {
        if (access.counts.requests > 0)
            ranked.push_back(&access);
    }
    std::stable_sort(ranked.begin(), ranked.end(), [](const AccessReport* a, const AccessReport* b) {
        const auto rank = [](const AccessReport* access) {
            return std::tuple(access->counts.excess(), access->verdict, 1 - access->counts.efficiency());
        };
        return rank(a) > rank(b);
    });
    return ranked;
}

void addWarnings(std::vector<Warning>& warnings, const std::vector<Warning>& more)
{
    for (const Warning& warning : more) {
        if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end())
            warnings.push_back(warning);
    }
}

std::string sizeText(const Dim3& size)
{
    if (size.z > 1)
        return fmt::format("{} × {} × {}", size.x, size.y, size.z);
    return size.y > 1 ? fmt::format("{} × {}", size.x, size.y) : std::to_string(size.x);
}

Dim3 parseDim3(std::string_view text, std::uint32_t fallback)
{
    std::string plain = lowered(text);
    for (std::size_t at = 0; (at = plain.find("×")) != std::string::npos;)
        plain.replace(at, std::string_view("×").size(), ",");
    std::erase_if(plain, [](char c) { return c == '(' || c == ')'; });
    std::replace_if(plain.begin(), plain.end(), [](char c) { return c == 'x' || c == '*'; }, ',');

    std::array<std::uint32_t, 3> sizes{fallback, fallback, fallback};
    std::istringstream parts(plain + ',');
    std::size_t count = 0;
    for (std::string part; std::getline(parts, part, ',');) {
        const auto number = parseInteger(part);
        if (count == sizes.size() || !number || *number < fallback
            || *number > std::numeric_limits<std::int32_t>::max()) {
            throw InputError(fmt::format("{} must be one to three whole numbers from {} up, such as 32,8",
                                         inQuotes(text), fallback));
        }
        sizes.at(count++) = static_cast<std::uint32_t>(*number);
    }
    return {sizes[0], sizes[1], sizes[2]};
}

} // namespace coalescope
