#pragma once

#include "model/inputs/profile/collector.h"
#include "model/inputs/profile/sourcepage.h"

#include <string>
#include <string_view>
#include <vector>

namespace coalescope::nsight {

/// What `ncu` prints without `--csv`. The lines must outlive it.
class TextPages {
public:
    TextPages(Collector& collector, SourcePage& source);

    void take(std::string_view line);
    /// Advice runs over several lines, and also ends with the export.
    void endAdvice();

private:
    bool takeSourcePage(std::string_view line);
    bool takeSourceRow(std::vector<std::string_view> cells);
    bool takeLaunch(std::string_view line);
    bool takeMetric(std::string_view line);
    /// By the rule of dashes above the source page's header.
    std::vector<std::string_view> cellsOf(std::string_view line) const;

    Collector& m_collector;
    SourcePage& m_source;
    std::string m_advice;
    bool m_isSummary = false; ///< a metric has its minimum, maximum and average
    std::string_view m_lastRule;
    std::vector<std::size_t> m_columnStarts; ///< empty outside the source page
    std::vector<std::string> m_names; ///< of its columns, while their rows are being read
    std::vector<std::string_view> m_wrappedRow; ///< its address and the start of its instruction
};

} // namespace coalescope::nsight
