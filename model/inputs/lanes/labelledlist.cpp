#include "model/inputs/lanes/listforms.h"
#include "model/inputs/lanes/table.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace coalescope::lists {
namespace {

using tables::Role;

bool isLetter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80);
}

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

bool isThreadRole(Role role)
{
    return role == Role::Thread || role == Role::Lane;
}

/// Words that may stand between a thread and its address.
bool isFiller(std::string_view word)
{
    constexpr std::string_view fillers
        = " read reads load loads write writes store stores access accesses accessed "
          "touches requests uses gets maps at from to is id idx no hex hexadecimal memory ";
    return tables::among(fillers, word);
}

/// Reads one line as keys and values. A line may give several threads their addresses.
class LabelledLine {
public:
    LabelledLine(std::string_view text, std::int64_t line, Entries& entries)
        : m_text(text)
        , m_line(line)
        , m_entries(entries)
    {
    }

    /// Whether the line names a thread.
    bool read()
    {
        while (m_at < m_text.size()) {
            const char c = m_text[m_at];
            if (isDigit(c) || (c == '-' && isDigit(peek(1)) && !isDigit(peek(-1))))
                value(numberText());
            else if (isLetter(c))
                word();
            else
                punctuation(c);
        }
        flush();
        return m_found;
    }

private:
    char peek(std::ptrdiff_t ahead) const
    {
        const std::size_t at = m_at + static_cast<std::size_t>(ahead);
        return at < m_text.size() ? m_text[at] : '\0';
    }

    std::string_view rest() const { return m_text.substr(std::min(m_at, m_text.size())); }

    bool linkFollows(std::size_t ahead = 0) const
    {
        const std::size_t at = std::min(m_text.find_first_not_of(" \t\"']", m_at + ahead), m_text.size());
        const std::string_view next = m_text.substr(at);
        return next.starts_with(':') || next.starts_with('=') || next.starts_with("->") || next.starts_with("-->");
    }

    std::string_view numberText()
    {
        const std::size_t start = m_at++;
        constexpr std::size_t longestGroupedNumber = 27;
        const bool ofThread = m_key && isThreadRole(*m_key);
        for (;; ++m_at) {
            const char c = peek(0);
            const bool group = !ofThread && m_at - start < longestGroupedNumber && (c == ',' || c == '\'')
                && !isDigit(peek(4)) && !linkFollows(4) && m_at + 4 <= m_text.size()
                && isGrouped(m_text.substr(start, m_at + 4 - start), c);
            const bool exponent = c == '+' && (peek(-1) == 'e' || peek(-1) == 'E');
            if (!isDigit(c) && !(isLetter(c) && !(c & 0x80)) && !(c == '.' && isDigit(peek(1))) && !group && !exponent)
                return m_text.substr(start, m_at - start);
        }
    }

    void punctuation(char c)
    {
        if (rest().starts_with("..") && m_found)
            refuse("leaves addresses out: write all of them");
        if (c == '-' && m_thread && !m_address) {
            m_at = std::min(m_text.find_first_not_of("- \t", m_at), m_text.size());
            if (m_at == m_text.size() || peek(0) == ',' || peek(0) == ';')
                m_address = "-";
            // The last dash may be the sign of a number.
            else if (isDigit(peek(0)) && peek(-1) == '-' && !isDigit(peek(-2)))
                --m_at;
            return;
        }
        // In "a[35]" the number counts elements, and in "address[3] = 140" it is the thread.
        if (c == '[' && isLetter(peek(-1)) && !(m_key && isThreadRole(*m_key))) {
            m_key = m_thread ? Role::Index : Role::Lane;
            m_subscript = true;
        }
        if (c == '(')
            ++m_depth;
        else if (c == ')')
            --m_depth;
        ++m_at;
    }

