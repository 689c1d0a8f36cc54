#include "model/lessons/grading.h"

#include "model/analysis/sweep.h"
#include "model/lessons/quantity.h"
#include "model/scenario/opening.h"
#include "model/support/error.h"
#include "model/support/paths.h"
#include "model/text/textfile.h"
#include "model/text/wording.h"
#include "model/workloads/inputtypes.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <future>
#include <map>
#include <numeric>
#include <set>
#include <utility>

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

Scenario attemptOf(const LessonPage& page, const Work& work)
{
    Scenario attempt = work.scenario.value_or(page.scenario);
    for (const auto& [name, value] : work.sliders) {
        const auto given = prepareWorkload(page.scenario.input, page.scenario.gpu);
        sweptValue(page.scenario.input, *given, name);
        setSweptValue(attempt.input, *given, name, value);
    }
    return attempt;
}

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
        Grade& grade = m_book.grades.emplace_back(Grade{file});
        try {
            const HandIn handIn = readHandIn(readTextFile(file, largestDocument));
            grade.name = trimmed(handIn.name);
            if (admits(handIn, grade))
                judge(handIn, grade);
        } catch (const InputError& error) {
            grade.status = Grade::Status::Damaged;
            grade.remark
                = Place{.line = error.place().line}.before("this is no hand-in that can be read: " + error.cause());
        }
    }

    Gradebook book() && { return std::move(m_book); }

private:
    const LessonPage& pageAt(int index) const { return m_lesson.pages.at(static_cast<std::size_t>(index)); }

    bool admits(const HandIn& handIn, Grade& grade)
    {
        if (handIn.assignment != m_fingerprint) {
            grade.status = Grade::Status::Foreign;
            grade.remark = handIn.title == m_lesson.title ? "it answers another version of this assignment"
                                                          : "it answers another assignment, " + inQuotes(handIn.title);
        } else if (grade.name.empty()) {
            grade.remark = "it has no name";
        } else if (const auto [first, isNew] = m_fileOfName.emplace(keyOfName(grade.name), grade.file); !isNew) {
            grade.status = Grade::Status::Duplicate;
            grade.remark = fmt::format("{} has this name too, and was graded", first->second);
        }
        return grade.status == Grade::Status::Graded;
    }

    void judge(const HandIn& handIn, Grade& grade)
    {
        for (Gradebook::Task& task : m_book.tasks) {
            const auto work = handIn.work.find(task.page);
            grade.points.push_back(0);
            try {
                if (work != handIn.work.end() && isRight(task.page, work->second)) {
                    grade.points.back() = task.points;
                    ++task.right;
                }
            } catch (const InputError& error) {
                grade.remark
                    += fmt::format("{}page {}: {}", grade.remark.empty() ? "" : "; ", task.page + 1, error.cause());
            }
        }
    }

    bool isRight(int index, const Work& work) const
    {
        const LessonPage& page = pageAt(index);
        if (!page.challenge.empty())
            return (work.scenario || !work.sliders.empty()) && judgeInTime(page, attemptOf(page, work), m_job).met;
        if (page.choices.empty())
            return answerMatches(work.answer, page.quantity, m_answers.at(index));
        return work.choice && *work.choice < std::ssize(page.choices)
            && page.choices[static_cast<std::size_t>(*work.choice)].isRight;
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
