#include "model/lessons/course.h"
#include "model/lessons/quantity.h"
#include "model/lessons/typedanswer.h"
#include "model/scenario/scenariofile.h"
#include "model/text/words.h"
#include "tests/support/scenarios.h"

#include <QRegularExpression>
#include <QSet>

#include <fmt/format.h>

namespace coalescope::test {

class CourseTest : public QObject {
    Q_OBJECT

    static QSet<QString> numbersIn(QString text)
    {
        static const QRegularExpression number(R"((?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?)");
        QSet<QString> numbers;
        for (const QRegularExpressionMatch& match :
             number.globalMatch(text.replace(QRegularExpression("(?<=\\d),(?!\\d{3})"), " ")))
            numbers << match.captured().remove(',');
        return numbers;
    }

    /// What a page may state without asking the model for it: its own inputs and goals, and the GPU's sizes.
    static QSet<QString> givenNumbers(const LessonPage& page)
    {
        QSet<QString> given = numbersIn(asQString(writeScenario(page.scenario)));
        const Architecture gpu = page.scenario.gpu.resolve();
        const ArchitectureSizes sizes = sizesOf(gpu);
        const int width = exhibitOf(page.scenario).shown.request().instruction.width;
        for (int size : {0, gpu.warpSize, sizes.sectorBytes, sizes.lineBytes, sizes.banks, sizes.bankBytes, width,
                         8 * width, sizes.sectorBytes / width, sizes.banks * sizes.bankBytes / width,
                         gpu.maxWidth(Space::Global, Operation::Load), 16 * width})
            given << QString::number(size);
        for (const Goal& goal : page.goals)
            given << QString::number(goal.value);
        for (const Architecture& other : builtInArchitectures())
            given += numbersIn(asQString(other.version));
        return given;
    }

private slots:
    void everyNumberIsHeldAgainstTheModel()
    {
        QStringList faults;
        for (const Lesson& lesson : builtInLessons()) {
            for (const LessonPage& page : lesson.pages) {
                std::string text = page.text + ' ' + page.question + ' ' + page.challenge + ' ' + page.explanation + ' '
                    + page.notes;
                for (const Choice& choice : page.choices)
                    text += fmt::format(" {} {}", choice.isRight ? choice.text : "", choice.why);
                const std::vector<Placeholder> places = placeholdersIn(text);
                for (auto place = places.rbegin(); place != places.rend(); ++place) {
                    const std::string computed
                        = quantityText(place->quantity, evaluateQuantity(page.scenario, place->quantity));
                    if (computed != place->stated)
                        faults << asQString(lesson.id + ": " + place->quantity + " is " + computed + ", not "
                                            + place->stated);
                    text.erase(place->offset, place->length);
                }
                for (const QString& number : numbersIn(asQString(text)) - givenNumbers(page))
                    faults << asQString(lesson.id) + ": nothing vouches for " + number;
                if (text.find('{') != std::string::npos)
                    faults << asQString(lesson.id) + ": a placeholder is misspelt";
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
    }

    void everyPageIsExactAndEveryChallengeCanBeMet()
    {
        QVERIFY(builtInLessons().size() >= 20 && builtInExamples().size() >= 20);
        for (const Lesson& lesson : builtInLessons()) {
            QVERIFY(readLesson(writeLesson(lesson)) == lesson);
            for (const LessonPage& page : lesson.pages) {
                // A few pages count as written what a compiler may join, and say so.
                const std::vector<Diagnostic> warnings = exhibitOf(page.scenario).workload->analyze().warnings;
                QVERIFY2(std::none_of(warnings.begin(), warnings.end(), std::mem_fn(&Diagnostic::leavesGap)),
                         page.text.c_str());
                QVERIFY2(
                    !firstThatClearsExact(warnings)
                        || isOneOf(lesson.id,
                                   "both-arms tiles-that-overlap molecules reductions matrix-product corner-turning"),
                    page.text.c_str());
                QVERIFY2(!findLesson(page.example), page.example.c_str());
                if (page.challenge.empty())
                    continue;
                QVERIFY2(!judgeChallenge(page, page.scenario).met, page.challenge.c_str());
                QVERIFY2(judgeChallenge(page, page.solution.value()).met, page.challenge.c_str());
            }
        }
    }

    void aChallengeCannotBeWonByDoingLess()
    {
        const LessonPage& page = findLesson("banks")->pages.back();
        Scenario lazy = page.scenario;
        lazy.input.pattern.index = "0";
        VERIFY_CONTAINS(judgeChallenge(page, lazy).status, "as many bytes");
        lazy = *page.solution;
        lazy.gpu = {"sm_35"};
        QVERIFY(!judgeChallenge(page, lazy).met);
    }

    void answersAreReadAsPeopleTypeThem()
    {
        QVERIFY(answerMatches("2,304 sectors", "cost", 2304));
        QVERIFY(answerMatches("12,5 %", "efficiency", 12.5));
        QVERIFY(answerMatches("31 conflicts", "conflicts", 31));
        QVERIFY(answerMatches("160 B", "bytes_moved", 160));
        QVERIFY(answerMatches("2 each", "cost", 2));
        QVERIFY(answerMatches("17", "efficiency", 16.67));
        QVERIFY(answerMatches("= 8.", "cost", 8));
        QVERIFY(answerMatches("about 33%", "efficiency", 33.3));
        QVERIFY(answerMatches("1 KiB", "bytes_moved", 1024));
        QVERIFY(answerMatches("1 024", "bytes_moved", 1024));
        for (const char* wrong : {"8/2", "8 or 4", "8 KiB", "-8", ".8", "8,0", "0x8", "eight"})
            QVERIFY2(!answerMatches(wrong, "cost", 8), wrong);
        QVERIFY(!answerMatches("4", "cost", 5));
        QVERIFY(!answerMatches("", "conflicts", 0));
    }

    void aLessonOfVersion1OpensWhole()
    {
        Scenario strided = patternScenario("threadIdx.x * 2", "sm_20");
        strided.gpu.modes.l1 = false;
        strided.view = View::Launch;
        Scenario column = patternScenario("threadIdx.x * pitch", "sm_90", Space::Shared);
        column.input.pattern.when = "threadIdx.x < 16";
        column.input.patternOptions.values = {{"pitch", "32"}};
        Scenario padded = column;
        padded.input.pattern.when.clear();
        padded.input.patternOptions.values = {{"pitch", "33"}};
        const Lesson expected{"saved",
                              "Größe & stride",
                              "Every key of version 1.",
                              {{.example = "every-other",
                                .title = "Every other float",
                                .text = "The warp spans {2=lines} lines.",
                                .scenario = strided,
                                .question = "How many sectors move?",
                                .quantity = "sectors",
                                .explanation = "Half of each is unused."},
                               {.scenario = column,
                                .challenge = "Read a whole column in one pass.",
                                .goals = {{"conflicts", true, 0}, {"bytes_used", false, 128}},
                                .solution = padded}}};
        const auto lesson = openLesson(Input::fromPath(sourcePath("tests/data/scenarios/lesson-version-1.coalescope")));
        QVERIFY(lesson == expected);
        QVERIFY(readLesson(writeLesson(expected)) == expected);
    }

    void aLessonMayNameItsFormatLast()
    {
        std::string text = writeLesson(*findLesson("offsets"));
        const std::string format = "\"format\": \"coalescope-lesson\"";
        text.erase(text.find(format), format.size() + 1);
        text.insert(text.rfind('}'), "," + format);
        QVERIFY(openLesson(Input::fromBytes(text)).has_value());
    }

    void aLessonNamesWhatIsWrongAndKeepsNoPaths()
    {
        const auto lesson = [](const std::string& page) {
            return readLesson(
                R"({"format": "coalescope-lesson", "version": 1, "pages": [{"scenario": {"input": "trace", "trace": {"path": "/etc/x"}})"
                + page + "}]}");
        };
        QCOMPARE(lesson("").pages[0].scenario.input.trace.path, "");
        VERIFY_CONTAINS(refusal([&] { lesson(R"(, "question": "?", "answer": "speed")"); }), "\"pages[0].answer\"");
        QCOMPARE(filledText("if (x) { y; } costs {cost@sm_13}", patternScenario("threadIdx.x + 1")),
                 "if (x) { y; } costs 3");
    }
};

COALESCOPE_SUITE(CourseTest)

} // namespace coalescope::test

#include "coursetest.moc"
