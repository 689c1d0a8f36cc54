#pragma once

#include "model/lessons/assignment.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace coalescope {

/// A row of the gradebook.
struct Grade {
    enum class Status : std::uint8_t { Graded, Damaged, Foreign, Duplicate };

    std::string file;
    std::string name = {};
    Status status = Status::Graded;
    std::vector<int> points = {}; ///< for each task; empty unless it was graded
    std::string remark = {};

    int total() const;
};

inline constexpr std::array gradeStatusNames{"graded", "damaged", "foreign", "duplicate"};

struct Gradebook {
    struct Task {
        int page = 0; ///< from 0
        std::string prompt;
        int points = 0;
        int right = 0; ///< how many got it right
    };

    std::vector<Task> tasks;
    std::vector<Grade> grades;

    int graded() const;
    int mostPoints() const;
    /// Of those who were graded, from 0 to 1.
    double shareRight(const Task& task) const;
};

/// The files that are given, and those in and below the folders that are given. Throws InputError.
std::vector<std::string> handInFilesIn(const std::vector<std::string>& paths);

/// Of several files with one name, the first counts. Throws InputError if the lesson has no answers, and Cancelled.
Gradebook gradeHandIns(const Lesson& lesson, const std::vector<std::string>& files, const Job& job = {});

} // namespace coalescope
