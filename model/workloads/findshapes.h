#pragma once

#include "model/support/job.h"
#include "model/workloads/arrayshape.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

/// The user's shapes by array: "ROWSxCOLUMNS", where each side is a number or the name of a parameter.
using GivenShapes = std::map<std::string, std::string>;

/// Throws InputError unless the text has that form.
void checkShapeText(std::string_view text);

/// A shape for each of the kernel's arrays. Throws InputError for a given shape that cannot be used, and Cancelled.
std::vector<ArrayShape> findShapes(const Kernel& kernel, const GivenShapes& given, const Job& job = {});

} // namespace coalescope
