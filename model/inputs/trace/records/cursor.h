#pragma once

#include "model/support/dim3.h"

#include <array>
#include <cstdint>
#include <string_view>

namespace coalescope::tracing {

/// Reads the words and numbers of one line. After a failure, values mean nothing and `ok` stays false.
class Cursor {
public:
    explicit Cursor(std::string_view text)
        : m_at(text.data())
        , m_end(text.data() + text.size())
    {
    }

    bool ok() const { return m_ok; }
    bool atEnd() const { return m_at == m_end; }
    std::string_view rest() const { return {m_at, static_cast<std::size_t>(m_end - m_at)}; }
    /// Of the last number.
    int digits() const { return m_digits; }
    void require(bool condition) { m_ok &= condition; }

    bool skip(std::string_view text)
    {
        const bool found = rest().starts_with(text);
        m_at += found ? text.size() : 0;
        return found;
    }

    void expect(std::string_view text) { require(skip(text)); }

    void skipSpaces()
    {
        while (m_at != m_end && *m_at == ' ')
            ++m_at;
    }

    /// Demands the end of a word, and moves to the next.
    void endWord()
    {
        require(m_at == m_end || *m_at == ' ');
        skipSpaces();
    }

    std::string_view word()
    {
        const char* start = m_at;
        while (m_at != m_end && *m_at != ' ')
            ++m_at;
        const std::string_view found(start, static_cast<std::size_t>(m_at - start));
        skipSpaces();
        return found;
    }

    std::uint64_t decimal() { return number<10, 20>(); }
    /// Without 0x.
    std::uint64_t hex() { return number<16, 16>(); }

    std::uint32_t id()
    {
        const std::uint64_t value = decimal();
        require(value <= UINT32_MAX);
        return static_cast<std::uint32_t>(value);
    }

    /// "1,2,3".
    Dim3 triple()
    {
        Dim3 at{id()};
        expect(",");
        at.y = id();
        expect(",");
        at.z = id();
        return at;
    }

    /// "1.5.3" as {1, 5, 3}; parts that are left out are 0.
    std::array<std::uint64_t, 3> version() { return {decimal(), skip(".") ? decimal() : 0, skip(".") ? decimal() : 0}; }

    /// A number that is a word of its own. A negative one is taken modulo 2^64.
    std::uint64_t decimalWord()
    {
        const bool negative = skip("-");
        const std::uint64_t value = decimal();
        endWord();
        return negative ? 0 - value : value;
    }

    std::uint64_t hexWord()
    {
        const std::uint64_t value = hex();
        endWord();
        return value;
    }

    /// With 0x.
    std::uint64_t addressWord()
    {
        expect("0x");
        return hexWord();
    }

private:
    static constexpr std::array<std::uint8_t, 256> digitValues = [] {
        std::array<std::uint8_t, 256> values{};
        values.fill(0xFF);
        for (std::uint8_t digit = 0; digit < 16; ++digit) {
            values[static_cast<unsigned char>("0123456789abcdef"[digit])] = digit;
            values[static_cast<unsigned char>("0123456789ABCDEF"[digit])] = digit;
        }
        return values;
    }();

    template <unsigned Base, int MostDigits>
    std::uint64_t number()
    {
        const char* at = m_at;
        std::uint64_t value = 0;
        for (; at != m_end && digitValues[static_cast<unsigned char>(*at)] < Base; ++at)
            value = value * Base + digitValues[static_cast<unsigned char>(*at)];
        m_digits = static_cast<int>(at - m_at);
        m_at = at;
        require(m_digits > 0 && m_digits <= MostDigits);
        return value;
    }

    const char* m_at;
    const char* m_end;
    int m_digits = 0;
    bool m_ok = true;
};

inline bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

/// The text that follows the first `marker`; empty if there is none.
inline std::string_view after(std::string_view text, std::string_view marker)
{
    const std::size_t at = text.find(marker);
    return at == std::string_view::npos ? std::string_view() : text.substr(at + marker.size());
}

} // namespace coalescope::tracing
