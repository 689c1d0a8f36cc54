#pragma once

#include "model/scenario/scenario.h"

class QWidget;

namespace coalescope {

/// Asks for the sizes of a changed copy of a GPU. Nothing if the user cancels.
std::optional<GpuChoice> askForChangedCopy(const GpuChoice& original, QWidget* parent);

} // namespace coalescope
