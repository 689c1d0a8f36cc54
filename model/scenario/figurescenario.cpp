#include "model/scenario/figurescenario.h"

#include "model/support/error.h"
#include "model/text/wording.h"

#include <zlib.h>

#include <array>

namespace coalescope {
namespace {

constexpr std::string_view pngSignature = "\x89PNG\r\n\x1a\n";
/// A chunk's length, type and checksum.
constexpr std::size_t chunkOverhead = 12;

std::string bigEndian(std::uint32_t value)
{
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

/// The type and header of an uncompressed UTF-8 text chunk with no language.
std::string chunkStart()
{
    return "iTXt" + std::string(figureScenarioKey) + std::string(5, '\0');
}

std::optional<std::string> scenarioInPng(std::string_view png)
{
    const std::string start = chunkStart();
    for (std::size_t at = pngSignature.size(); at + chunkOverhead <= png.size();) {
        std::size_t length = 0;
        for (std::size_t i = 0; i < 4; ++i)
            length = length << 8 | static_cast<unsigned char>(png[at + i]);
        if (const std::string_view chunk = png.substr(at + 4, length + 4); chunk.starts_with(start))
            return std::string(chunk.substr(start.size()));
        at += length + chunkOverhead;
    }
    return std::nullopt;
}

std::optional<std::string> scenarioInSvg(std::string_view svg)
{
    const std::size_t id = svg.find("id=\"" + std::string(figureScenarioKey) + '"');
    const std::size_t open = svg.find('>', id);
    if (open == std::string_view::npos)
        return std::nullopt;
    std::string_view escaped = svg.substr(open + 1, svg.find('<', open) - open - 1);
    constexpr std::array<std::pair<std::string_view, char>, 5> entities{
        {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}}};
    std::string text;
    while (!escaped.empty()) {
        std::pair<std::string_view, char> next{escaped.substr(0, 1), escaped.front()};
        for (const auto& entity : entities)
            next = escaped.starts_with(entity.first) ? entity : next;
        text += next.second;
        escaped.remove_prefix(next.first.size());
    }
    return text;
}

bool isSvg(std::string_view bytes)
{
    std::string_view head = bytes.substr(0, 2048);
    if (head.starts_with("\xEF\xBB\xBF"))
        head.remove_prefix(3);
    return trimmed(head).starts_with('<') && head.find("<svg") != std::string_view::npos;
}

} // namespace

std::string pngWithScenario(std::string png, std::string_view scenario)
{
    const std::string body = chunkStart() + std::string(scenario);
    const auto checksum = crc32(0, reinterpret_cast<const Bytef*>(body.data()), static_cast<uInt>(body.size()));
    const std::size_t endChunk = png.size() - chunkOverhead;
    return png.insert(endChunk,
                      bigEndian(static_cast<std::uint32_t>(body.size() - 4)) + body
                          + bigEndian(static_cast<std::uint32_t>(checksum)));
}

std::optional<std::string> scenarioInFigure(std::string_view bytes)
{
    const bool png = bytes.starts_with(pngSignature);
    if (!png && !isSvg(bytes))
        return std::nullopt;
    if (auto scenario = png ? scenarioInPng(bytes) : scenarioInSvg(bytes))
        return scenario;
    throw InputError(
        "this picture carries no scenario: it was not exported by Coalescope, or another program removed it");
}

} // namespace coalescope
