#include "model/lessons/grading.h"

#include "model/lessons/gradetext.h"
#include "model/lessons/quantity.h"
#include "model/lessons/typedanswer.h"
#include "model/scenario/opening.h"
#include "model/support/error.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <future>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace coalescope {

namespace {

/// An attempt may be a launch of any size, and must not hold up the rest of the class.
constexpr std::chrono::seconds longestJudging{30};

ChallengeResult judgeInTime(const LessonPage& page, const Scenario& attempt, const Job& job)
{
    std::atomic<bool> stop = false;
    auto result = std::async(std::launch::async, [&] { return judgeChallenge(page, attempt, {&stop}); });
    const auto deadline = std::chrono::steady_clock::now() + longestJudging;
    while (result.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
        stop = job.cancelled() || std::chrono::steady_clock::now() > deadline;
    try {
        return result.get();
    } catch (const Cancelled&) {
        job.stopIfCancelled();
        throw LimitError(fmt::format("it was not counted within {} seconds", longestJudging.count()));
    }
}

/// For the files that students send by mistake.
std::string whyUnreadable(const std::string& file, const InputError& error)
{
    static const std::map<std::string, std::string> mistakes{
        {".zip", "this is an archive. Unpack it into the folder"},
        {".html", "this is a web page, and not the file that its button 'Save my hand-in' writes"},
        {".coalescope", "this is an assignment or a scenario, and not the file that 'Hand in' writes"}};
    if (const auto mistake = mistakes.find(lowered(pathText(nativePath(file).extension()))); mistake != mistakes.end())
        return mistake->second;
    return Place{.line = error.place().line}.before("this is no hand-in that can be read: " + error.cause());
}

/// A task's verdict, and what the teacher should know of it.
struct Mark {
    bool isRight = false;
    std::string remark = {};
};

/// Names are the same whatever their capitals and spaces.
std::string keyOfName(const std::string& name)
{
    std::string key = lowered(name);
    std::erase(key, ' ');
    return key;
}

class Grader {
public:
    Grader(const Lesson& lesson, const Job& job)
        : m_lesson(lesson)
        , m_job(job)
        , m_fingerprint(fingerprintOf(lesson))
    {
        for (int index = 0; index < std::ssize(lesson.pages); ++index) {
            const LessonPage& page = pageAt(index);
            if (page.hasTask())
                m_book.tasks.push_back(
                    {index, filledText(page.question + page.challenge, page.scenario), page.worth()});
            if (!page.quantity.empty())
                m_answers[index] = evaluateQuantity(page.scenario, page.quantity, {job.cancel});
        }
    }

    void add(const std::string& file)
    {
        Grade grade{file};
        try {
            const std::string text = readTextFile(file, largestDocument);
            // Teachers save the grades beside the hand-ins.
            if (isTableOfGrades(text))
                return;
            const HandIn handIn = readHandIn(text);
            grade.name = trimmed(handIn.name);
            if (handIn.assignment == m_fingerprint)
                enter(handIn, grade);
            else
                turnAway(handIn, grade);
        } catch (const InputError& error) {
            grade.status = Grade::Status::Damaged;
            grade.remark = whyUnreadable(file, error);
        }
        m_book.grades.push_back(std::move(grade));
    }

    Gradebook book() && { return std::move(m_book); }

private:
    const LessonPage& pageAt(int index) const { return m_lesson.pages.at(static_cast<std::size_t>(index)); }

    void turnAway(const HandIn& handIn, Grade& grade) const
    {
        grade.status = Grade::Status::Foreign;
        grade.remark = handIn.title == m_lesson.title ? "it answers another version of this assignment"
                                                      : "it answers another assignment, " + inQuotes(handIn.title);
    }

    void enter(const HandIn& handIn, Grade& grade)
    {
        const auto [first, isNew] = m_fileOfName.emplace(keyOfName(grade.name), grade.file);
        const bool counts = isNew || grade.name.empty();
        std::vector<std::string> remarks;
        if (grade.name.empty())
            remarks.emplace_back("it has no name");
        for (Gradebook::Task& task : m_book.tasks) {
            const Mark mark = markOf(task.page, handIn);
            grade.points.push_back(mark.isRight ? task.points : 0);
            task.right += mark.isRight && counts;
            if (!mark.remark.empty())
                remarks.push_back(fmt::format("page {}: {}", task.page + 1, mark.remark));
        }
        grade.remark = fmt::format("{}", fmt::join(remarks, "; "));
        if (counts)
            return;
        grade.status = Grade::Status::Duplicate;
        grade.remark = fmt::format("{} has this name too, and was graded. This one would get {}",
                                   pathText(nativePath(first->second).filename()), grade.total());
        grade.points.clear();
    }

    Mark markOf(int index, const HandIn& handIn) const
    {
        const auto found = handIn.work.find(index);
        if (found == handIn.work.end())
            return {false, "not done"};
        const Work& work = found->second;
        const LessonPage& page = pageAt(index);
        if (!page.challenge.empty())
            return markOfChallenge(page, work);
        if (!page.choices.empty())
            return {work.choice && *work.choice < std::ssize(page.choices)
                    && page.choices[static_cast<std::size_t>(*work.choice)].isRight};
        if (!numberIn(work.answer, page.quantity))
            return {false, inQuotes(work.answer) + " is not one number"};
        return {answerMatches(work.answer, page.quantity, m_answers.at(index))};
    }

    Mark markOfChallenge(const LessonPage& page, const Work& work) const
    {
        try {
            if (!work.scenario && work.sliders.empty())
                return {false, "not done"};
            ChallengeResult result = judgeInTime(page, attemptOf(page, work), m_job);
            if (result.status.ends_with('.'))
                result.status.pop_back();
            return {result.met, result.status};
        } catch (const InputError& error) {
            return {false, error.cause()};
        }
    }

    const Lesson& m_lesson;
    const Job& m_job;
    std::string m_fingerprint;
    std::map<int, double> m_answers;
    std::map<std::string, std::string> m_fileOfName;
    Gradebook m_book;
};

/// Archives and desktops leave hidden files among the students'.
void addFilesBelow(const std::filesystem::path& folder, std::vector<std::string>& files)
{
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && !pathText(entry.path().filename()).starts_with('.'))
            found.insert(pathText(entry.path()));
    }
    files.insert(files.end(), found.begin(), found.end());
}

} // namespace

