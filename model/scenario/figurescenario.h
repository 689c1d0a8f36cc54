#pragma once

#include <optional>
#include <string>
#include <string_view>

// An exported SVG or PNG carries the scenario that it shows.
namespace coalescope {

/// The id of the SVG's metadata element, and the keyword of the PNG's text chunk.
constexpr std::string_view figureScenarioKey = "coalescope-scenario";

std::string pngWithScenario(std::string png, std::string_view scenario);

/// The scenario's text; nothing if these bytes are no SVG or PNG. Throws InputError for a picture without one.
std::optional<std::string> scenarioInFigure(std::string_view bytes);

} // namespace coalescope
