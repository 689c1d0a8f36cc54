#include "model/scenario/choice.h"

#include "model/text/wording.h"
#include "model/text/words.h"

#include <algorithm>
#include <span>

namespace coalescope {

namespace {

std::string requestToChoose(const std::string& noun, const std::vector<std::string>& choices, const std::string& wanted)
{
    constexpr std::size_t mostListed = 60;
    std::string text
        = wanted.empty() ? std::string() : fmt::format("{} does not name one {}; ", inQuotes(wanted), noun);
    text += fmt::format("choose one of these with --{}:", noun);
    for (const std::string& choice : std::span(choices).first(std::min(choices.size(), mostListed)))
        text += "\n  " + choice;
    return choices.size() > mostListed ? text + "\n  and others" : text;
}

} // namespace

ChoiceNeeded::ChoiceNeeded(const std::string& noun, std::vector<std::string> choices, const std::string& wanted,
                           const std::string& file)
    : InputError(requestToChoose(noun, choices, wanted), {file})
    , m_noun(noun)
    , m_choices(std::move(choices))
{
}

std::size_t chosenAmong(const std::string& noun, const std::vector<std::string>& choices, const std::string& wanted,
                        const std::string& file)
{
    std::vector<std::string> matches;
    for (const std::string& choice : choices) {
        if (wanted.empty() || isOneOf(wanted, choice))
            matches.push_back(choice);
    }
    const auto found = std::ranges::find(choices, matches.size() == 1 ? matches.front() : wanted);
    if (found == choices.end())
        throw ChoiceNeeded(noun, matches.empty() ? choices : matches, wanted, file);
    return static_cast<std::size_t>(found - choices.begin());
}

} // namespace coalescope
