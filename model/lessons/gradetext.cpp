#include "model/lessons/gradetext.h"

#include "model/text/csv.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <utility>

namespace coalescope {

namespace {

const char* nameOfStatus(const Grade& grade)
{
    return gradeStatusNames.at(static_cast<std::size_t>(grade.status));
}

} // namespace

TextRows gradeRows(const Gradebook& book)
{
    TextRows rows{{"Name", "Total", "Out of"}};
    for (const Gradebook::Task& task : book.tasks)
        rows.front().push_back(fmt::format("Page {}", task.page + 1));
    rows.front().insert(rows.front().end(), {"Status", "File", "Remark"});

    for (const Grade& grade : book.grades) {
        const bool isGraded = grade.status == Grade::Status::Graded;
        std::vector<std::string> row{grade.name, isGraded ? std::to_string(grade.total()) : "",
                                     std::to_string(book.mostPoints())};
        for (std::size_t task = 0; task < book.tasks.size(); ++task)
            row.push_back(isGraded ? std::to_string(grade.points[task]) : "");
        row.insert(row.end(), {nameOfStatus(grade), grade.file, grade.remark});
        rows.push_back(std::move(row));
    }
    return rows;
}

TextRows shareRows(const Gradebook& book)
{
    TextRows rows{{"Page", "Right", "Share", "Task"}};
    for (const Gradebook::Task& task : book.tasks)
        rows.push_back({std::to_string(task.page + 1), fmt::format("{} of {}", task.right, book.graded()),
                        percent(book.shareRight(task)), task.prompt});
    return rows;
}

bool isTableOfGrades(std::string_view text)
{
    return text.starts_with("Name,Total,Out of,");
}

std::string gradesCsv(const Gradebook& book)
{
    std::string text;
    for (std::vector<std::string>& row : gradeRows(book)) {
        std::transform(row.begin(), row.end(), row.begin(), csvText);
        text += fmt::format("{}\n", fmt::join(row, ","));
    }
    return text;
}

Json gradesJson(const Gradebook& book)
{
    Json root{{"schema", 1}, {"out_of", book.mostPoints()}, {"tasks", Json::array()}, {"students", Json::array()}};
    for (const Gradebook::Task& task : book.tasks)
        root["tasks"].push_back({{"page", task.page + 1},
                                 {"prompt", task.prompt},
                                 {"points", task.points},
                                 {"right", task.right},
                                 {"share", book.shareRight(task)}});
    for (const Grade& grade : book.grades)
        root["students"].push_back({{"name", grade.name},
                                    {"file", grade.file},
                                    {"status", nameOfStatus(grade)},
                                    {"total", grade.status == Grade::Status::Graded ? Json(grade.total()) : Json()},
                                    {"points", grade.points},
                                    {"remark", grade.remark}});
    return root;
}

} // namespace coalescope
