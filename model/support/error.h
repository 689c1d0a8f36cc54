#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace coalescope {

/// Where something stands in the user's input. Lines and columns count from 1; 0 means not known.
struct Place {
    std::string file;
    std::int64_t line = 0;
    int column = 0; ///< in characters
    int length = 0; ///< characters to underline

    /// "file:line:column", or "line 3" for text that has no file.
    std::string text() const;
    /// "line 3: " and the cause.
    std::string before(const std::string& cause) const;

    bool operator==(const Place&) const = default;
};

/// Input that is refused. `what()` names the place and the cause.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& cause, Place place = {});

    const std::string& cause() const { return m_cause; }
    const Place& place() const { return m_place; }
    /// The same error in `file`, unless it names one already.
    InputError inFile(const std::string& file) const;

private:
    std::string m_cause;
    Place m_place;
};

/// Input that is past a stated limit. Code that passes over what it cannot read lets this one through.
class LimitError : public InputError {
public:
    using InputError::InputError;
};

} // namespace coalescope
