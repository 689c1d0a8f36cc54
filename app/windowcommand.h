#pragma once

#include "app/cli/commands.h"

namespace coalescope {

/// Opens the window, on the input that the arguments name if they name one. Throws UsageError and InputError.
ExitStatus runWindow(const Arguments& arguments);

} // namespace coalescope
