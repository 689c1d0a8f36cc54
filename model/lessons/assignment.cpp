#include "model/lessons/assignment.h"

#include "model/analysis/sweep.h"
#include "model/scenario/scenariofile.h"
#include "model/support/error.h"
#include "model/support/hash.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cctype>

namespace coalescope {

namespace {

/// Without the solution to go by, an attempt must compute the same unless the page says otherwise.
void settleKeepsResult(LessonPage& page)
{
    if (!page.solution || page.keepsResult.has_value())
        return;
    LessonPage strict = page;
    strict.solution.reset();
    if (!judgeChallenge(strict, *page.solution).met)
        page.keepsResult = false;
}

/// A picture's title or callout may well give the answer away.
Scenario uncaptioned(Scenario scenario)
{
    scenario.title.clear();
    scenario.framing.callouts.clear();
    return scenario;
}

Work readWork(const JsonField& object)
{
    object.allowOnly({"page", "answer", "choice", "scenario", "set"});
    if (object.value().size() > 2)
        object.refuse("must have one of \"answer\", \"choice\", \"scenario\" and \"set\"");
    Work work{object.textOr("answer")};
    if (object.find("choice"))
        work.choice = object.intOr("choice", 1, 1, mostChoices) - 1;
    if (const auto scenario = object.find("scenario"))
        work.scenario = selfContained(scenarioFromJson(*scenario));
    if (const auto sliders = object.find("set")) {
        for (const auto& [name, value] : sliders->members())
            work.sliders[name] = value.integer(INT32_MIN, INT32_MAX);
    }
    return work;
}

Json workJson(int page, const Work& work)
{
    Json object{{"page", page + 1}};
    if (work.choice)
        object["choice"] = *work.choice + 1;
    else if (work.scenario)
        object["scenario"] = scenarioToJson(selfContained(*work.scenario));
    else if (!work.sliders.empty())
        object["set"] = work.sliders;
    else
        object["answer"] = work.answer;
    return object;
}

} // namespace

Lesson assignmentOf(Lesson lesson)
{
    if (std::none_of(lesson.pages.begin(), lesson.pages.end(), std::mem_fn(&LessonPage::hasTask)))
        throw InputError("this lesson has no question or challenge to set");
    lesson.isAssignment = true;
    for (LessonPage& page : lesson.pages) {
        settleKeepsResult(page);
        page.solution.reset();
        page.quantity.clear();
        page.explanation.clear();
        page.notes.clear();
        for (Choice& choice : page.choices)
            choice = {choice.text};
        if (page.hasTask())
            page.points = page.worth();
        if (!page.question.empty())
            page.scenario = uncaptioned(page.scenario);
    }
    return lesson;
}

std::string fingerprintOf(const Lesson& lesson)
{
    std::uint64_t hash = 0;
    const auto add = [&](std::string text) {
        std::erase_if(text, [](unsigned char byte) { return std::isspace(byte); });
        for (const char byte : text)
            hash = mixed(hash, static_cast<unsigned char>(byte));
        hash = hashOfAll(hash, text.size());
    };
    for (const LessonPage& page : lesson.pages) {
        add(page.question + page.challenge);
        for (const Choice& choice : page.choices)
            add(choice.text);
        if (page.hasTask())
            add(scenarioToJson(selfContained(uncaptioned(page.scenario)))
                    .dump(-1, ' ', false, Json::error_handler_t::replace));
    }
    return fmt::format("{:016x}", hash);
}

Scenario attemptOf(const LessonPage& page, const Work& work)
{
    Scenario attempt = work.scenario.value_or(page.scenario);
    for (const auto& [name, value] : work.sliders) {
        const auto given = prepareWorkload(page.scenario.input, page.scenario.gpu);
        sweptValue(page.scenario.input, *given, name);
        setSweptValue(attempt.input, *given, name, value);
    }
    return attempt;
}

HandIn readHandIn(std::string_view text)
{
    const Json json = parseJson(text);
    const JsonField root(json);
    checkFormat(root, handInFormat, handInVersion);
    // Other keys, such as a score that someone has added, are passed over.
    HandIn handIn{root["assignment"].text(), root.textOr("title"), root.textOr("name")};
    if (handIn.name.size() > 4 * longestStudentName)
        root["name"].refuse(fmt::format("may have at most {} letters", longestStudentName));
    for (const JsonField& work : root["work"].items()) {
        const auto page = static_cast<int>(work["page"].integer(1, mostLessonPages)) - 1;
        if (!handIn.work.emplace(page, readWork(work)).second)
            work["page"].refuse("is answered twice");
    }
    return handIn;
}

std::string writeHandIn(const HandIn& handIn)
{
    Json root{{"format", handInFormat}, {"version", handInVersion}, {"assignment", handIn.assignment},
              {"title", handIn.title},  {"name", handIn.name},      {"work", Json::array()}};
    for (const auto& [page, work] : handIn.work)
        root["work"].push_back(workJson(page, work));
    return prettyJson(root);
}

} // namespace coalescope