    void word()
    {
        const std::size_t start = m_at;
        while (isLetter(peek(0)) || ((peek(0) == '.' || peek(0) == '/') && isLetter(peek(1))))
            ++m_at;
        const std::string_view letters = m_text.substr(start, m_at - start);
        const Role role = tables::roleNamed(letters);
        std::size_t end = m_at;
        while (end < m_text.size() && (isDigit(m_text[end]) || isLetter(m_text[end])))
            ++end;
        const std::string_view whole = m_text.substr(start, end - start);
        const bool awaited = m_key == Role::Address || m_key == Role::Offset || (!m_key && m_thread && !m_address);
        // After the address, "hex" with a number of its own is a remark: "128 (hex 80)".
        const std::size_t next = m_text.find_first_not_of(" \t:=", end);
        if (saysHex(letters)
            && (!m_address || next == std::string_view::npos || !(isDigit(m_text[next]) || isLetter(m_text[next]))))
            m_hex = true;
        m_hexLeads |= m_hex && !m_thread && !m_found;
        const bool hexWord = hexNumber(whole) && whole.size() > 1 && !linkFollows(whole.size() - letters.size());
        if (m_key == Role::Active || (awaited && (tables::meansInactive(whole) || hexWord || plainNumber(whole)))) {
            m_at = end;
            value(whole);
        } else if (!isFiller(letters) || (role == Role::Index && m_thread && linkFollows())) {
            m_at = role == Role::Other ? end : m_at;
            m_key = role == Role::Active && !linkFollows() ? Role::Other : role;
            m_keyText = letters;
        }
    }

    void value(std::string_view text)
    {
        std::optional<Role> key = std::exchange(m_key, std::nullopt);
        if (std::exchange(m_subscript, false) && key == Role::Lane && !subscriptsAnAddress())
            return;
        if (!key && m_depth <= 0 && linkFollows() && (!m_thread || m_address) && tables::ordinalOf(text))
            key = m_thread ? m_threadKey : Role::Lane;
        if (key && isThreadRole(*key)) {
            thread(*key, text);
        } else if (key == Role::Address || (key == Role::Offset && !m_address)) {
            if (m_address && m_addressIsNamed)
                flush();
            m_address = text;
            m_addressIsNamed = key == Role::Address;
        } else if (key == Role::Index) {
            m_index = m_keyText;
        } else if (key == Role::Active) {
            m_inactive = tables::truthOf(text) == false;
        } else if (!key && m_thread && !m_address) {
            m_address = text;
        } else if (!key && m_thread && m_depth <= 0 && !isLetter(peek(peek(0) == ' ' ? 1 : 0))) {
            refuse("has more numbers than a thread and its address");
        }
    }

    /// "a[3] = 140" gives an address, while "a[32] = {" declares a list.
    bool subscriptsAnAddress() const
    {
        const std::size_t next = m_text.find_first_not_of("] \t=:->", m_at);
        return linkFollows() && next != std::string_view::npos && m_text[next] != '{' && m_text[next] != '[';
    }

    void thread(Role key, std::string_view text)
    {
        if (m_thread && key == m_threadKey)
            flush();
        // "thread 35, lane 3" is thread 35.
        if (m_thread && key == Role::Lane)
            return;
        m_thread = tables::ordinalOf(text);
        m_threadKey = key;
        if (!m_thread)
            refuse("has no valid thread number");
    }

    void flush()
    {
        if (m_thread) {
            if (!m_address && !m_index.empty())
                refuseIndices(m_index, m_line);
            if (!m_address && !m_inactive)
                refuse("names a thread but no address: write it as 'Thread 3 -> 140', or with - if it is inactive");
            std::string address(m_inactive ? "" : *m_address);
            if (m_hex && !address.empty() && address.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos)
                address.insert(0, "0x");
            m_entries.add(*m_thread, {std::move(address), m_line});
            m_found = true;
        } else if (m_address && m_found) {
            refuse("has an address without a thread");
        }
        m_hex = m_hex && m_hexLeads;
        m_thread.reset();
        m_address.reset();
        m_index = {};
        m_inactive = m_addressIsNamed = false;
    }

