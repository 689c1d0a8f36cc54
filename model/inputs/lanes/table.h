#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Tables as spreadsheets, Markdown and printf write them. Address lists and CSV traces share this.
namespace coalescope::tables {

/// What a column, or a key in "key = value", stands for.
enum class Role {
    Other,
    Thread,
    ThreadYZ,
    Lane,
    Address,
    Offset, ///< serves as the address where no column is named so
    Index, ///< counts elements, not bytes
    Active,
    Warp,
    Block,
    BlockY,
    BlockZ,
    Kernel,
    Launch,
    Request,
    Label,
    Pc,
    Line,
    Space,
    Operation,
    Width
};

Role roleNamed(std::string_view name);

/// As a separator, a run of two or more blanks. A space stands for a run of any length.
constexpr char wideGap = '\0';

/// Cells are trimmed, and lose their quotes.
void splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells);

struct Header {
    std::size_t row = 0;
    char separator = ',';
    std::vector<std::string> names;
    std::vector<Role> roles;

    std::optional<std::size_t> column(Role role) const;
    /// Those that hold the address; the index column if there are none.
    std::vector<std::size_t> addressColumns() const;
    /// The thread's number in its block, else its lane.
    std::optional<std::size_t> threadColumn() const;
};

/// The row that names two or more columns, an address among them, and has data below it.
std::optional<Header> findHeader(std::span<const std::string_view> lines);

/// In any letter case. `words` has a space on both sides of each word.
bool among(std::string_view words, std::string_view word);
bool hasDigit(std::string_view text);
/// The text's first word is "Total", "Average" or the like.
bool isTotalsLabel(std::string_view text);
/// Empty, "null", "None", "-" and the like.
bool meansInactive(std::string_view cell);
/// "yes", "FALSE", "1" and the like.
std::optional<bool> truthOf(std::string_view cell);
/// "3", "3.0", "T3" or "Thread 3".
std::optional<std::uint64_t> ordinalOf(std::string_view cell);

} // namespace coalescope::tables
