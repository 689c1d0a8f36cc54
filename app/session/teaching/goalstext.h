#pragma once

#include "model/lessons/lesson.h"

#include <QString>

// A challenge's goals as a teacher types them: "conflicts <= 0, efficiency >= 90".
namespace coalescope {

/// A goal that cannot be read is kept as it was typed, so that `goalsText` gives it back.
std::vector<Goal> parseGoals(const QString& text);
QString goalsText(const std::vector<Goal>& goals);
/// Whether there are goals, and all of them could be read.
bool areReadable(const std::vector<Goal>& goals);

} // namespace coalescope
