#pragma once

#include "model/inputs/profile/collector.h"

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::nsight {

/// The source page, once it is cut into cells. Only its instructions are counted: a line's row repeats their sum, and
/// its quotes are not escaped. An instruction counts once, however often it is listed.
class SourcePage {
public:
    explicit SourcePage(Collector& collector);

    /// A row above a table, such as "File Path". False if the key is none of those.
    bool takeCaption(std::string_view key, std::string_view value);
    /// False unless these are the names of a source page's columns.
    bool takeHeader(std::span<const std::string_view> names);
    /// False unless it is a line or an instruction.
    bool takeRow(std::span<const std::string_view> cells);

private:
    std::optional<std::size_t> column(std::string_view name) const;
    std::uint64_t count(std::span<const std::string_view> cells, std::string_view name) const;
    void addInstruction(Address address, std::string_view text, std::span<const std::string_view> cells);

    Collector& m_collector;
    std::map<std::string, std::size_t, std::less<>> m_columns;
    std::vector<std::size_t> m_sourceColumns;
    std::string m_path;
    std::set<std::string> m_pathsOfLaunch;
    std::optional<ProfiledLine> m_line;
    Address m_entry = 0; ///< the lowest address so far
};

} // namespace coalescope::nsight
