#include "views/figures/worksheet.h"

#include "model/lessons/quantity.h"
#include "model/text/dim3text.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"
#include "model/workloads/workload.h"
#include "views/figures/request/figure.h"
#include "views/scene/markup.h"

namespace coalescope {
namespace {

constexpr QSizeF paperSize(794, 1123);
constexpr qreal paperMargin = 24;
constexpr qsizetype mostListingLines = 28;

/// What the student needs in place of the input panel.
QStringList listingOf(const Scenario& scenario, const Picture& picture, const Workload& workload)
{
    const UserInput& input = scenario.input;
    QStringList lines;
    if (typeOf(input).hasSource) {
        lines = qt(input.source).trimmed().replace('\t', "    ").split('\n').mid(0, mostListingLines);
    } else if (typeOf(input).hasIndex) {
        const Pattern& pattern = input.pattern;
        lines << qt(std::string(nameOf(pattern.space)) + ' ' + pattern.type + " a[], starting at byte "
                    + std::to_string(pattern.base) + "; block of " + sizeText(workload.kernel()->block))
              << qt((pattern.when.empty() ? "" : "if (" + pattern.when + ") ")
                    + std::string(picture.service.request.instruction.verb()) + " a[" + pattern.index + "]");
    } else {
        QStringList addresses;
        for (int lane : Lanes(picture.service.request.mask))
            addresses << QString("%1→%2").arg(lane).arg(picture.address(picture.service.request.addresses[lane]));
        lines = wrapped("lane→byte: " + addresses.join(", "), type::address, paperSize.width() - 4 * paperMargin);
    }
    QStringList values;
    if (input.hasLaunch()) {
        for (const auto& [name, value] : input.options().values)
            values << qt(name) + " = " + qt(value);
    }
    return values.isEmpty() ? lines : lines << "with " + values.join(", ");
}

QString answerTo(const LessonPage& page)
{
    if (!page.question.empty())
        return "Answer: " + withoutMarkup(qt(answerOf(page))) + ". ";
    return page.solution ? "One solution is below. " : "Any change that meets the goal will do. ";
}

Scene composeTask(const LessonPage& page, int number, bool key, const Theme& theme)
{
    const bool isChallenge = !page.challenge.empty();
    const Scenario& scenario = key && page.solution ? *page.solution : page.scenario;
    const auto workload = prepareWorkload(scenario.input, scenario.gpu);
    const auto given = prepareWorkload(page.scenario.input, page.scenario.gpu);
    const Shown asked = given->show(page.scenario.selection);
    const Shown shown = key && page.solution ? workload->show(workload->counterpart(*given, asked)) : asked;
    const auto filled = [&](const std::string& text) { return withoutMarkup(qt(filledText(text, page.scenario))); };
    const QString points
        = page.points ? qt(" (" + counted(static_cast<std::uint64_t>(*page.points), "point") + ')') : QString();
    const qreal width = paperSize.width() - 4 * paperMargin;
    Sketch sketch(theme);
    qreal y = 0;
    const auto write = [&](const QString& text, const TextStyle& style) {
        y += sketch.paragraph({2 * paperMargin, y, width, 0}, text, style, theme.ink) + metrics::gap;
    };
    write(QString("%1. %2").arg(number).arg(filled(page.question + page.challenge) + points), type::paneTitle);
    if (key)
        write(answerTo(page) + filled(page.explanation), type::body);
    else
        write(filled(page.text), type::body);
    for (QChar letter = u'A'; const Choice& choice : page.choices) {
        if (!key || !choice.why.empty())
            write(QString("%1. %2 %3").arg(letter, filled(choice.text), key ? "– " + filled(choice.why) : ""),
                  type::body);
        letter = QChar(letter.unicode() + 1);
    }
    if (!shown.parts.empty() && !(key && isChallenge && !page.solution)) {
        const std::vector pictures{Picture(workload->gpu(), shown, false)};
        for (const QString& line :
             key && !isChallenge ? QStringList() : listingOf(scenario, pictures.front(), *workload)) {
            const qreal indent
                = static_cast<qreal>(std::find_if(line.begin(), line.end(), [](QChar c) { return c != ' '; })
                                     - line.begin())
                * textWidth(" ", type::address);
            sketch.text({2 * paperMargin + std::min(indent, width / 2), y + metrics::shortestRow / 2},
                        elided(line, type::address, width - std::min(indent, width / 2)), type::address, theme.ink);
            y += metrics::shortestRow + 2 * metrics::hair;
        }
        const Scene figure
            = composeFigure(pictures, {.blank = !key && !isChallenge},
                            {.title = false, .numbers = false, .legend = false, .caption = false}, theme,
                            {paperSize.width() - 2 * paperMargin, metrics::longestArrows + metrics::wideSpace});
        sketch.scene().append(figure, {paperMargin, y - metrics::space});
        y += figure.size.height();
    }
    if (!key) {
        const qreal start
            = 2 * paperMargin + sketch.text({2 * paperMargin, y}, "Answer:", type::body, theme.ink) + metrics::space;
        // A challenge is answered with a line or two of code.
        const qreal end = isChallenge ? 2 * paperMargin + width : start + metrics::longestArrows;
        sketch.line({start, y + metrics::space}, {end, y + metrics::space}, theme.muted);
        if (isChallenge) {
            y += metrics::laneHeight;
            sketch.line({start, y + metrics::space}, {end, y + metrics::space}, theme.muted);
        }
    }
    sketch.scene().size = {paperSize.width(), y + (key ? metrics::space : metrics::transferHeight)};
    return std::move(sketch.scene());
}

} // namespace

std::vector<Scene> composeWorksheet(const Lesson& lesson, const Theme& theme, WorksheetParts parts)
{
    if (lesson.isAssignment && !parts.tasks)
        throw InputError("an assignment has no answers. Make the key from the lesson that it came from");
    parts.key = parts.key && !lesson.isAssignment;
    std::vector<Scene> pages;
    for (bool key : {false, true}) {
        if (!(key ? parts.key : parts.tasks))
            continue;
        qreal y = paperSize.height();
        int number = 0;
        for (const LessonPage& page : lesson.pages) {
            if (page.question.empty() && page.challenge.empty())
                continue;
            const Scene task = composeTask(page, ++number, key, theme);
            if (y + task.size.height() > paperSize.height() - paperMargin) {
                Sketch header(theme);
                const QString title = (key ? "Answer key: " : "") + qt(lesson.title);
                y = 2 * paperMargin
                    + header.paragraph({2 * paperMargin, 2 * paperMargin, paperSize.width() - 4 * paperMargin, 0},
                                       title.left(200), type::headline, theme.ink)
                    + metrics::wideSpace;
                pages.push_back(std::move(header.scene()));
                pages.back().title = title;
                pages.back().size = paperSize.expandedTo({0, y + task.size.height()});
            }
            pages.back().append(task, {0, y});
            y += task.size.height();
        }
    }
    if (pages.empty())
        throw InputError("this lesson has no question or challenge to put on a worksheet");
    return pages;
}

} // namespace coalescope
