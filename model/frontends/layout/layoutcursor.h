#pragma once

#include "model/support/error.h"
#include "model/support/guards.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coalescope::layout {

constexpr std::size_t longestText = 16'384;
constexpr int deepestNesting = 32;
constexpr std::int64_t largestNumber = std::int64_t{1} << 31;

struct Word {
    enum class Kind { Name, Number, Mark, End };

    Kind kind = Kind::End;
    std::string_view text; ///< a number includes the letters after it, as in `16b`
    Place place;

    /// "'x'" or "the end", for a message.
    std::string quoted() const;
};

/// The words of a layout in any of the notations. Everything here throws InputError, with the place.
class Cursor {
public:
    /// `text` must outlive it.
    explicit Cursor(std::string_view text);

    const Word& peek(std::size_t ahead = 0) const { return m_words[std::min(m_next + ahead, m_words.size() - 1)]; }
    bool atEnd() const { return peek().kind == Word::Kind::End; }
    const Word& take();
    /// Takes the next word if it is this one.
    bool accept(std::string_view text);
    void expect(std::string_view text);
    const Word& takeName();
    /// With its sign.
    std::int64_t takeNumber();
    /// One level deeper for as long as the result lives.
    [[nodiscard]] Nesting descend();

    /// Calls `item` for each entry of a list with commas, and takes the mark that closes it.
    template <typename Item>
    void list(std::string_view closer, Item item)
    {
        while (!accept(closer)) {
            if (atEnd())
                expect(closer);
            item();
            if (peek().text != closer && !accept(","))
                fail(peek(), "expected ',' or '" + std::string(closer) + "', not " + peek().quoted());
        }
    }

    [[noreturn]] static void fail(const Word& word, const std::string& cause) { throw InputError(cause, word.place); }

    /// Does `work`, and gives the word's place to an error of it that has none.
    template <typename Work>
    static auto at(const Word& word, Work work)
    {
        try {
            return work();
        } catch (const InputError& error) {
            if (error.place().line > 0)
                throw;
            fail(word, error.cause());
        }
    }

private:
    std::vector<Word> m_words;
    std::size_t m_next = 0;
    int m_depth = 0;
};

} // namespace coalescope::layout