int Grade::total() const
{
    return std::accumulate(points.begin(), points.end(), 0);
}

int Gradebook::graded() const
{
    return static_cast<int>(std::count_if(grades.begin(), grades.end(),
                                          [](const Grade& grade) { return grade.status == Grade::Status::Graded; }));
}

int Gradebook::mostPoints() const
{
    return std::accumulate(tasks.begin(), tasks.end(), 0, [](int sum, const Task& task) { return sum + task.points; });
}

double Gradebook::shareRight(const Task& task) const
{
    return task.right / static_cast<double>(std::max(graded(), 1));
}

std::vector<std::string> handInFilesIn(const std::vector<std::string>& paths)
{
    std::vector<std::string> files;
    for (const std::string& path : paths) {
        try {
            if (std::filesystem::is_directory(nativePath(path)))
                addFilesBelow(nativePath(path), files);
            else
                files.push_back(path);
        } catch (const std::filesystem::filesystem_error& error) {
            throw InputError("cannot be listed: " + error.code().message(), {path});
        }
    }
    if (files.empty())
        throw InputError("there is no file in it", {paths.empty() ? "" : paths.front()});
    return files;
}

Gradebook gradeHandIns(const Lesson& lesson, const std::vector<std::string>& files, const Job& job)
{
    if (lesson.isAssignment)
        throw InputError("this is the students' copy, which has no answers. Give the lesson that it was made from");
    if (std::none_of(lesson.pages.begin(), lesson.pages.end(), std::mem_fn(&LessonPage::hasTask)))
        throw InputError("this lesson has no question or challenge to grade");
    Grader grader(lesson, job);
    for (std::size_t done = 0; done < files.size(); ++done) {
        job.stopIfCancelled();
        job.report(static_cast<double>(done) / static_cast<double>(files.size()));
        grader.add(files[done]);
    }
    return std::move(grader).book();
}

} // namespace coalescope
