#include "model/lessons/lesson.h"

#include "model/analysis/verify.h"
#include "model/inputs/tile/placedtile.h"
#include "model/lessons/quantity.h"
#include "model/memory/rules.h"
#include "model/scenario/opening.h"
#include "model/scenario/scenariofile.h"
#include "model/support/hash.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/workload.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <locale>
#include <unordered_set>

namespace coalescope {
namespace {

constexpr std::size_t longestLessonText = 4000;
constexpr std::size_t mostPlaceholders = 40;

void checkLessonTexts(const JsonField& object, std::initializer_list<std::string_view> keys)
{
    for (std::string_view key : keys) {
        const std::string text = object.textOr(key);
        if (text.size() > longestLessonText)
            object[key].refuse(fmt::format("may be at most {} bytes long", grouped(longestLessonText)));
        if (placeholdersIn(text).size() > mostPlaceholders)
            object[key].refuse(fmt::format("may hold at most {} quantities", mostPlaceholders));
    }
}

void checkQuantityField(const JsonField& field)
{
    try {
        checkQuantity(field.text());
    } catch (const InputError& error) {
        field.refuse("is refused: " + error.cause());
    }
}

void checkChoices(const LessonPage& page, const JsonField& field, bool isAssignment)
{
    if (page.choices.size() < 2 || page.choices.size() > mostChoices)
        field.refuse("must list two to six answers");
    if (!isAssignment && std::count_if(page.choices.begin(), page.choices.end(), std::mem_fn(&Choice::isRight)) != 1)
        field.refuse("must have exactly one right answer");
    for (const JsonField& choice : field.items())
        checkLessonTexts(choice, {"text", "why"});
}

std::vector<Choice> readChoices(const JsonField& field)
{
    std::vector<Choice> choices;
    for (const JsonField& choice : field.items()) {
        choice.allowOnly({"text", "right", "why"});
        choices.push_back({choice["text"].text(), choice.booleanOr("right", false), choice.textOr("why")});
    }
    return choices;
}

Spotlight readSpotlight(const JsonField& field)
{
    field.allowOnly({"lane", "bank"});
    if (field.value().size() != 1)
        field.refuse("must name one lane or one bank");
    const bool isBank = field.find("bank").has_value();
    return {isBank ? Spotlight::Kind::Bank : Spotlight::Kind::Lane,
            field.intOr(isBank ? "bank" : "lane", 0, 0, maxLanes - 1)};
}

void checkFinished(const LessonPage& page, const JsonField& object, bool isAssignment)
{
    checkLessonTexts(object, {"example", "title", "text", "question", "challenge", "explanation", "notes"});
    if (const auto choices = object.find("choices"))
        checkChoices(page, *choices, isAssignment);
    else if (!page.question.empty() && !isAssignment)
        checkQuantityField(object["answer"]);
    if (page.challenge.empty())
        return;
    const std::vector<JsonField> goals = object["goals"].items();
    if (goals.empty() || goals.size() > 8)
        object["goals"].refuse("must list one to eight goals");
    for (const JsonField& goal : goals)
        checkQuantityField(goal["quantity"]);
}

LessonPage readPage(const JsonField& object, LessonState state, bool isAssignment = false)
{
    object.allowOnly({"example", "title", "text", "scenario", "question", "answer", "challenge", "goals", "solution",
                      "explanation", "choices", "notes", "spotlight", "offers_fixes", "same_result", "points"});
    LessonPage page{.example = object.textOr("example"),
                    .title = object.textOr("title"),
                    .text = object.textOr("text"),
                    .scenario = selfContained(scenarioFromJson(object["scenario"])),
                    .question = object.textOr("question"),
                    .challenge = object.textOr("challenge"),
                    .explanation = object.textOr("explanation"),
                    .notes = object.textOr("notes"),
                    .offersFixes = object.booleanOr("offers_fixes", false)};
    if (object.find("points"))
        page.points = object.intOr("points", 1, 0, mostPointsOfTask);
    if (const auto same = object.find("same_result"))
        page.keepsResult = same->boolean();
    if (const auto spotlight = object.find("spotlight"))
        page.spotlight = readSpotlight(*spotlight);
    if (!page.question.empty() && !page.challenge.empty())
        object.refuse("may have a question or a challenge, not both");
    if (const auto choices = object.find("choices")) {
        if (page.question.empty() || object.find("answer"))
            choices->refuse("need a \"question\", and take the place of its \"answer\"");
        page.choices = readChoices(*choices);
    } else if (!page.question.empty()) {
        page.quantity = state == LessonState::Draft || isAssignment ? object.textOr("answer") : object["answer"].text();
    }
    const bool hasGoals = !page.challenge.empty() && object.find("goals");
    for (const JsonField& goal : hasGoals ? object["goals"].items() : std::vector<JsonField>()) {
        goal.allowOnly({"quantity", "at_most", "at_least"});
        const bool atMost = !goal.find("at_least");
        page.goals.push_back(
            {goal["quantity"].text(), atMost, goal[atMost ? "at_most" : "at_least"].integer(0, std::int64_t{1} << 53)});
    }
    if (state == LessonState::Finished)
        checkFinished(page, object, isAssignment);
    if (const auto solution = object.find("solution")) {
        // A solution states only what differs from the page's scenario.
        Json merged = object["scenario"].value();
        merged.merge_patch(solution->value());
        page.solution = selfContained(scenarioFromJson(JsonField(merged, "solution")));
    }
    return page;
}

/// The merge patch that turns `from` into `to`.
Json patchBetween(const Json& from, const Json& to)
{
    if (!from.is_object() || !to.is_object())
        return to;
    Json patch = Json::object();
    for (auto entry = from.begin(); entry != from.end(); ++entry) {
        if (!to.contains(entry.key()))
            patch[entry.key()] = nullptr;
    }
    for (auto entry = to.begin(); entry != to.end(); ++entry) {
        if (const Json old = from.value(entry.key(), Json()); old != *entry)
            patch[entry.key()] = patchBetween(old, *entry);
    }
    return patch;
}

Json pageJson(const LessonPage& page)
{
    Json object = Json::object();
    for (const auto& [key, text] : {std::pair{"example", page.example},
                                    {"title", page.title},
                                    {"text", page.text},
                                    {"question", page.question},
                                    {"answer", page.question.empty() ? "" : page.quantity},
                                    {"challenge", page.challenge},
                                    {"explanation", page.explanation},
                                    {"notes", page.notes}}) {
        if (!text.empty())
            object[key] = text;
    }
    for (const Goal& goal : page.goals)
        object["goals"].push_back({{"quantity", goal.quantity}, {goal.atMost ? "at_most" : "at_least", goal.value}});
    for (const Choice& choice : page.choices) {
        Json& entry = object["choices"].emplace_back(Json{{"text", choice.text}});
        if (choice.isRight)
            entry["right"] = true;
        if (!choice.why.empty())
            entry["why"] = choice.why;
    }
    if (page.spotlight)
        object["spotlight"][spotlightNames.at(static_cast<std::size_t>(page.spotlight->kind))] = page.spotlight->index;
    if (page.points)
        object["points"] = *page.points;
    if (page.offersFixes)
        object["offers_fixes"] = true;
    if (page.keepsResult)
        object["same_result"] = *page.keepsResult;
    object["scenario"] = scenarioToJson(selfContained(page.scenario));
    if (page.solution) {
        Json patch = patchBetween(object["scenario"], scenarioToJson(selfContained(*page.solution)));
        object["solution"] = std::move(patch);
    }
    return object;
}

/// Of the first requests, since a launch may be large.
std::size_t distinctAddressesOf(const Workload& workload, const Job& job)
{
    constexpr int mostRequests = 10'000;
    std::unordered_set<std::uint64_t> seen;
    int requests = 0;
    workload.forEachRequest(
        [&](const StreamedRequest& streamed) {
            for (int lane : Lanes(streamed.request.addressingLanes()))
                seen.insert(streamed.request.addresses[lane]);
            return ++requests < mostRequests;
        },
        job);
    return seen.size();
}

/// What shows that the attempt has become another computation; empty if nothing does.
std::string changeOfMeaning(const LessonPage& page, const Scenario& attempt, const Workload& before,
                            const Workload& after, const Job& job)
{
    const UserInput& given = page.scenario.input;
    if (attempt.input.kind != given.kind)
        return fmt::format("This challenge is about the {} that it came with.", nameOf(given.kind));
    if (!attempt.input.options().relayouts.empty() && given.options().relayouts.empty())
        return "A layout that is only being tried does not count: put it into the code.";
    if (!typeOf(given).hasSource) {
        if (before.tile() && (attempt.input.tile.uses != given.tile.uses || attempt.input.tile.type != given.tile.type))
            return "The element and the accesses must stay as they were. Change the layout.";
        const std::vector<Diagnostic> warnings = after.tile() ? after.tile()->warnings : std::vector<Diagnostic>();
        const auto unsound = std::find_if(warnings.begin(), warnings.end(), [](const Diagnostic& warning) {
            return warning.kind == Diagnostic::Kind::OutOfRange;
        });
        if (unsound != warnings.end())
            return capitalized(unsound->cause) + '.';
        const bool hasFewer = distinctAddressesOf(after, job) < distinctAddressesOf(before, job);
        const bool solutionHasFewer = hasFewer && page.solution
            && distinctAddressesOf(*prepareWorkload(page.solution->input, page.solution->gpu), job)
                < distinctAddressesOf(before, job);
        return hasFewer && page.keepsResult.value_or(!solutionHasFewer)
            ? "The threads must still touch as many different elements as they did."
            : "";
    }
    const auto compare = [&](const UserInput& other) {
        return verifyEdit(given, other, before.gpu(), {10 * ProofOptions::quickBudget}, job);
    };
    const auto agrees = [](const Equivalence& proof) {
        return proof.same == true || proof.differsOnlyInRounding || proof.agreesSoFar;
    };
    // Where a kernel cannot even be compared with itself, the counts must do.
    if (page.keepsResult == false
        || !agrees(compare(page.solution && !page.keepsResult ? page.solution->input : given)))
        return {};
    const Equivalence proof = compare(attempt.input);
    return agrees(proof) ? "" : "The kernel must still compute the same. " + proof.why;
}

} // namespace

std::optional<Lesson> openLesson(const Input& input)
{
    // A JSON object may name its format last.
    const bool object = input.head(64).find('{') != std::string::npos;
    std::string head = object ? input.head(std::size_t{1} << 20) : std::string();
    // UTF-16 has a zero beside every ASCII character.
    std::erase(head, '\0');
    if (head.find(fmt::format("\"{}\"", lessonFormat)) == std::string::npos)
        return std::nullopt;
    try {
        const std::string text = decodeText(input.content(largestDocument));
        if (trimmed(text).starts_with("```"))
            throw InputError("JSON must stand alone in its file: remove the Markdown fence around it", {.line = 1});
        return readLesson(text);
    } catch (const InputError& error) {
        throw error.inFile(input.name());
    }
}

Lesson readLesson(std::string_view text, LessonState state)
{
    const Json json = parseJson(text);
    const JsonField root(json);
    checkFormat(root, lessonFormat, lessonVersion);
    root.allowOnly({"format", "version", "id", "title", "summary", "assignment", "pages"});
    Lesson lesson{root.textOr("id"), root.textOr("title"), root.textOr("summary")};
    lesson.isAssignment = root.booleanOr("assignment", false);
    const std::vector<JsonField> pages = root["pages"].items();
    if (state == LessonState::Finished) {
        checkLessonTexts(root, {"id", "title", "summary"});
        if (pages.empty() || pages.size() > mostLessonPages)
            root["pages"].refuse(fmt::format("must list 1 to {} pages", mostLessonPages));
    }
    for (const JsonField& page : pages)
        lesson.pages.push_back(readPage(page, state, lesson.isAssignment));
    return lesson;
}

std::string writeLesson(const Lesson& lesson)
{
    int version = lesson.isAssignment ? 2 : 1;
    for (const LessonPage& page : lesson.pages) {
        const bool isNew = !page.choices.empty() || !page.notes.empty() || page.spotlight || page.offersFixes
            || page.keepsResult.has_value() || page.points;
        version = std::max({version, isNew ? 2 : 1, versionNeededBy(page.scenario),
                            page.solution ? versionNeededBy(*page.solution) : 1});
    }
    Json root{{"format", lessonFormat},
              {"version", version},
              {"id", lesson.id},
              {"title", lesson.title},
              {"summary", lesson.summary}};
    if (lesson.isAssignment)
        root["assignment"] = true;
    root["pages"] = Json::array();
    for (const LessonPage& page : lesson.pages)
        root["pages"].push_back(pageJson(page));
    return prettyJson(root);
}

void checkLessonPage(const LessonPage& page)
{
    const Json written = pageJson(page);
    readPage(JsonField(written), LessonState::Finished);
}

LaneMask spotlitLanes(const LessonPage& page, const Job& job)
{
    if (!page.spotlight)
        return 0;
    if (page.spotlight->kind == Spotlight::Kind::Lane)
        return laneBit(page.spotlight->index);
    const auto workload = prepareWorkload(page.scenario.input, page.scenario.gpu);
    const Shown shown = workload->show(page.scenario.selection, job);
    if (shown.parts.empty())
        return 0;
    LaneMask lanes = 0;
    for (const Wavefront& wavefront : serveRequest(workload->gpu(), shown.request()).wavefronts) {
        for (const BankVisit& visit : wavefront.visits)
            lanes |= visit.bank == page.spotlight->index ? visit.lanes : 0;
    }
    return lanes;
}

std::string answerOf(const LessonPage& page, const Job& job)
{
    const auto right = std::find_if(page.choices.begin(), page.choices.end(), std::mem_fn(&Choice::isRight));
    if (right != page.choices.end())
        return filledText(right->text, page.scenario, job);
    return quantityText(page.quantity, evaluateQuantity(page.scenario, page.quantity, job));
}

ChallengeResult judgeChallenge(const LessonPage& page, const Scenario& attempt, const Job& job)
{
    const Architecture gpu = page.scenario.gpu.resolve();
    if (attempt.gpu.custom != page.scenario.gpu.custom || attempt.gpu.resolve().caption() != gpu.caption())
        return {false, fmt::format("This challenge is set on {}.", gpu.caption())};
    const auto given = prepareWorkload(page.scenario.input, page.scenario.gpu);
    const auto tried = prepareWorkload(attempt.input, attempt.gpu);
    const Report before = given->analyze(job);
    const Report after = tried->analyze(job);
    const bool hadGap
        = std::any_of(before.warnings.begin(), before.warnings.end(), std::mem_fn(&Diagnostic::leavesGap));
    for (const Diagnostic& warning : after.warnings) {
        if (warning.leavesGap() && !hadGap)
            return {false, capitalized(warning.cause) + '.'};
    }
    for (Space space : allSpaces) {
        for (Operation operation : allOperations) {
            const Counts& was = before.totals.at(space, operation);
            const Counts& is = after.totals.at(space, operation);
            if (is.bytesRequested < was.bytesRequested)
                return {false,
                        fmt::format("The {} {}s must still touch as many bytes as they did.", nameOf(space),
                                    nameOf(operation))};
        }
    }
    if (std::string change = changeOfMeaning(page, attempt, *given, *tried, job); !change.empty())
        return {false, std::move(change)};

    std::string unmet = unmetGoals(page, attempt, job);
    const bool isMet = unmet.empty();
    return {isMet, std::move(unmet)};
}

std::string unmetGoals(const LessonPage& page, const Scenario& attempt, const Job& job)
{
    std::string unmet;
    for (const Goal& goal : page.goals) {
        const double value = evaluateQuantity(attempt, goal.quantity, job);
        const auto wanted = static_cast<double>(goal.value);
        if (goal.atMost ? value <= wanted : value >= wanted)
            continue;
        unmet += fmt::format("{}{}: {}, where the goal is at {} {}.", unmet.empty() ? "" : " ",
                             capitalized(quantityMeaning(goal.quantity)), quantityText(goal.quantity, value),
                             goal.atMost ? "most" : "least", quantityText(goal.quantity, wanted));
    }
    return unmet;
}

} // namespace coalescope
