#pragma once

#include "model/json/jsonfield.h"
#include "model/scenario/scenario.h"

namespace coalescope {

constexpr std::string_view scenarioFormat = "coalescope-scenario";
constexpr int scenarioVersion = 2;

/// The oldest version that can hold it, so that older copies of the program open what they can. Version 2 added a
/// source's headers and macros, the launch view with its shapes, tiles, relayouts, framing, and panes that show another
/// access.
int versionNeededBy(const Scenario& scenario);

/// Paths in the file are relative to `folder`, where that is given.
Json scenarioToJson(const Scenario& scenario, const std::string& folder = {});
/// Throws InputError, naming the key. `format` and `version` are not looked at, and paths are left unchecked.
Scenario scenarioFromJson(const JsonField& root);

std::string writeScenario(const Scenario& scenario, const std::string& folder = {});
/// Throws InputError; a newer version is refused by name. `dropped` hears of paths that are not safe to follow.
Scenario readScenario(std::string_view text, const std::string& folder = {},
                      std::vector<Diagnostic>* dropped = nullptr);

/// Refuses a file that is not of this format, or is of a newer version.
void checkFormat(const JsonField& root, std::string_view format, int newestVersion);

} // namespace coalescope
