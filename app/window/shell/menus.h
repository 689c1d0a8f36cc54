#pragma once

namespace coalescope {

class MainWindow;

/// Gives the window its menus, toolbar and shortcuts.
void addMenus(MainWindow& window);

} // namespace coalescope
