// Bytes to text. A byte-order mark decides the encoding, and without one it is UTF-8. Nothing is guessed.

#pragma once

#include <string>
#include <string_view>

namespace coalescope {

enum class TextEncoding { Utf8, Utf16Little, Utf16Big };

/// By the mark at the start of a file.
TextEncoding encodingOf(std::string_view head);
std::string_view withoutBom(std::string_view text);

/// Appends UTF-16 `bytes` as UTF-8, and returns how many were used: a character that is cut off is left for the next
/// call. Throws InputError.
std::size_t appendUtf16(std::string& text, std::string_view bytes, TextEncoding encoding);
/// The text with a replacement character for whatever is not UTF-8.
std::string validUtf8(std::string_view bytes);

/// A whole file as valid UTF-8 with \n line endings. Throws InputError for binary data.
std::string decodeText(std::string_view bytes);

} // namespace coalescope
