#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope {

/// What a callout points at. It names a thing and no place, so it stays attached when a parameter changes.
struct CalloutTarget {
    enum class Kind : std::uint8_t { Lane, Bank, Transaction, Element };

    Kind kind = Kind::Lane;
    int index = 0; ///< from 0. In shared memory, a transaction is a wavefront
    std::string array = {};
    std::int64_t row = 0;
    std::int64_t column = 0;
    std::optional<int> pane = {}; ///< from 0. Nothing: the first that shows it

    /// As `parseCalloutTarget` reads it.
    std::string text() const;

    bool operator==(const CalloutTarget&) const = default;
};

/// "lane:3", "bank:0", "transaction:1" or "element:A,2,5", and "@2" after it for the second pane. Throws InputError.
CalloutTarget parseCalloutTarget(std::string_view text);

struct Callout {
    CalloutTarget target;
    std::string text;

    bool operator==(const Callout&) const = default;
};

constexpr std::size_t mostCallouts = 16;
constexpr std::size_t longestCallout = 300;

/// Both ends belong to it.
struct NumberRange {
    std::int64_t first = 0;
    std::int64_t last = 0;

    bool contains(std::int64_t number) const { return number >= first && number <= last; }
    std::string text() const;

    bool operator==(const NumberRange&) const = default;
};

/// "0..7". Throws InputError.
NumberRange parseNumberRange(std::string_view text);

/// What a writer has chosen for a figure. None of it changes a count.
struct Framing {
    std::vector<Callout> callouts;
    std::optional<NumberRange> lanes;
    std::optional<NumberRange> addresses; ///< in bytes, as the axis has them
    bool countsElements = false; ///< on the axis, in place of bytes

    /// Throws InputError at a limit.
    void add(Callout callout);

    bool operator==(const Framing&) const = default;
};

} // namespace coalescope
