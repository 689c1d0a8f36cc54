#pragma once

#include "model/scenario/scenario.h"

#include <QString>
#include <QWidget>

namespace coalescope {

class Stage;
struct Workspace;

/// What a pattern and a kernel both show of their launch: its maps and, in the launch view, the shapes of the arrays.
class LaunchSection : public QWidget {
public:
    /// For the page of this `kind`. `name` is that of the maps.
    LaunchSection(InputKind kind, const QString& name, Workspace& workspace, Stage& stage);
};

} // namespace coalescope
