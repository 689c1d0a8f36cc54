#include "app/cli/commands.h"
#include "views/export/exporters.h"
#include "views/figures/worksheet.h"
#include "views/formats/figureformats.h"
#include "views/scene/qttext.h"
#include "views/web/webpages.h"

#include <QDir>
#include <QString>
#include <QStringList>

#include <algorithm>
#include <optional>

namespace coalescope {

ExitStatus renderWorksheet(const Arguments& arguments)
{
    const QString path = outputPathOf(arguments);
    const std::optional<Lesson> lesson = lessonOf(arguments);
    if (!lesson)
        throw UsageError("--worksheet applies to lessons only");
    const Theme theme = figureOptionsOf(arguments).colours();
    startOffscreen();
    return deliver(path,
                   toPdf(composeWorksheet(*lesson, theme, {!arguments.has("key-only"), !arguments.has("no-key")}), {}),
                   arguments);
}

ExitStatus renderLessonPage(const Lesson& lesson, const Arguments& arguments)
{
    for (const QString& name : arguments.names()) {
        if (!QStringList{"example", "output", "theme", "palette", "size", "check"}.contains(name))
            throw UsageError(QString("a whole lesson takes no --%1; choose one of its pages with --page").arg(name));
    }
    const FigureOptions options = figureOptionsOf(arguments);
    startOffscreen();
    return deliver(outputPathOf(arguments), lessonPage(lesson, options), arguments);
}

ExitStatus renderCourse(const Arguments& arguments)
{
    const QString folder = qt(arguments.text("output").value_or(""));
    if (folder.isEmpty() || figureFormatOf(folder) || namesAnInput(arguments))
        throw UsageError("--course takes no input, and writes to the folder that -o names");
    FigureOptions options = figureOptionsOf(arguments);
    if (!arguments.has("check") && !QDir().mkpath(folder))
        throw InputError("this folder cannot be made", {folder.toStdString()});
    startOffscreen();
    TerminalProgress progress;
    options.job = progress.job();
    ExitStatus status = Done;
    for (const auto& [name, bytes] : coursePages(options))
        status = std::max(status, deliver(QDir(folder).filePath(name), bytes, arguments));
    return status;
}

} // namespace coalescope
