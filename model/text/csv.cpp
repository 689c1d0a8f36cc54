#include "model/text/csv.h"

#include <string_view>

namespace coalescope {

std::string csvText(const std::string& text)
{
    const bool formula = !text.empty() && std::string_view("=+-@\t\r").find(text.front()) != std::string_view::npos;
    if (!formula && text.find_first_of(",;\"\n\r") == std::string::npos)
        return text;
    std::string field = formula ? "\"'" : "\"";
    for (char c : text)
        field.append(c == '"' ? 2 : 1, c);
    return field + '"';
}

} // namespace coalescope
