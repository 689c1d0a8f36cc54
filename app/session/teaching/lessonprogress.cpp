#include "app/session/teaching/lessonprogress.h"

#include "views/scene/qttext.h"

#include <QSettings>
#include <QUrl>

namespace coalescope {
namespace {

QString progressKey(const Lesson& lesson)
{
    return "lessons/"
        + QString::fromLatin1(qt(lesson.id.empty() ? lesson.title : lesson.id).left(100).toUtf8().toPercentEncoding());
}

} // namespace

LessonProgress progressOf(const Lesson& lesson)
{
    const QSettings settings;
    return {
        std::clamp(settings.value(progressKey(lesson) + "/page").toInt(), 0, static_cast<int>(lesson.pages.size()) - 1),
        settings.value(progressKey(lesson) + "/finished").toBool()};
}

void rememberProgress(const Lesson& lesson, const LessonProgress& progress)
{
    QSettings settings;
    settings.setValue(progressKey(lesson) + "/page", progress.page);
    settings.setValue(progressKey(lesson) + "/finished", progress.finished);
}

} // namespace coalescope
