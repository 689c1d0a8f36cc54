#include "app/cli/commands.h"
#include "model/analysis/reportjson.h"
#include "model/analysis/reporttext.h"
#include "model/lessons/course.h"
#include "model/memory/architecturefile.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace coalescope {

namespace {

std::string globalRuleText(const Architecture& gpu)
{
    const TransferRule& rule = *gpu.transferRule({Space::Global});
    if (rule.family == TransferRule::Family::Strict)
        return "strict half-warps";
    if (rule.family == TransferRule::Family::Shrinking)
        return "shrinking segments";
    return fmt::format("{} B {}s", rule.blockBytes, costUnit(gpu, {}));
}

} // namespace

ExitStatus runExamples(const Arguments& arguments)
{
    Json list = Json::array();
    std::vector<std::vector<std::string>> rows;
    for (const Lesson& lesson : builtInLessons()) {
        for (const CourseUnit& unit : courseUnits()) {
            if (unit.entries.front().lesson == lesson.id)
                rows.push_back({"", fmt::format("Unit: {} ({} minutes)", unit.title, unit.minutes())});
        }
        rows.push_back({lesson.id, "Lesson: " + lesson.title});
        for (const LessonPage& page : lesson.pages) {
            if (page.example.empty())
                continue;
            list.push_back({{"id", page.example},
                            {"title", page.title},
                            {"input", nameOf(page.scenario.input.kind)},
                            {"lesson", lesson.id}});
            rows.push_back({"  " + page.example, "  " + page.title});
        }
    }
    printOut(arguments.has("json") ? prettyJson(list) : textTable(rows));
    return Done;
}

ExitStatus runArchs(const Arguments& arguments)
{
    Json list = Json::array();
    std::vector<std::vector<std::string>> rows{
        {"Id", "Generation", "Such as", "Lanes", "Global memory", "Shared memory", "Modes"}};
    for (const Architecture& gpu : builtInArchitectures()) {
        list.push_back(architectureJson(gpu));
        const TransferRule& global = *gpu.transferRule({Space::Global});
        const BankRule& shared = *gpu.bankRule({Space::Shared});

        rows.push_back({gpu.id, gpu.generation, gpu.product, std::to_string(gpu.warpSize),
                        fmt::format("{} ({})", globalRuleText(gpu), nameOf(global.evidence.confidence)),
                        fmt::format("{} banks ({})", shared.banks, nameOf(shared.evidence.confidence)),
                        std::string(trimmed(std::string(gpu.l1ChangesCounts() ? "--l1 " : "")
                                            + (gpu.bankModes.size() > 1 ? "--bank-bytes" : "")))});
    }
    printOut(arguments.has("json") ? prettyJson(list) : textTable(rows, "lllr"));
    return Done;
}

} // namespace coalescope
