#pragma once

namespace coalescope {

class MainWindow;

/// Gives the window its menus, toolbar and shortcuts.
void addMenus(MainWindow& window);

/// Applies the theme that the user chose last: the desktop's, light or dark.
void applyChosenTheme();

} // namespace coalescope
