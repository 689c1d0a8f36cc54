#pragma once

#include "model/lessons/lesson.h"
#include "views/export/figureexport.h"

#include <QByteArray>
#include <QString>

#include <map>

namespace coalescope {

// Each throws InputError and Cancelled.

QByteArray figurePage(const FigureSource& source, const FigureOptions& options);
/// Every page of the lesson, with its questions, and sliders for the challenges that they can solve. An assignment's
/// page holds no answer, keeps the student's work, and saves a hand-in.
QByteArray lessonPage(const Lesson& lesson, const FigureOptions& options);
/// The files of a folder, by name: an index, and a page for each lesson of the course.
std::map<QString, QByteArray> coursePages(const FigureOptions& options);

} // namespace coalescope
