#include "views/web/webpages.h"

#include "model/lessons/assignment.h"
#include "model/lessons/course.h"
#include "model/lessons/quantity.h"
#include "model/lessons/slidersolution.h"
#include "model/lessons/typedanswer.h"
#include "model/support/error.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "views/scene/markup.h"
#include "views/scene/qttext.h"
#include "views/web/html.h"
#include "views/web/player.h"

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

/// A lesson has several figures, and should still load at once.
constexpr std::size_t mostFramesInLesson = 900;

class LessonSection {
public:
    LessonSection(const Lesson& lesson, std::size_t index, FigureOptions options)
        : m_lesson(lesson)
        , m_index(index)
        , m_page(lesson.pages[index])
        , m_options(std::move(options))
    {
        m_options.job.progress = {};
        m_options.parts.titleText = qt(m_page.scenario.title);
        if (!m_page.challenge.empty())
            m_options.sliders = slidersThatSolve(m_page, m_options.job);
    }

    QString html()
    {
        QString heading = QString("Page %1 of %2").arg(m_index + 1).arg(m_lesson.pages.size());
        if (m_lesson.isAssignment && m_page.hasTask())
            heading += " · " + qt(counted(static_cast<std::uint64_t>(m_page.worth()), "point"));
        QString task;
        if (!m_page.question.empty())
            task = question();
        else if (!m_page.challenge.empty())
            task = challenge();
        return QString("<section data-page=\"%1\">\n<h2 tabindex=\"-1\">%2</h2>\n<div "
                       "class=\"words\">%3</div>\n%4%5%6</section>\n")
            .arg(QString::number(m_index + 1), heading, prose(m_page.text), task, figure(), listing());
    }

private:
    QString prose(const std::string& text) const
    {
        return markupToHtml(qt(filledText(text, m_page.scenario, m_options.job)),
                            [](const QString& words) { return escaped(words.toStdString()); });
    }

    QString listing() const
    {
        if (!typeOf(m_page.scenario.input).hasSource)
            return {};
        return QString("<details open><summary>The kernel</summary><pre tabindex=\"0\">%1</pre></details>\n")
            .arg(escaped(trimmed(m_page.scenario.input.source)));
    }

    QString choices() const
    {
        QString html;
        for (int number = 1; const Choice& choice : m_page.choices) {
            html += QString("<label><input type=\"radio\" name=\"choice\" value=\"%1\"%2> %3</label>")
                        .arg(QString::number(number++), choice.isRight ? " data-right" : "", prose(choice.text));
            html += QString("<div class=\"why\" hidden>%1</div>\n").arg(prose(choice.why));
        }
        return html;
    }

    QString typedAnswer() const
    {
        if (m_lesson.isAssignment)
            return "<label>Your answer <input name=\"answer\" maxlength=\"100\" autocomplete=\"off\"></label>\n";
        return QString("<label>Your answer <input name=\"answer\" autocomplete=\"off\" data-value=\"%1\" "
                       "data-tolerance=\"%2\"></label> <button>Check</button>\n")
            .arg(evaluateQuantity(m_page.scenario, m_page.quantity, m_options.job), 0, 'g', 17)
            .arg(toleranceOf(m_page.quantity));
    }

    QString question() const
    {
        QString html = QString("<form class=\"task\">\n<fieldset><legend>%1</legend>\n%2</fieldset>\n<p "
                               "class=\"status\" aria-live=\"polite\"></p>\n")
                           .arg(prose(m_page.question), m_page.choices.empty() ? typedAnswer() : choices());
        if (!m_lesson.isAssignment)
            html += QString("<details class=\"answer\"><summary>The answer</summary><b>%1.</b> %2</details>\n")
                        .arg(prose(answerOf(m_page, m_options.job)), prose(m_page.explanation));
        return html + "</form>\n";
    }

    QString challenge() const
    {
        if (m_options.sliders.empty())
            return QString("<div class=\"task\"><b>%1</b>\n<p class=\"note\">This challenge needs the program, since "
                           "no slider can solve it. Open this lesson in Coalescope to try it.</p></div>\n")
                .arg(prose(m_page.challenge));
        return QString("<div class=\"task challenge\"><b>%1</b>\n<p class=\"status\" aria-live=\"polite\"></p>\n<div "
                       "class=\"solved\" hidden>%2</div></div>\n")
            .arg(prose(m_page.challenge), prose(m_page.explanation));
    }

