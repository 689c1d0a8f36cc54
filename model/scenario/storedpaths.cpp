#include "model/scenario/storedpaths.h"

#include "model/support/paths.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace coalescope {
namespace {

constexpr std::size_t longestStoredPath = 4096;

/// Windows has these in every folder, and there with any ending too.
bool isWindowsDevice(const std::string& path)
{
    std::string name = lowered(path.substr(path.find_last_of("/\\") + 1));
    name = trimmed(name.substr(0, name.find_first_of(std::filesystem::path::preferred_separator == '/' ? ":" : ".:")));
    const bool port
        = name.size() == 4 && (name.starts_with("com") || name.starts_with("lpt")) && name[3] >= '0' && name[3] <= '9';
    constexpr std::array others{"con", "conin$", "conout$", "prn", "aux", "nul"};
    return port || std::find(others.begin(), others.end(), name) != others.end();
}

bool isAmongDevices(const std::filesystem::path& absolute)
{
    const std::string path = pathText(absolute) + '/';
    return (path.starts_with("/dev/") && !path.starts_with("/dev/shm/")) || path.starts_with("/proc/")
        || path.starts_with("/sys/");
}

/// What the path names, if it must not be followed. The text decides first, since to look at a network path is
/// already to connect.
std::string_view dangerOf(const std::string& stored, const std::string& resolved)
{
    if (stored == "-")
        return "standard input";
    if (stored.size() > longestStoredPath || stored.find('\0') != std::string::npos)
        return "no possible file";
    std::string start = stored.substr(0, 3);
    std::replace(start.begin(), start.end(), '\\', '/');
    if (start.starts_with("//") || start == "/??")
        return "a place on a network";
    std::error_code ignored;
    const std::filesystem::path path = absolutePath(resolved);
    if (isWindowsDevice(stored) || isAmongDevices(path) || isAmongDevices(std::filesystem::canonical(path, ignored))
        || std::filesystem::is_other(nativePath(resolved), ignored))
        return "a device or a pipe";
    return {};
}

} // namespace

std::vector<Diagnostic> resolveStoredPaths(Scenario& scenario, const std::string& folder)
{
    std::vector<Diagnostic> warnings;
    const auto resolve = [&](std::string& path, std::string_view owner) {
        std::string resolved = resolvedPath(path, folder);
        const std::string_view danger = path.empty() ? "" : dangerOf(path, resolved);
        if (!danger.empty())
            warnings.push_back({Diagnostic::Kind::Remark,
                                fmt::format("the {}'s path {} was dropped, as it names {}: a saved file may only refer "
                                            "to ordinary files on this computer",
                                            owner, inQuotes(path), danger)});
        path = danger.empty() ? std::move(resolved) : std::string();
    };
    const auto resolveBoth = [&](UserInput& input) {
        resolve(input.sourcePath, "source");
        resolve(input.trace.path, "trace");
    };
    resolveBoth(scenario.input);
    for (Pane& pane : scenario.comparison) {
        if (pane.pinned)
            resolveBoth(*pane.pinned);
    }
    return warnings;
}

} // namespace coalescope
