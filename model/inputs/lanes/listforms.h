#pragma once

#include "model/inputs/lanes/listnumbers.h"

/// The forms that an address list takes. Each reader gets lines without comments, and throws InputError.
namespace coalescope::lists {

using Lines = std::span<const std::string_view>;

/// What a list says, before its addresses are read as numbers.
struct Entries {
    std::vector<std::uint64_t> threads;
    std::vector<Written> addresses; ///< one for each of `threads`
    bool hex = false;
    std::vector<Diagnostic> warnings;

    void add(std::uint64_t thread, Written address);
    /// For the thread after those so far.
    void append(Written address) { add(threads.size(), std::move(address)); }
    /// Only the first few warnings are kept.
    void warn(std::string cause, std::int64_t line, Diagnostic::Kind kind = Diagnostic::Kind::Remark);
    /// For entries that stand one to a row below a header, with no thread numbers.
    void doubtFirstRow();
    void skip(std::string_view text, std::int64_t line);
};

[[noreturn]] void refuseIndices(std::string_view name, std::int64_t line);

/// A table with a header row. Nothing if the lines are not one.
std::optional<Entries> readTable(Lines lines);
/// "Thread 3 -> Address 140". Nothing if no line is like that.
std::optional<Entries> readLabelled(Lines lines);
/// Numbers alone, perhaps in brackets or in unnamed columns.
Entries readBare(Lines lines);

} // namespace coalescope::lists
