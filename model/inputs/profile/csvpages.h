#pragma once

#include "model/inputs/profile/collector.h"
#include "model/inputs/profile/sourcepage.h"

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::nsight {

/// The tables of `ncu --csv`, also as a spreadsheet saves them again. The lines must outlive it.
class CsvPages {
public:
    CsvPages(Collector& collector, SourcePage& source);

    /// False if the line is no part of a table.
    bool take(std::string_view line);

private:
    /// The details page has a row for each metric, and the raw page one for each launch.
    enum class Table { None, RowPerMetric, RowPerLaunch, Source };

    bool takeHeading(std::string_view line, char separator);
    bool takeMetricRow();
    bool takeLaunchRow();
    void startLaunch();
    std::string_view cell(std::string_view column) const;

    Collector& m_collector;
    SourcePage& m_source;
    Table m_table = Table::None;
    char m_separator = ',';
    std::map<std::string, std::size_t> m_columns; ///< by their names in lower case
    std::map<std::string_view, std::size_t> m_metricColumns; ///< of the raw page's wanted metrics
    std::vector<std::string_view> m_units; ///< the raw page's second row
    std::vector<std::string_view> m_cells;
    std::string m_launchKey; ///< what the rows of the present launch have in common
};

} // namespace coalescope::nsight
