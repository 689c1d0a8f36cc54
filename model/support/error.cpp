#include "model/support/error.h"

#include <fmt/format.h>

#include <utility>

namespace coalescope {
std::string Place::text() const
{
    if (line <= 0)
        return file;
    if (file.empty())
        return column > 0 ? fmt::format("line {}, column {}", line, column) : fmt::format("line {}", line);
    if (column > 0)
        return fmt::format("{}:{}:{}", file, line, column);
    return fmt::format("{}:{}", file, line);
}

std::string Place::before(const std::string& cause) const
{
    const std::string where = text();
    return where.empty() ? cause : where + ": " + cause;
}

InputError::InputError(const std::string& cause, Place place)
    : std::runtime_error(place.before(cause))
    , m_cause(cause)
    , m_place(std::move(place))
{
}

InputError InputError::inFile(const std::string& file) const
{
    Place place = m_place;
    if (place.file.empty())
        place.file = file;
    return InputError(m_cause, place);
}

} // namespace coalescope