    QString figure()
    {
        const FigureSource source = scenarioFigure(m_page.scenario);
        PlayerOptions player{.spotlight = spotlitLanes(m_page, m_options.job)};
        if (!m_page.question.empty())
            player.cost = m_lesson.isAssignment ? PlayerOptions::Cost::LeftOut : PlayerOptions::Cost::HiddenAtFirst;
        if (!m_options.sliders.empty())
            player.challenge = &m_page;
        if (!m_page.hasTask())
            m_options.sliders = usualSliders(source, mostFramesInLesson);
        return playerHtml(source, m_options, player);
    }

    const Lesson& m_lesson;
    std::size_t m_index;
    const LessonPage& m_page;
    FigureOptions m_options;
};

constexpr const char* pageTurner = R"(<nav class="pages" aria-label="Pages" hidden>
<button type="button" class="previous">Back</button> <button type="button" class="next">Next</button>
</nav>
)";

constexpr const char* handInForm
    = R"(<form class="hand-in task" data-format="%1" data-version="%2" data-assignment="%3">
<label>Your name <input name="student" maxlength="%4" autocomplete="name" required></label> <button>Save my hand-in</button>
<p class="note" aria-live="polite"><noscript>This needs JavaScript.</noscript></p>
</form>
)";

QByteArray lessonPageWith(const Lesson& lesson, const FigureOptions& options, const QString& links)
{
    QString body = QString("<h1>%1</h1>\n").arg(escaped(lesson.title));
    for (std::size_t index = 0; index < lesson.pages.size(); ++index) {
        options.job.report(static_cast<double>(index) / static_cast<double>(lesson.pages.size()));
        try {
            body += LessonSection(lesson, index, options).html();
        } catch (const InputError& error) {
            throw InputError(fmt::format("page {}: {}", index + 1, error.cause()));
        }
    }
    body += pageTurner;
    if (lesson.isAssignment)
        body += QString(handInForm)
                    .arg(qt(handInFormat), QString::number(handInVersion), qt(fingerprintOf(lesson)),
                         QString::number(longestStudentName));
    return htmlDocument(qt(lesson.title), body + links, {"player", "lesson"}, options);
}

QString linkTo(const Lesson& lesson)
{
    return QString("<a href=\"%1.html\">%2</a>").arg(escaped(lesson.id), escaped(lesson.title));
}

QString courseIndex()
{
    QString body = "<h1>How a GPU serves memory accesses</h1>\n";
    for (const CourseUnit& unit : courseUnits()) {
        body += QString("<h2 class=\"unit\">%1</h2>\n<p>%2 <span class=\"note\">%3 minutes</span></p>\n<ul>\n")
                    .arg(escaped(unit.title), escaped(unit.aim), QString::number(unit.minutes()));
        for (const CourseUnit::Entry& entry : unit.entries)
            body += QString("<li>%1 <span class=\"note\">%2</span></li>\n")
                        .arg(linkTo(*findLesson(entry.lesson)), escaped(findLesson(entry.lesson)->summary));
        body += "</ul>\n";
    }
    return body;
}

} // namespace

QByteArray figurePage(const FigureSource& source, const FigureOptions& options)
{
    return htmlDocument(sceneOf(source, source.stillStep(), options).title, playerHtml(source, options), {"player"},
                        options);
}

QByteArray lessonPage(const Lesson& lesson, const FigureOptions& options)
{
    return lessonPageWith(lesson, options, {});
}

std::map<QString, QByteArray> coursePages(const FigureOptions& options)
{
    std::map<QString, QByteArray> files{
        {"index.html", htmlDocument("Coalescope: the course", courseIndex(), {}, options)}};
    const std::vector<Lesson>& lessons = builtInLessons();
    for (std::size_t index = 0; index < lessons.size(); ++index) {
        FigureOptions own = options;
        own.job.progress = [&](double fraction) {
            options.job.report((static_cast<double>(index) + fraction) / static_cast<double>(lessons.size()));
        };
        const QString next = index + 1 < lessons.size() ? " · Next lesson: " + linkTo(lessons[index + 1]) : QString();
        files[qt(lessons[index].id) + ".html"] = lessonPageWith(
            lessons[index], own,
            QString("<nav class=\"note\" aria-label=\"Course\"><a href=\"index.html\">All lessons</a>%1</nav>\n")
                .arg(next));
    }
    return files;
}

} // namespace coalescope
