#include "model/support/error.h"

#include <fmt/format.h>

#include <utility>

namespace coalescope {
namespace {

std::string placed(const Place& place, const std::string& cause)
{
    const std::string where = place.text();
    return where.empty() ? cause : where + ": " + cause;
}

} // namespace

std::string Place::text() const
{
    if (line <= 0)
        return file;
    if (file.empty())
        return column > 0 ? fmt::format("line {}, column {}", line, column) : fmt::format("line {}", line);
    return column > 0 ? fmt::format("{}:{}:{}", file, line, column) : fmt::format("{}:{}", file, line);
}

InputError::InputError(const std::string& cause, Place place)
    : std::runtime_error(placed(place, cause))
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

std::string Warning::text() const
{
    return placed(place, cause);
}

} // namespace coalescope
