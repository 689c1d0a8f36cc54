#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace coalescope {

/// Whether a word is in a list of words with a space between each two.
constexpr bool isOneOf(std::string_view word, std::string_view words)
{
    if (word.empty())
        return false;
    for (std::size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' '))
            return true;
    }
    return false;
}

/// A separator at the very end starts no further piece.
inline std::vector<std::string_view> splitAt(char separator, std::string_view text)
{
    std::vector<std::string_view> pieces;
    for (std::size_t begin = 0; begin < text.size(); begin += pieces.back().size() + 1)
        pieces.push_back(text.substr(begin, text.find(separator, begin) - begin));
    return pieces;
}

/// The words of a list as `isOneOf` takes it.
inline std::vector<std::string_view> wordsOf(std::string_view words)
{
    return splitAt(' ', words);
}

inline std::vector<std::string_view> linesOf(std::string_view text)
{
    return splitAt('\n', text);
}

constexpr bool holdsText(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

inline bool holdsAny(std::string_view text, std::initializer_list<std::string_view> parts)
{
    return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) { return holdsText(text, part); });
}

inline bool startsWithAny(std::string_view text, std::initializer_list<std::string_view> starts)
{
    return std::any_of(starts.begin(), starts.end(), [&](std::string_view start) { return text.starts_with(start); });
}

} // namespace coalescope
