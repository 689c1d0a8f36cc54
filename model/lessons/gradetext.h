#pragma once

#include "model/json/jsonfield.h"
#include "model/lessons/grading.h"

#include <string>
#include <vector>

namespace coalescope {

using TextRows = std::vector<std::vector<std::string>>;

/// A header, and a row for each file. Where a file was not graded, its points are blank.
TextRows gradeRows(const Gradebook& book);
/// A header, and for each task the share who got it right.
TextRows shareRows(const Gradebook& book);
std::string gradesCsv(const Gradebook& book);
/// Whether a text was written by `gradesCsv`.
bool isTableOfGrades(std::string_view text);
Json gradesJson(const Gradebook& book);

} // namespace coalescope
