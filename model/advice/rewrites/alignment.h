#pragma once

#include "model/advice/subject/subject.h"

// Rewrites that move global data to aligned addresses. All throw InputError where the meaning cannot be assured.
namespace coalescope::advice {

/// Where addresses multiply by this parameter, multiplies by a constant that is the next multiple of `bytes`.
Change alignPitch(const Subject& subject, const Parameter& pitch, int bytes);
/// The same where addresses add this parameter.
Change alignOffset(const Subject& subject, const Parameter& offset, int bytes);
/// Moves an array whose first accessed element is not aligned, such as one behind a pointer with an offset.
Change alignStart(const Subject& subject, int array, int bytes);

} // namespace coalescope::advice
