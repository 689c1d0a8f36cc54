#include "model/inputs/lanes/listnumbers.h"

#include "model/inputs/lanes/table.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace coalescope::lists {
namespace {

bool onlyOf(std::string_view text, std::string_view characters)
{
    return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

bool allDigits(std::string_view text)
{
    return onlyOf(text, "0123456789");
}

bool allHexDigits(std::string_view text)
{
    return onlyOf(text, "0123456789abcdefABCDEF");
}

bool hasHexPrefix(std::string_view text)
{
    return text.starts_with("0x") || text.starts_with("0X");
}

std::optional<std::uint64_t> digitsValue(std::string_view text, int base)
{
    std::uint64_t value = 0;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (status == std::errc() && end == text.data() + text.size())
        return std::optional(value);
    return std::nullopt;
}

std::string without(std::string_view text, std::string_view characters)
{
    std::string kept(text);
    std::erase_if(kept, [&](char c) { return characters.find(c) != std::string_view::npos; });
    return kept;
}

/// Drops a sign, a spreadsheet's apostrophe, a unit and a C suffix.
std::string_view bareOf(std::string_view text)
{
    if (text.starts_with('+') || text.starts_with('\''))
        text.remove_prefix(1);
    for (std::string_view unit : {"bytes", "Bytes", "byte", " B"}) {
        if (text.size() > unit.size() && text.ends_with(unit))
            return trimmed(text.substr(0, text.size() - unit.size()));
    }
    const std::size_t last = text.find_last_not_of("uUlL");
    return last == std::string_view::npos ? text : text.substr(0, last + 1);
}

/// Nothing unless every digit of the whole number is written.
std::optional<std::uint64_t> scientificValue(std::string_view text)
{
    const std::size_t mark = text.find_first_of("eE");
    const auto exponent = parseInteger(text.substr(mark + 1));
    const std::string digits = without(text.substr(0, mark), ".,");
    if (!exponent || *exponent < 0 || *exponent > 19 || text.find_first_of(".,eE") != 1 || !allDigits(digits))
        return std::nullopt;
    const auto whole = static_cast<std::size_t>(*exponent) + 1;
    if (digits.size() < whole || digits.find_first_not_of('0', whole) != std::string::npos)
        return std::nullopt;
    return digitsValue(std::string_view(digits).substr(0, whole), 10);
}

/// "1.000" and "128,000": three decimals, or thousands.
bool isRoundThousand(std::string_view text)
{
    return text.size() <= 7 && text.ends_with("000") && (isGrouped(text, '.') || isGrouped(text, ','));
}

[[noreturn]] void refuseValue(const Written& value, std::string_view cause)
{
    throw InputError(fmt::format("{} {}", inQuotes(value.text), cause), {.line = value.line});
}

[[noreturn]] void refuseUnreadable(const Written& value)
{
    const std::string_view text = bareOf(value.text);
    if (text == "..." || text == "…" || text == "..")
        refuseValue(value, "stands for addresses that were left out: write all of them");
    if (text.starts_with('-') && plainNumber(text.substr(1)))
        refuseValue(value, "is negative, and an address cannot be: add the array's base");
    if (allDigits(text) || (hasHexPrefix(text) && allHexDigits(text.substr(2))))
        refuseValue(value, "does not fit in 64 bits");
    if (onlyOf(text, "0123456789.,eE+") && text.find_first_of("eE") != std::string_view::npos)
        refuseValue(value, "is in scientific notation and has lost digits: format the column as text and save again");
    if (startsLikeNumber(text) && onlyOf(text, "0123456789.,"))
        refuseValue(value, "is not a whole number of bytes");
    refuseValue(value, "is not an address: write a number such as 140 or 0x8C, or - for an inactive lane");
}

/// How the values of one list are written.
class Notation {
public:
    Notation(std::span<const Written> values, bool hex, std::vector<Diagnostic>& warnings)
        : m_warnings(warnings)
        , m_hex(hex)
    {
        for (const Written& value : values) {
            if (!tables::meansInactive(value.text) && value.text != "-1")
                m_values.push_back(&value);
        }
        m_byteSuffix = !hex && !firstThat([](std::string_view text) {
            return !text.ends_with('B') || !allDigits(text.substr(0, text.size() - 1));
        });
        if (!m_hex && !m_byteSuffix)
            findBareHex();
        if (!m_hex) {
            findPadding();
            findThousands();
        }
    }

    Address read(const Written& value) const
    {
        std::string_view text = bareOf(value.text);
        if (m_byteSuffix)
            text.remove_suffix(1);
        std::optional<Address> address;
        if (m_hex && allHexDigits(text))
            address = hexNumber(text);
        else if (isRoundThousand(text))
            address = *digitsValue(without(text, ".,"), 10) / (m_threeDecimals ? 1000 : 1);
        else if (isGrouped(text, '.'))
            address = digitsValue(without(text, "."), 10);
        else
            address = plainNumber(text);
        if (!address)
            refuseUnreadable(value);
        return *address;
    }

private:
    template <typename Test>
    const Written* firstThat(Test test) const
    {
        const auto found
            = std::find_if(m_values.begin(), m_values.end(), [&](auto* value) { return test(bareOf(value->text)); });
        return found == m_values.end() ? nullptr : *found;
    }

    void warn(const Written& value, std::string_view cause)
    {
        m_warnings.push_back(
            {Diagnostic::Kind::Guessed, fmt::format("{} {}", inQuotes(value.text), cause), {.line = value.line}});
    }

    void findBareHex()
    {
        const Written* letters = firstThat(
            [](std::string_view text) { return allHexDigits(text) && !allDigits(text) && tables::hasDigit(text); });
        if (!letters)
            return;
        if (firstThat([](std::string_view text) { return !allHexDigits(text); }))
            refuseValue(*letters, "looks like hex, but other addresses are written another way: put 0x before it");
        m_hex = true;
        warn(*letters, "is hex without 0x, so every address was read as hex");
    }

    void findPadding()
    {
        const Written* padded = firstThat([](std::string_view text) {
            return text.starts_with('0') && allDigits(text) && text.find_first_not_of('0') != std::string_view::npos;
        });
        if (!padded)
            return;
        const std::size_t width = bareOf(padded->text).size();
        if (firstThat([&](std::string_view text) { return allDigits(text) && text.size() < width; }))
            refuseValue(*padded, "could be octal, hex or part of a longer number: write it in decimal, or with 0x");
        warn(*padded, "has leading zeros and was read as decimal: put 0x before each address if they are hex");
    }

    void findThousands()
    {
        const auto endsInThreeZeros
            = [](std::string_view text) { return text.ends_with(".000") || text.ends_with(",000"); };
        const Written* round = firstThat(isRoundThousand);
        if (round && !firstThat([&](std::string_view text) { return !endsInThreeZeros(text); })) {
            // "0.000" and "1024.000" cannot be groups of thousands.
            m_threeDecimals
                = firstThat([](std::string_view text) { return !isGrouped(text, '.') && !isGrouped(text, ','); });
            if (!m_threeDecimals)
                refuseValue(*round, "could have three decimals or be in thousands: write it without the separator");
        } else if (const Written* dotted = firstThat([](std::string_view text) { return isGrouped(text, '.'); })) {
            m_warnings.push_back({Diagnostic::Kind::Remark,
                                  fmt::format("{} was read as {}, since an address is a whole number",
                                              inQuotes(dotted->text), without(dotted->text, ".")),
                                  {.line = dotted->line}});
        }
    }

    std::vector<const Written*> m_values;
    std::vector<Diagnostic>& m_warnings;
    bool m_hex;
    bool m_byteSuffix = false;
    bool m_threeDecimals = false;
};

} // namespace

bool startsLikeNumber(std::string_view text)
{
    if (text.starts_with('-') || text.starts_with('+') || text.starts_with('\''))
        text.remove_prefix(1);
    return allDigits(text.substr(0, 1));
}

bool looksLikeNumber(std::string_view text)
{
    return startsLikeNumber(text) || (allHexDigits(text) && tables::hasDigit(text)) || plainNumber(text);
}

bool saysHex(std::string_view text)
{
    return lowered(text).find("hex") != std::string::npos;
}

bool isGrouped(std::string_view text, char separator)
{
    const std::size_t first = text.find(separator);
    if (first > 3 || text.starts_with('0') || !allDigits(text.substr(0, first)) || (text.size() - first) % 4)
        return false;
    for (std::size_t at = first; at < text.size(); at += 4) {
        if (text[at] != separator || !allDigits(text.substr(at + 1, 3)))
            return false;
    }
    return true;
}

std::optional<std::uint64_t> hexNumber(std::string_view text)
{
    return digitsValue(text.substr(hasHexPrefix(text) ? 2 : 0), 16);
}

std::optional<std::uint64_t> plainNumber(std::string_view text)
{
    if (const auto value = hasHexPrefix(text) ? hexNumber(text) : digitsValue(text, 10))
        return value;
    text = bareOf(text);
    if (hasHexPrefix(text))
        return hexNumber(without(text, "_'`"));
    if (text.starts_with("0b"))
        return digitsValue(without(text.substr(2), "_'"), 2);
    if (text.ends_with('h') || text.ends_with('H'))
        return tables::hasDigit(text) ? digitsValue(text.substr(0, text.size() - 1), 16) : std::nullopt;
    if (text.find_first_of("eE") != std::string_view::npos)
        return scientificValue(text);
    if (isRoundThousand(text))
        return std::nullopt;

    const std::size_t point = text.find_last_not_of('0');
    if (point != std::string_view::npos && (text[point] == '.' || text[point] == ',')
        && text.find(text[point]) == point)
        text = text.substr(0, point);
    for (const char separator : {',', ' ', '\'', '_', '.'}) {
        // One dot may be a decimal point, which only the whole list can tell.
        if (isGrouped(text, separator) && (separator != '.' || text.size() > 7))
            return digitsValue(without(text, {&separator, 1}), 10);
    }
    return digitsValue(text, 10);
}

ThreadAddresses readAddresses(std::span<const Written> values, bool hex, std::vector<Diagnostic>& warnings)
{
    const Notation notation(values, hex, warnings);
    ThreadAddresses addresses;
    bool sawMinusOne = false;
    for (const Written& value : values) {
        if (value.text == "-1" && !std::exchange(sawMinusOne, true))
            warnings.push_back({Diagnostic::Kind::Remark, "-1 was read as an inactive lane", {.line = value.line}});
        const bool inactive = value.text == "-1" || tables::meansInactive(value.text);
        addresses.push_back(inactive ? std::nullopt : std::optional(notation.read(value)));
    }
    return addresses;
}

} // namespace coalescope::lists
