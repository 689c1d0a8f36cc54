#pragma once

#include "model/advice/fix.h"

class QWidget;

namespace coalescope {

class FixSearch;

/// Shows a fix as a diff against the input, with what it gains and whether it computes the same. The user can copy the
/// diff, or have `search` apply it.
void showRewrite(const Fix& fix, const UserInput& input, FixSearch& search, QWidget* parent);

} // namespace coalescope
