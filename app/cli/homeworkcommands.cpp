#include "app/cli/commands.h"
#include "model/analysis/reporttext.h"
#include "model/lessons/assignment.h"
#include "model/lessons/gradetext.h"
#include "model/lessons/slidersolution.h"
#include "model/text/wording.h"
#include "views/scene/qttext.h"
#include "views/web/webpages.h"

#include <QByteArray>
#include <QFileInfo>
#include <QString>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <optional>
#include <string>
#include <vector>

namespace coalescope {

namespace {

Lesson lessonNamedFirst(const Arguments& arguments)
{
    const std::optional<Lesson> lesson = lessonOf(arguments.has("example") ? arguments.withoutOperands() : arguments);
    if (!lesson && namesAnInput(arguments))
        throw InputError("this is no lesson",
                         {arguments.text("example").value_or(arguments.operands().value(0).toStdString())});
    if (!lesson)
        throw UsageError("name a lesson: its file, or --example and the id of one in the course");
    return *lesson;
}

void warnOfTasksThatNeedTheProgram(const Lesson& assignment)
{
    for (int number = 1; const LessonPage& page : assignment.pages) {
        if (!page.challenge.empty() && slidersThatSolve(page).empty())
            printWarnings({{Diagnostic::Kind::Remark,
                            fmt::format("no slider solves page {}, so students need the program for its {}", number,
                                        counted(static_cast<std::uint64_t>(page.worth()), "point"))}});
        ++number;
    }
}

/// A student's text must not steer the teacher's terminal.
std::string tableForTerminal(TextRows rows)
{
    for (std::vector<std::string>& row : rows) {
        for (std::string& cell : row)
            std::replace_if(cell.begin(), cell.end(), [](char c) { return c >= 0 && c < ' '; }, ' ');
    }
    return textTable(rows);
}

} // namespace

ExitStatus runAssign(const Arguments& arguments)
{
    const QString path = qt(arguments.text("output").value_or(""));
    const bool isPage = path.endsWith(".html", Qt::CaseInsensitive);
    if (!isPage && !path.endsWith(".coalescope", Qt::CaseInsensitive))
        throw UsageError("name the file to write with -o. It must end in .coalescope or .html");
    if (const QFileInfo lesson(arguments.operands().value(0)); lesson.isFile() && lesson == QFileInfo(path))
        throw UsageError("that would replace the lesson, whose answers are needed for grading");
    const Lesson assignment = assignmentOf(lessonNamedFirst(arguments));
    if (!isPage)
        return deliver(path, QByteArray::fromStdString(writeLesson(assignment)), arguments);
    warnOfTasksThatNeedTheProgram(assignment);
    startOffscreen();
    return deliver(path, lessonPage(assignment, {.followsScheme = true}), arguments);
}

ExitStatus runGrade(const Arguments& arguments)
{
    if (arguments.has("csv") && arguments.has("json"))
        throw UsageError("choose one of --json and --csv");
    const Lesson lesson = lessonNamedFirst(arguments);
    std::vector<std::string> paths;
    for (const QString& path : arguments.operands().mid(arguments.has("example") ? 0 : 1))
        paths.push_back(path.toStdString());
    if (paths.empty())
        throw UsageError("after the lesson, name the hand-ins or a folder of them");

    const Gradebook book = [&] {
        TerminalProgress progress;
        return gradeHandIns(lesson, handInFilesIn(paths), progress.job());
    }();
    if (arguments.has("json")) {
        printOut(prettyJson(gradesJson(book)));
    } else if (arguments.has("csv")) {
        // A gradebook takes only the students' rows.
        printOut(gradesCsv(book));
        printError(tableForTerminal(shareRows(book)));
    } else {
        printOut(tableForTerminal(gradeRows(book)) + '\n' + tableForTerminal(shareRows(book)));
    }
    return Done;
}

} // namespace coalescope
