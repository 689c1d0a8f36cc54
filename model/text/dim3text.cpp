#include "model/text/dim3text.h"

#include "model/support/error.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

namespace coalescope {

std::string sizeText(const Dim3& size)
{
    if (size.z > 1)
        return fmt::format("{} × {} × {}", size.x, size.y, size.z);
    return size.y > 1 ? fmt::format("{} × {}", size.x, size.y) : std::to_string(size.x);
}

std::optional<Dim3> readDim3(std::string_view text, std::uint32_t least)
{
    std::string plain = lowered(text);
    for (std::size_t at = 0; (at = plain.find("×")) != std::string::npos;)
        plain.replace(at, std::string_view("×").size(), ",");
    std::erase_if(plain, [](char c) { return c == '(' || c == ')'; });
    for (std::size_t at = 0; at < plain.size(); ++at) {
        // Where 0 is no size, a number that starts with 0x is hex.
        const bool startsHex = least > 0 && plain.compare(at, 2, "0x") == 0 && (at == 0 || plain[at - 1] == ',');
        if (startsHex)
            ++at;
        else if (plain[at] == 'x' || plain[at] == '*')
            plain[at] = ',';
    }

    std::array<std::uint32_t, 3> sizes{least, least, least};
    std::istringstream parts(plain + ',');
    std::size_t count = 0;
    for (std::string part; std::getline(parts, part, ',');) {
        const auto number = parseInteger(part);
        if (count == sizes.size() || !number || *number < least || *number > INT32_MAX)
            return std::nullopt;
        sizes.at(count++) = static_cast<std::uint32_t>(*number);
    }
    return Dim3{sizes[0], sizes[1], sizes[2]};
}

Dim3 parseDim3(std::string_view text, std::uint32_t least)
{
    if (const auto size = readDim3(text, least))
        return *size;
    throw InputError(
        fmt::format("{} must be one to three whole numbers from {} up, such as 32,8", inQuotes(text), least));
}

std::string positionText(const Dim3& size, std::uint64_t index)
{
    const Dim3 at = size.position(index);
    if (size.z > 1)
        return fmt::format("({}, {}, {})", at.x, at.y, at.z);
    return size.y > 1 ? fmt::format("({}, {})", at.x, at.y) : std::to_string(at.x);
}

} // namespace coalescope