    [[noreturn]] void refuse(std::string_view cause) const
    {
        throw InputError(fmt::format("{} {}", inQuotes(trimmed(m_text)), cause), {.line = m_line});
    }

    std::string_view m_text;
    std::int64_t m_line;
    Entries& m_entries;
    std::size_t m_at = 0;
    int m_depth = 0; ///< of parentheses, which hold remarks
    bool m_found = false;

    std::optional<Role> m_key; ///< what the next value is
    std::string_view m_keyText;
    bool m_subscript = false;

    std::optional<std::uint64_t> m_thread;
    Role m_threadKey = Role::Thread;
    std::optional<std::string_view> m_address;
    bool m_addressIsNamed = false;
    std::string_view m_index;
    bool m_inactive = false;
    bool m_hex = false;
    bool m_hexLeads = false; ///< it was said before any thread, and so of the whole line
};

/// Whether the line has a thread's name before a number, or starts with a number and a link.
bool isLabelled(std::string_view line)
{
    Entries trial;
    try {
        return LabelledLine(line, 0, trial).read();
    } catch (const InputError&) {
        const std::string_view text = trimmed(line);
        const std::size_t digit = text.find_first_of("0123456789");
        return !trial.threads.empty() || isThreadRole(tables::roleNamed(text.substr(0, digit)));
    }
}

/// "2024-05-01 12:30:00" in a title gives no address to thread 12.
bool holdsTimeOfDay(std::string_view line)
{
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos || colon == 0 || colon + 2 >= line.size() || !isDigit(line[colon - 1])
        || !isDigit(line[colon + 1]) || !isDigit(line[colon + 2]))
        return false;
    const std::string_view before = line.substr(0, line.find_last_not_of("0123456789", colon - 1) + 1);
    return line.substr(colon + 3).starts_with(':') || before.find_first_of("-/.") < before.find_last_of("-/.");
}

/// For a line that names no thread.
void noteNotation(std::string_view title, std::int64_t line, Entries& entries)
{
    if (!saysHex(title))
        return;
    const std::string text = lowered(title);
    bool saysDecimal = false;
    for (std::size_t at = text.find("dec"); at != std::string::npos; at = text.find("dec", at + 1))
        saysDecimal |= at == 0 || !isLetter(text[at - 1]);
    if (saysDecimal)
        entries.warn(inQuotes(title) + " names both decimal and hex: put 0x before each address that is hex", line);
    else
        entries.hex = true;
}

} // namespace

std::optional<Entries> readLabelled(Lines lines)
{
    const auto starts = [](std::string_view line) { return !holdsTimeOfDay(line) && isLabelled(line); };
    const auto first = static_cast<std::size_t>(std::find_if(lines.begin(), lines.end(), starts) - lines.begin());
    if (first == lines.size())
        return std::nullopt;
    Entries entries;
    for (std::size_t row = 0; row < lines.size(); ++row) {
        const auto line = static_cast<std::int64_t>(row) + 1;
        const std::string_view text = trimmed(lines[row]);
        const bool isRemark = !tables::hasDigit(text) || tables::isTotalsLabel(text) || holdsTimeOfDay(text);
        if (!isRemark && row >= first && LabelledLine(text, line, entries).read())
            continue;
        if (row < first || !tables::hasDigit(text))
            noteNotation(text, line, entries);
        if (isRemark)
            continue;
        if (text.find_first_not_of("0123456789abcdefxABCDEF \t,;") == std::string_view::npos) {
            throw InputError(
                fmt::format("{} names no thread, while other lines do: write it as 'Thread 3 -> 140'", inQuotes(text)),
                {.line = line});
        }
        if (row > first || text.find("->") != std::string_view::npos)
            entries.skip(text, line);
    }
    return entries;
}

} // namespace coalescope::lists
