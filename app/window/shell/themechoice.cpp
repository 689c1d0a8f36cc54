#include "app/window/shell/themechoice.h"

#include "views/controls/appearance.h"

#include <QSettings>

namespace coalescope {

ThemeChoice chosenTheme()
{
    return ThemeChoice{QSettings().value("theme").toInt()};
}

void chooseTheme(ThemeChoice choice)
{
    QSettings().setValue("theme", static_cast<int>(choice));
    applyChosenTheme();
}

void applyChosenTheme()
{
    // Asked every time, because it must first be asked before any theme is applied.
    const bool desktop = desktopIsDark();
    const bool dark = chosenTheme() == ThemeChoice::Desktop ? desktop : chosenTheme() == ThemeChoice::Dark;
    applyTheme(Theme::of(dark ? Theme::Kind::Dark : Theme::Kind::Light));
}

} // namespace coalescope
