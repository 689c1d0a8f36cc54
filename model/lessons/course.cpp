#include "model/lessons/course.h"

#include "model/json/jsonfield.h"
#include "model/support/embedded.h"
#include "model/text/wording.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace coalescope {

namespace {

/// What `read` makes of a file in resources/lessons.
template <typename Read>
auto readCourseFile(const std::string& name, Read read)
{
    const auto files = embeddedFiles();
    const auto file = std::find_if(files.begin(), files.end(),
                                   [&](const EmbeddedFile& each) { return each.path == "lessons/" + name; });
    try {
        if (file == files.end())
            throw InputError("the course has no such file");
        return read(file->content);
    } catch (const InputError& error) {
        throw error.inFile(name);
    }
}

std::vector<CourseUnit> readUnits(std::string_view text)
{
    const Json json = parseJson(text);
    std::vector<CourseUnit> units;
    for (const JsonField& field : JsonField(json)["units"].items()) {
        CourseUnit unit{field["title"].text(), field["aim"].text(), {}, field.booleanOr("first_lecture", false)};
        for (const JsonField& entry : field["lessons"].items())
            unit.entries.push_back({entry["id"].text(), static_cast<int>(entry["minutes"].integer(1, 60))});
        units.push_back(std::move(unit));
    }
    return units;
}

} // namespace

int CourseUnit::minutes() const
{
    return std::accumulate(entries.begin(), entries.end(), 0,
                           [](int sum, const Entry& entry) { return sum + entry.minutes; });
}

const std::vector<CourseUnit>& courseUnits()
{
    static const std::vector<CourseUnit> units = readCourseFile("course.json", readUnits);
    return units;
}

const std::vector<Lesson>& builtInLessons()
{
    static const std::vector<Lesson> lessons = [] {
        std::vector<Lesson> all;
        for (const CourseUnit& unit : courseUnits()) {
            for (const CourseUnit::Entry& entry : unit.entries)
                all.push_back(readCourseFile(entry.lesson + ".coalescope",
                                             [](std::string_view text) { return readLesson(text); }));
        }
        return all;
    }();
    return lessons;
}

const Lesson* findLesson(std::string_view id)
{
    for (const Lesson& lesson : builtInLessons()) {
        if (lesson.id == id)
            return &lesson;
    }
    return nullptr;
}

std::vector<const LessonPage*> builtInExamples()
{
    std::vector<const LessonPage*> examples;
    for (const Lesson& lesson : builtInLessons()) {
        for (const LessonPage& page : lesson.pages) {
            if (!page.example.empty())
                examples.push_back(&page);
        }
    }
    return examples;
}

const Scenario& exampleNamed(std::string_view id)
{
    for (const LessonPage* page : builtInExamples()) {
        if (page->example == id)
            return page->scenario;
    }
    throw InputError("there is no example " + inQuotes(id) + "; 'coalescope examples' lists them");
}

} // namespace coalescope
