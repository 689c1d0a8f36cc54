#pragma once

#include "model/support/error.h"

#include <string>
#include <vector>

namespace coalescope {

/// An input holds several things, and the user has not said which to open. The window then asks.
class ChoiceNeeded : public InputError {
public:
    /// `noun` is what each choice is, and also the name of the option that picks one.
    ChoiceNeeded(const std::string& noun, std::vector<std::string> choices, const std::string& wanted,
                 const std::string& file);
    const std::string& noun() const { return m_noun; }
    const std::vector<std::string>& choices() const { return m_choices; }

private:
    std::string m_noun;
    std::vector<std::string> m_choices;
};

/// The choice that is `wanted`, or the only one that has it as a word, or the only one of all. Throws ChoiceNeeded.
std::size_t chosenAmong(const std::string& noun, const std::vector<std::string>& choices, const std::string& wanted,
                        const std::string& file);

} // namespace coalescope
