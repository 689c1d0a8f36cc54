#pragma once

#include "model/analysis/comparison.h"
#include "model/scenario/framing.h"
#include "model/workloads/arrayshape.h"

#include <optional>

namespace coalescope {

/// The array of an exhibit's request, as it lies in memory. A tile's is cut into rows of its own width and padding.
/// Where no array is known, it is a strip of what one lane moves.
ArrayShape storedShapeOf(const Exhibit& exhibit, const Job& job = {});

/// Where the element of a callout lies; nothing if the exhibit has no such element. A tile has only one array, which
/// answers to any name.
std::optional<Address> addressOfElement(const Exhibit& exhibit, const CalloutTarget& element);
/// The other way round. `array` counts the kernel's; -1 is that of the request.
std::optional<CalloutTarget> elementAt(const Exhibit& exhibit, int array, Address address);

} // namespace coalescope
