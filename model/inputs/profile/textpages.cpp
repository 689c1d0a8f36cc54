#include "model/inputs/profile/textpages.h"

#include "model/inputs/profile/numbers.h"
#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <cctype>
#include <utility>

namespace coalescope::nsight {

namespace {

constexpr std::string_view blanks = " \t";

std::string_view firstWordOf(std::string_view text)
{
    return text.substr(0, text.find_first_of(blanks));
}

/// "9.0" of ", CC 9.0, Invocations 1".
std::string_view fieldAfter(std::string_view line, std::string_view key)
{
    const std::size_t at = line.rfind(key);
    if (at == std::string_view::npos)
        return {};
    const std::string_view rest = line.substr(at + key.size());
    return rest.substr(0, rest.find(", "));
}

} // namespace

TextPages::TextPages(Collector& collector, SourcePage& source)
    : m_collector(collector)
    , m_source(source)
{
}

void TextPages::take(std::string_view line)
{
    const std::string_view text = trimmed(line);
    if (text.starts_with("---") && text.find_first_not_of("- ") == std::string_view::npos) {
        endAdvice();
        m_lastRule = line;
        return;
    }
    if (takeSourcePage(line))
        return;
    const bool startsAdvice = isOneOf(firstWordOf(text), "OPT WRN INF");
    if (startsAdvice || text.starts_with("Section:") || takeLaunch(text) || takeMetric(text))
        endAdvice();
    if (startsAdvice || !m_advice.empty()) {
        for (const std::string_view word : wordsOf(text)) {
            if (!word.empty())
                m_advice.append(word).append(" ");
        }
    }
}

void TextPages::endAdvice()
{
    if (!m_advice.empty())
        m_collector.addAdvice(std::exchange(m_advice, {}));
}

bool TextPages::takeSourcePage(std::string_view line)
{
    const std::string_view text = trimmed(line);
    // The names of the columns are wrapped over several rows, of which only the first starts at the margin.
    if (!m_names.empty()) {
        const std::vector<std::string_view> cells = cellsOf(line);
        if (cells.empty() || cells.front().empty()) {
            for (std::size_t i = 0; i < cells.size(); ++i)
                m_names[i] += cells[i];
            return true;
        }
        m_source.takeHeader(std::vector<std::string_view>(m_names.begin(), m_names.end()));
        m_names.clear();
    }
    for (const std::string_view key : {"File Path", "File Name", "Function Name", "Kernel Name"}) {
        if (text.starts_with(key) && text.size() > key.size())
            return m_source.takeCaption(key, trimmed(text.substr(key.size() + 1)));
    }
    if (startsWithAny(text, {"Address ", "Line No "}) && holdsText(text, " Source") && !m_lastRule.empty()) {
        m_columnStarts.clear();
        for (std::size_t at = m_lastRule.find('-'); at != std::string_view::npos;
             at = m_lastRule.find('-', m_lastRule.find(' ', at)))
            m_columnStarts.push_back(at);
        m_lastRule = {};
        const std::vector<std::string_view> cells = cellsOf(line);
        m_names.assign(cells.begin(), cells.end());
        m_names.resize(m_columnStarts.size());
        return true;
    }
    return !m_columnStarts.empty() && takeSourceRow(cellsOf(line));
}

bool TextPages::takeSourceRow(std::vector<std::string_view> cells)
{
    if (cells.size() < 2)
        return false;
    if (cells[0].empty() && !m_wrappedRow.empty())
        std::ranges::copy(m_wrappedRow, cells.begin());
    m_wrappedRow.clear();
    // A long instruction goes on in the next row, and its numbers stand in the last.
    if (cells[0].starts_with("0x") && (cells.size() == 2 || cells[2].empty())) {
        m_wrappedRow = {cells[0], cells[1]};
        return true;
    }
    return m_source.takeRow(cells);
}

std::vector<std::string_view> TextPages::cellsOf(std::string_view line) const
{
    std::vector<std::string_view> cells;
    for (std::size_t i = 0; i < m_columnStarts.size() && m_columnStarts[i] < line.size(); ++i) {
        const std::size_t end = i + 1 < m_columnStarts.size() ? m_columnStarts[i + 1] : line.size();
        cells.push_back(trimmed(line.substr(m_columnStarts[i], end - m_columnStarts[i])));
    }
    return cells;
}

/// "name(types) (2, 2, 1)x(32, 32, 1), Context 1, Stream 7, Device 0, CC 9.0". Older versions have a date for the
/// sizes.
bool TextPages::takeLaunch(std::string_view line)
{
    const bool isSummary = holdsText(line, ", Invocations ");
    if (!isSummary && !(holdsText(line, ", Context ") && holdsText(line, ", Stream ")))
        return false;
    std::string_view name = line.substr(0, line.rfind(isSummary ? ", Device " : ", Context "));
    std::string_view grid;
    std::string_view block;
    if (const std::size_t times = name.rfind(")x("); times != std::string_view::npos) {
        const std::size_t open = std::min(name.rfind('(', times), times);
        grid = name.substr(open, times + 1 - open);
        block = name.substr(times + 2);
        name = name.substr(0, open);
    } else if (!name.ends_with(')')) {
        name = name.substr(0, name.rfind(", "));
    }
    endAdvice();
    m_isSummary = isSummary;
    m_columnStarts.clear();
    m_collector.startLaunch(trimmed(name));
    m_collector.describeLaunch(grid, block, fieldAfter(line, ", CC "), fieldAfter(line, ", Invocations "));
    return true;
}

/// A name or label, a unit that may be missing, and a value that may be missing too.
bool TextPages::takeMetric(std::string_view line)
{
    std::string_view metric;
    std::string_view rest;
    const std::size_t bracket = line.find(')');
    for (const std::size_t end : {line.find_first_of(blanks), bracket + 1, line.find("  ")}) {
        if (metric.empty() && end <= line.size()) {
            metric = m_collector.metricNamed(line.substr(0, end));
            rest = trimmed(line.substr(end));
        }
    }
    // A table that holds none of the wanted metrics is an export all the same.
    if (metric.empty() && (line.starts_with("Metric Name") || line.starts_with("l1tex__")))
        m_collector.launch();
    if (metric.empty())
        return false;

    std::string_view unit;
    if (holdsValue(rest) && !std::isdigit(static_cast<unsigned char>(rest.front()))) {
        unit = firstWordOf(rest);
        rest = trimmed(rest.substr(unit.size()));
    }
    if (m_isSummary && holdsValue(rest))
        rest = rest.substr(rest.find_last_of(blanks) + 1);
    m_collector.addMetric(metric, unit, rest);
    return true;
}

} // namespace coalescope::nsight
