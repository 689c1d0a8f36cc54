#pragma once

#include "model/json/jsonfield.h"
#include "model/support/dim3.h"

#include <cstdint>

namespace coalescope {

Json dim3Json(const Dim3& size);
/// Reads a list of one to three numbers. Those left out are `least`, and none may be below it. Throws InputError.
Dim3 dim3Of(const JsonField& field, std::uint32_t least);

} // namespace coalescope
