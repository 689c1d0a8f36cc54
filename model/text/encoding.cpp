#include "model/text/encoding.h"

#include "model/support/error.h"

#include <utf8.h>

#include <algorithm>
#include <cassert>
#include <iterator>
#include <string>
#include <string_view>

namespace coalescope {

namespace {

bool looksBinary(std::string_view text)
{
    const auto isControl = [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r') && c != 0x1B; };
    const auto controls = static_cast<std::size_t>(std::count_if(text.begin(), text.end(), isControl));
    return text.find('\0') != std::string_view::npos || controls > 1 + text.size() / 50;
}

std::string withUnixLineEnds(std::string text)
{
    std::size_t kept = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        // Writing \r\n to a file in text mode gives \r\r\n on Windows.
        if (text.compare(at, 2, "\r\n") != 0 && text.compare(at, 3, "\r\r\n") != 0)
            text[kept++] = text[at] == '\r' ? '\n' : text[at];
    }
    text.resize(kept);
    return text;
}

} // namespace

TextEncoding encodingOf(std::string_view head)
{
    if (head.starts_with("\xFF\xFE"))
        return TextEncoding::Utf16Little;
    return head.starts_with("\xFE\xFF") ? TextEncoding::Utf16Big : TextEncoding::Utf8;
}

std::string_view withoutBom(std::string_view text)
{
    while (utf8::starts_with_bom(text.begin(), text.end()))
        text.remove_prefix(3);
    return text;
}

std::size_t appendUtf16(std::string& text, std::string_view bytes, TextEncoding encoding)
{
    assert(encoding != TextEncoding::Utf8);
    const std::size_t high = encoding == TextEncoding::Utf16Little ? 1 : 0;
    std::u16string units;
    for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2)
        units += static_cast<char16_t>(static_cast<unsigned char>(bytes[at + high]) << 8
                                       | static_cast<unsigned char>(bytes[at + 1 - high]));
    const bool endsInHalfAPair = !units.empty() && (units.back() & 0xFC00) == 0xD800;
    if (endsInHalfAPair)
        units.pop_back();

    try {
        utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    } catch (const utf8::exception&) {
        throw InputError("the file is marked as UTF-16, and holds something else");
    }
    return 2 * units.size();
}

std::string validUtf8(std::string_view bytes)
{
    std::string text;
    text.reserve(bytes.size());
    utf8::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(text));
    return text;
}

std::string decodeText(std::string_view bytes)
{
    std::string narrowed;
    if (const TextEncoding encoding = encodingOf(bytes); encoding != TextEncoding::Utf8) {
        if (appendUtf16(narrowed, bytes, encoding) < bytes.size())
            throw InputError("the UTF-16 text ends in the middle of a character");
        bytes = narrowed;
    }
    bytes = withoutBom(bytes);
    if (bytes.ends_with('\x1A')) // the end mark of DOS
        bytes.remove_suffix(1);
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
        throw InputError("this is a workbook or an archive, not text: save the sheet as CSV, or unpack the archive");
    if (looksBinary(bytes))
        throw InputError("this is binary data, or UTF-16 without a byte-order mark: save it as UTF-8");
    return withUnixLineEnds(validUtf8(bytes));
}

} // namespace coalescope
