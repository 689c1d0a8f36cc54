#include "model/inputs/profile/csvpages.h"

#include "model/inputs/lanes/table.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace coalescope::nsight {

CsvPages::CsvPages(Collector& collector, SourcePage& source)
    : m_collector(collector)
    , m_source(source)
{
}

bool CsvPages::take(std::string_view line)
{
    if (holdsAny(lowered(line), {" name", "file path", "source"})) {
        for (const char separator : {',', ';', '\t'}) {
            if (takeHeading(line, separator))
                return true;
        }
    }
    if (m_table == Table::None)
        return false;
    tables::splitCells(line, m_separator, m_cells);
    if (m_table == Table::Source)
        return m_source.takeRow(m_cells);
    return m_table == Table::RowPerMetric ? takeMetricRow() : takeLaunchRow();
}

/// A table's header, or a caption above it.
bool CsvPages::takeHeading(std::string_view line, char separator)
{
    tables::splitCells(line, separator, m_cells);
    const auto has = [&](std::string_view name) {
        return std::ranges::any_of(m_cells,
                                   [key = lowered(name)](std::string_view text) { return lowered(text) == key; });
    };
    const auto filled = std::ranges::count_if(m_cells, [](std::string_view text) { return !text.empty(); });
    if (m_cells.size() < 2)
        return false;
    if (filled == 2 && m_source.takeCaption(m_cells[0], m_cells[1]))
        return true;
    if (has("Source") && m_source.takeHeader(m_cells))
        m_table = Table::Source;
    else if (has("Metric Name") && (has("Metric Value") || has("Average")))
        m_table = Table::RowPerMetric;
    else if (has("Kernel Name"))
        m_table = Table::RowPerLaunch;
    else
        return false;

    m_separator = separator;
    m_columns.clear();
    m_metricColumns.clear();
    m_units.clear();
    m_launchKey.clear();
    for (std::size_t i = 0; i < m_cells.size(); ++i) {
        m_columns.emplace(lowered(m_cells[i]), i);
        if (const std::string_view metric = m_collector.metricNamed(m_cells[i]); !metric.empty())
            m_metricColumns.emplace(metric, i);
    }
    return true;
}

bool CsvPages::takeMetricRow()
{
    const std::string_view advice = cell("Rule Description");
    if (cell("Metric Name").empty() && advice.empty())
        return false;
    const std::string key = fmt::format("{},{},{},{},{}", cell("ID"), cell("Process ID"), cell("Kernel Name"),
                                        cell("Grid Size"), cell("Block Size"));
    if (std::exchange(m_launchKey, key) != key)
        startLaunch();
    if (const std::string_view metric = m_collector.metricNamed(cell("Metric Name")); !metric.empty())
        m_collector.addMetric(metric, cell("Metric Unit"),
                              cell(m_columns.contains("average") ? "Average" : "Metric Value"));
    m_collector.addAdvice(advice);
    return true;
}

bool CsvPages::takeLaunchRow()
{
    // The program's own output has fewer cells than lie before the first metric.
    if (m_cells.size() <= m_columns.at("kernel name") + 1)
        return false;
    if (cell("Kernel Name").empty()) {
        if (m_units.empty() && std::ranges::any_of(m_cells, [](std::string_view text) { return !text.empty(); }))
            m_units = m_cells;
        return true;
    }
    if (m_columns.contains("process id") && !tables::hasDigit(cell("Process ID")))
        return false;
    startLaunch();
    for (const auto& [metric, column] : m_metricColumns) {
        if (column >= m_cells.size())
            m_collector.fail(fmt::format("this row is cut short: it has no cell for {}", metric));
        if (m_units.empty() && holdsText(metric, "_bytes_pipe"))
            m_collector.fail(fmt::format("the row of units is missing, so {} cannot be read", metric));
        m_collector.addMetric(metric, column < m_units.size() ? m_units[column] : "", m_cells[column]);
    }
    return true;
}

void CsvPages::startLaunch()
{
    m_collector.startLaunch(cell("Kernel Name"));
    m_collector.describeLaunch(cell("Grid Size"), cell("Block Size"), cell("CC"), cell("Invocations"));
}

std::string_view CsvPages::cell(std::string_view column) const
{
    const auto found = m_columns.find(lowered(column));
    return found == m_columns.end() || found->second >= m_cells.size() ? std::string_view() : m_cells[found->second];
}

} // namespace coalescope::nsight
