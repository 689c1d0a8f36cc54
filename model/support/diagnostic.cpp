#include "model/support/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

namespace coalescope {

bool Diagnostic::concernsAccess(int access) const
{
    return std::find(subject.accesses.begin(), subject.accesses.end(), access) != subject.accesses.end();
}

std::string Diagnostic::text() const
{
    return place.before(cause);
}

const Diagnostic* firstThatClearsExact(const std::vector<Diagnostic>& diagnostics)
{
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.clearsExact())
            return &diagnostic;
    }
    return nullptr;
}

void addWarnings(std::vector<Diagnostic>& warnings, const std::vector<Diagnostic>& more)
{
    for (const Diagnostic& warning : more) {
        if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end())
            warnings.push_back(warning);
    }
}

void addWarning(std::vector<Diagnostic>& warnings, Diagnostic warning)
{
    if (std::find(warnings.begin(), warnings.end(), warning) != warnings.end())
        return;
    if (warnings.size() < mostWarnings) {
        warnings.push_back(std::move(warning));
        return;
    }
    if (warnings.size() == mostWarnings)
        warnings.push_back({warning.kind, fmt::format("warnings past the first {} are left out", mostWarnings)});
    // Leaving a warning out must not make the counts look exact.
    if (!warnings.back().clearsExact())
        warnings.back().kind = warning.kind;
}

} // namespace coalescope
