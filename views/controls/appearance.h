#pragma once

#include "model/explain/diagnosis.h"
#include "views/scene/theme.h"

class QWidget;

namespace coalescope {

/// Gives the whole application this theme's palette, font and style sheet.
void applyTheme(const Theme& theme);
/// The theme that a widget is shown in.
const Theme& themeOf(const QWidget* widget);
/// Whether the desktop asks for dark windows. The first call must come before `applyTheme`.
bool desktopIsDark();

/// Sets a property that the style sheet selects on, and restyles the widget if that changed it.
void setStyleProperty(QWidget* widget, const char* name, const QVariant& value);

} // namespace coalescope
