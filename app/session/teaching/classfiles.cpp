#include "app/session/teaching/classfiles.h"

#include "app/session/document/prompts.h"
#include "app/session/document/safefile.h"
#include "model/lessons/gradetext.h"
#include "model/lessons/lesson.h"
#include "model/scenario/opening.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"

#include <QByteArray>
#include <QFileInfo>
#include <QRegularExpression>

#include <fmt/format.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace coalescope {

namespace {

QString saveClassFile(const QString& what, const QString& suggestion, Prompts& prompts,
                      const std::function<std::string(const QString& path)>& content)
{
    QString path = prompts.askWhereToSave("Save " + what, suggestion);
    try {
        if (!path.isEmpty())
            writeFileSafely(path, QByteArray::fromStdString(content(path)));
        return path;
    } catch (const InputError& error) {
        prompts.showRefusal(qt(capitalized(what.toStdString())) + " could not be saved.", error);
        return {};
    }
}

} // namespace

QString saveAssignment(const Lesson& lesson, Prompts& prompts)
{
    return saveClassFile("the assignment", "assignment.coalescope", prompts, [&](const QString& path) {
        const std::optional<Lesson> there
            = QFileInfo(path).isFile() ? openLesson(inputAt(path.toStdString())) : std::nullopt;
        if (there && !there->isAssignment)
            throw InputError("that would replace a lesson, whose answers are needed for grading", {path.toStdString()});
        return writeLesson(assignmentOf(lesson));
    });
}

QString saveHandIn(const HandIn& handIn, const Lesson& assignment, Prompts& prompts)
{
    if (handIn.name.empty()) {
        prompts.showRefusal("The hand-in needs your name.", InputError("Type it beside the button"));
        return {};
    }
    std::vector<std::string> open;
    for (int page = 0; page < std::ssize(assignment.pages); ++page) {
        if (assignment.pages[static_cast<std::size_t>(page)].hasTask() && !handIn.work.contains(page))
            open.push_back(std::to_string(page + 1));
    }
    if (!open.empty()
        && prompts.ask(
               qt(fmt::format("You have not worked on {} {}.", open.size() > 1 ? "pages" : "page", listed(open))),
               "&Hand in anyway", "&Go on working", {})
            != Answer::Yes)
        return {};
    const QString name = qt(handIn.name).remove(QRegularExpression(R"([\\/:*?"<>|.])"));
    return saveClassFile("the hand-in", "hand-in " + name + ".json", prompts,
                         [&](const QString&) { return writeHandIn(handIn); });
}

QString saveGrades(const Gradebook& book, Prompts& prompts)
{
    // Excel takes a file for UTF-8 only if it starts with this mark.
    return saveClassFile("the grades", "grades.csv", prompts,
                         [&](const QString&) { return "\xEF\xBB\xBF" + gradesCsv(book); });
}

} // namespace coalescope
