#include "model/lessons/course.h"

#include "model/support/embedded.h"
#include "model/text/wording.h"

namespace coalescope {

const std::vector<Lesson>& builtInLessons()
{
    static const std::vector<Lesson> lessons = [] {
        std::vector<Lesson> all;
        for (const EmbeddedFile& file : embeddedFiles()) {
            try {
                if (file.path.starts_with("lessons/"))
                    all.push_back(readLesson(file.content));
            } catch (const InputError& error) {
                throw error.inFile(std::string(file.path));
            }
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
