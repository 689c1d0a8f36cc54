#pragma once

#include "model/workloads/workload.h"

namespace coalescope {

/// Columns padded to line up. `rightAligned` has a character for each column: 'r' for numbers.
std::string textTable(const std::vector<std::vector<std::string>>& rows, std::string_view rightAligned = {});

/// Wrapped for a terminal, and indented by two.
std::string indentedParagraph(const std::string& text);
/// "line 9: a copy from global to shared memory, 4 times; 16,384 B in all".
std::string bulkCopyText(const BulkCopyReport& copy);
/// "256 sectors (ideal 32), 12.5% of the bytes used" or "64 wavefronts (ideal 32), 32 conflicts".
std::string countsText(const Counts& counts, std::string_view unit);
/// A row for each kind of access that was made: its name, its requests and its counts.
std::vector<std::vector<std::string>> totalsRows(const Totals& totals, const Architecture& gpu);
/// The totals, the accesses from worst to best, and the diagnosis of `worst`.
std::string reportText(const Report& report, const Architecture& gpu, const Shown& worst);
/// One line for one request.
std::string requestText(const Architecture& gpu, const StreamedRequest& streamed);

} // namespace coalescope
