#pragma once

#include "model/analysis/sweep.h"
#include "model/json/jsonfield.h"

namespace coalescope {

Json sweepJson(const Sweep& sweep);
/// A row for each point, with a column for each count of each kind of access that occurs.
std::string sweepCsv(const Sweep& sweep);
std::string sweepTable(const Sweep& sweep);

} // namespace coalescope
