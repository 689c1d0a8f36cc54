#pragma once

namespace coalescope {

enum class ThemeChoice { Desktop, Light, Dark };

ThemeChoice chosenTheme();
/// Remembers and applies it.
void chooseTheme(ThemeChoice choice);
void applyChosenTheme();

} // namespace coalescope
